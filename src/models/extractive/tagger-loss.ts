import type { Schema } from "../../document/schema.js";
import { indicesOf, type Range } from "../../document/words.js";
import { add } from "../../tensor/operators.js";
import type { Feeds } from "../../tensor/program.js";
import type { Tensor } from "../../tensor/tensor.js";
import { labelFeeds, labelLoss } from "../label-loss.js";
import type { Example } from "../objective.js";
import { encodeBio, labelCount } from "./bio.js";
import { goldSpans } from "./gold.js";
import { SPAN_KINDS, type SpanKind, typesOf } from "./tagger.js";
import type { TaggerConfig } from "./tagger-config.js";
import { thoroughnessOf } from "./thoroughness.js";
import { encodeTraits, TRAIT_LABELS, type Trait, traitsOf } from "./traits.js";

/** Triggers are rare and entities common, so a word's trigger label weighs more. */
const LOSS_WEIGHTS = { triggers: 30, entities: 10 };
/** Traits are labelled on few words, so each label has a weight of its own, whatever the size of the batch. */
const TRAIT_WEIGHTS = { modality: 0.05, before: 0.012, after: 0.012 };
const UNKNOWN = -1;

/** A kind is absent where the document is not labelled for it. */
export interface WordLabels extends Partial<Record<SpanKind, ReturnType<typeof encodeBio>>> {
  /** What it counts for that a word is not marked as a trigger. */
  trust: number;
  traits: Record<Trait, Map<number, number>>;
}

/** Labellers miss triggers, some far more than others. A model that trusted them all would learn whom to imitate. */
export function wordLabelsOf(examples: readonly Example[], schema: Schema, config: TaggerConfig): WordLabels[] {
  return thoroughnessOf(examples).map((share, index) => ({
    ...encodeSpans(examples[index], schema),
    traits: encodeTraits(examples[index]),
    trust: config.discountSparse ? share ** 3 : 1,
  }));
}

export function encodeSpans(example: Example, schema: Schema): Pick<WordLabels, SpanKind> {
  const { document, passage, tagged } = example;
  const spans = goldSpans(example, schema);
  const encode = (kind: SpanKind): Pick<WordLabels, SpanKind> => {
    const typed = spans[kind].filter(({ type }) => type >= 0);
    const encoded = encodeBio(passage.words.length, typed);
    for (const { start, end, type } of spans[kind]) if (type < 0) encoded.labels.fill(UNKNOWN, start, end);
    return { [kind]: encoded };
  };
  const filledIn = tagged && document.entities.length > 0;
  return {
    ...(document.annotated?.includes("events") && encode("triggers")),
    ...((document.annotated?.includes("entities") || filledIn) && encode("entities")),
  };
}

/** The first term of Eq. 5, and the like for each trait. */
export function taggerLoss(tags: Record<string, Tensor>): Tensor {
  return Object.entries(tags)
    .map(([name, logProbabilities]) => labelLoss(name, logProbabilities))
    .reduce((total, term) => add(total, term));
}

export function taggerLabelFeeds(
  windows: readonly (Range & { labels: WordLabels })[],
  schema: Schema,
  config: TaggerConfig,
): Feeds {
  const feeds = SPAN_KINDS.map((kind) => {
    const words = windows.flatMap((window) =>
      indicesOf(window).map((word) => {
        const label = window.labels[kind]?.labels[word];
        return {
          label: label === UNKNOWN ? undefined : label,
          weight: kind === "triggers" && label === 0 ? window.labels.trust : 1,
        };
      }),
    );
    const labels = words.map(({ label }) => label);
    const width = labelCount(typesOf(schema, kind).length);
    return labelFeeds(kind, labels, width, (row) => (words[row].weight * LOSS_WEIGHTS[kind]) / words.length);
  });
  const ofTraits = traitsOf(config).map((trait) => {
    const labels = windows.flatMap((window) => indicesOf(window).map((word) => window.labels.traits[trait].get(word)));
    return labelFeeds(trait, labels, TRAIT_LABELS[trait], TRAIT_WEIGHTS[trait]);
  });
  return Object.assign({}, ...feeds, ...ofTraits);
}
