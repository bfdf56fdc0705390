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

/** Triggers are rare and entities common, so a word's trigger label weighs more. */
const LOSS_WEIGHTS = { triggers: 30, entities: 10 };
const UNKNOWN = -1;

/** A kind is absent where the document is not labelled for it. */
export type WordLabels = Partial<Record<SpanKind, ReturnType<typeof encodeBio>>>;

export function wordLabelsOf(example: Example, schema: Schema): WordLabels {
  const { document, passage, tagged } = example;
  const spans = goldSpans(example, schema);
  const encode = (kind: SpanKind): WordLabels => {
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

/** The first term of Eq. 5. */
export function taggerLoss(tags: Record<SpanKind, Tensor>): Tensor {
  return add(labelLoss("triggers", tags.triggers), labelLoss("entities", tags.entities));
}

export function taggerLabelFeeds(windows: readonly (Range & { labels: WordLabels })[], schema: Schema): Feeds {
  const feeds = SPAN_KINDS.map((kind) => {
    const labels = windows
      .flatMap((window) => indicesOf(window).map((word) => window.labels[kind]?.labels[word]))
      .map((label) => (label === UNKNOWN ? undefined : label));
    return labelFeeds(kind, labels, labelCount(typesOf(schema, kind).length), LOSS_WEIGHTS[kind] / labels.length);
  });
  return Object.assign({}, ...feeds);
}
