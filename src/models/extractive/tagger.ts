// Span extraction: section 4.2.2 of "Towards Focused and Connected Document-Level Event Extraction".
import { type EncoderConfig, encode } from "../../backbones/encoder.js";
import { tokenInputs } from "../../backbones/token-batch.js";
import type { Schema } from "../../document/schema.js";
import { floats } from "../../tensor/array.js";
import { linear } from "../../tensor/layers.js";
import { add, asRows, gather, logSoftmax } from "../../tensor/operators.js";
import { type Parameters, uniform } from "../../tensor/parameters.js";
import { constant, input, type Tensor } from "../../tensor/tensor.js";
import type { Passage } from "../passage.js";
import { decodeBio, labelCount, type ScoredRange } from "./bio.js";
import type { TaggerConfig } from "./tagger-config.js";
import type { Traits } from "./traits.js";

export const SPAN_KINDS = ["triggers", "entities"] as const;
export type SpanKind = (typeof SPAN_KINDS)[number];

/** What the tagger makes of a passage, with the vectors of the words in spans. */
export interface Tagged extends Record<SpanKind, ScoredRange[]> {
  vectors: Map<number, Float32Array>;
  traits: Traits;
}

export function typesOf(schema: Schema, kind: SpanKind): string[] {
  return kind === "entities" ? schema.entityTypes : schema.eventTypes.map(({ name }) => name);
}

/** Each word's vector, from its first token: [words, width]. */
export function encodeWords(p: Parameters, backbone: EncoderConfig, padded: boolean): Tensor {
  return gather(asRows(encode(p, backbone, tokenInputs(padded))), input("wordRows", ["words"], "int32"));
}

/** The log probability of each typed BIO label: [words, labels]. */
export function tagWords(p: Parameters, name: string, words: Tensor, types: number): Tensor {
  const labels = labelCount(types);
  // Most words are outside any span. Starting from that spares the backbone a first lurch towards it.
  const prior = floats([labels]);
  prior.data[0] = Math.log(labels) + 2;
  return logSoftmax(add(linear(p, name, words, labels, uniform(0.02)), constant(prior)));
}

export function tag(p: Parameters, schema: Schema, words: Tensor): Record<SpanKind, Tensor> {
  const [triggers, entities] = SPAN_KINDS.map((kind) =>
    tagWords(p, `tagger.${kind}`, words, typesOf(schema, kind).length),
  );
  return { triggers, entities };
}

/** The spans in the label probabilities of a run of words that begins at `firstWord`. */
export function decodeSpans(
  probabilities: Record<SpanKind, Float32Array>,
  schema: Schema,
  { threshold }: TaggerConfig,
  passage: Passage,
  firstWord: number,
): Record<SpanKind, ScoredRange[]> {
  const decode = (kind: SpanKind, least: number): ScoredRange[] => {
    const types = typesOf(schema, kind).length;
    const spans =
      types === 0
        ? []
        : decodeBio(probabilities[kind], types, least, (word) => passage.opensParagraph(firstWord + word));
    return spans.map((span) => ({ ...span, start: firstWord + span.start, end: firstWord + span.end }));
  };
  return { triggers: decode("triggers", threshold), entities: decode("entities", 0.5) };
}
