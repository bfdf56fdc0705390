import type { EncoderConfig } from "../../backbones/encoder.js";
import { mentionsOf, type Span } from "../../document/document.js";
import type { Schema } from "../../document/schema.js";
import { floats, ints } from "../../tensor/array.js";
import { add, mul, pick, sum } from "../../tensor/operators.js";
import type { Feeds } from "../../tensor/program.js";
import { input } from "../../tensor/tensor.js";
import { batchByLength, type Example, type Objective } from "../objective.js";
import { encodeBio, labelCount } from "./bio.js";
import { encodeWords, SPAN_KINDS, type SpanKind, tag, typesOf } from "./tagger.js";
import type { TaggerConfig } from "./tagger-config.js";
import { cutTaggerWindows, type TaggerWindow, taggerFeeds } from "./windows.js";

/** Triggers are rare and entities common, so a word's trigger label weighs more. */
const LOSS_WEIGHTS = { triggers: 30, entities: 10 };
/** The share of windows with no span to learn from that a pass keeps. */
const EMPTY_SHARE = 0.35;

/** A kind is absent where the document is not labelled for it. */
type Labels = Partial<Record<SpanKind, ReturnType<typeof encodeBio>>>;

export function labelsOf({ document, passage }: Example, schema: Schema): Labels {
  const encode = (kind: SpanKind, spans: { span: Span; type?: string }[]): Labels => {
    const types = typesOf(schema, kind);
    const ranges = spans.map(({ span, type = "" }) => ({ ...passage.rangeOf(span), type: types.indexOf(type) }));
    const typed = ranges.filter(({ type }) => type >= 0);
    return { [kind]: encodeBio(passage.words.length, typed) };
  };
  const triggers = mentionsOf(document).map(({ trigger, type }) => ({ span: trigger, type }));
  const entities = document.entities.flatMap(({ type, mentions }) => mentions.map((span) => ({ span, type })));
  return {
    ...(document.annotated?.includes("events") && encode("triggers", triggers)),
    ...(document.annotated?.includes("entities") && encode("entities", entities)),
  };
}

function labelFeeds(windows: readonly (TaggerWindow & { labels: Labels })[], schema: Schema, kind: SpanKind): Feeds {
  const words = windows.reduce((count, { rows }) => count + rows.length, 0);
  const width = labelCount(typesOf(schema, kind).length);
  const targets = ints([words]);
  const weights = floats([words]);
  let row = 0;
  for (const { start, end, labels } of windows) {
    for (let word = start; word < end; word++, row++) {
      targets.data[row] = row * width + (labels[kind]?.labels[word] ?? 0);
      weights.data[row] = labels[kind] ? -LOSS_WEIGHTS[kind] / words : 0;
    }
  }
  return { [`${kind}Targets`]: targets, [`${kind}Weights`]: weights };
}

export function taggerObjective(
  examples: readonly Example[],
  backbone: EncoderConfig,
  config: TaggerConfig,
  schema: Schema,
): Objective {
  const labelled = examples
    .map((example) => ({ passage: example.passage, labels: labelsOf(example, schema) }))
    .filter(({ labels }) => labels.triggers || labels.entities);
  return {
    name: "spans",
    loss(p) {
      const words = encodeWords(p, backbone, true);
      const [triggers, entities] = SPAN_KINDS.map((kind) => {
        const likelihoods = pick(tag(p, schema, kind, words), input(`${kind}Targets`, ["words"], "int32"));
        return sum(mul(likelihoods, input(`${kind}Weights`, ["words"])));
      });
      return add(triggers, entities);
    },
    batches(random, batchTokens) {
      const windows = labelled.flatMap(({ passage, labels }) =>
        cutTaggerWindows(passage, config.windowTokens, config.windowTokens * (0.3 + 0.7 * random()))
          .filter(({ start, end }) => {
            const hasSpans = SPAN_KINDS.some((kind) => labels[kind]?.labels.subarray(start, end).some(Boolean));
            return hasSpans || random() < EMPTY_SHARE;
          })
          .map((window) => ({ ...window, labels })),
      );
      return batchByLength(windows, batchTokens, random, (group) =>
        Object.assign(taggerFeeds(group), ...SPAN_KINDS.map((kind) => labelFeeds(group, schema, kind))),
      );
    },
  };
}
