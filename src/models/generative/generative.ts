// The generative model: section 4.3 of "Towards Focused and Connected Document-Level Event Extraction".
import type { EncoderConfig } from "../../backbones/encoder.js";
import { longest, type Token, tokenFeeds } from "../../backbones/token-batch.js";
import { ints } from "../../tensor/array.js";
import { embedding, linear, normalize } from "../../tensor/layers.js";
import { add, asRows, concat, gather, matmul, mul } from "../../tensor/operators.js";
import { filled, type Parameters, uniform } from "../../tensor/parameters.js";
import type { Feeds } from "../../tensor/program.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import { TAGS } from "../passage.js";
import type { GenerativeConfig } from "./config.js";
import type { Templates } from "./templates.js";
import type { Writer } from "./writer.js";

/** The decoder's input. */
export const OUTPUT = "output";
const POINTER_WIDTH = 128;

export interface GenerativeSetup {
  backbone: EncoderConfig;
  config: GenerativeConfig;
  templates: Templates;
}

export function outputTokens(ids: readonly number[], from = 0): Token[] {
  return ids.slice(from).map((id, index) => ({ id, position: from + index, tag: TAGS.plain }));
}

/**
 * What an option is scored by: BART's embedding of its token and, beyond the paper, a pointer's key. The key is learned
 * for a template's token, and comes from the encoder for one of the text, which tells apart the places where it stands.
 * [batch, options, width + POINTER_WIDTH]
 */
export function optionKeys(p: Parameters, backbone: EncoderConfig, { choices }: Templates, memory: Tensor): Tensor {
  const [tokens, rows, choice] = ["optionTokens", "optionRows", "optionChoices"].map((name) =>
    input(name, ["batch", "options"], "int32"),
  );
  const read = normalize(p, "generative.keyNorm", memory, backbone.epsilon);
  const ofText = gather(asRows(linear(p, "generative.key", read, POINTER_WIDTH, uniform(0.005))), rows);
  const ofTemplates = embedding(p, "generative.choices", choice, [choices.length + 1, POINTER_WIDTH], filled(0));
  const words = embedding(p, "backbone.words", tokens, [backbone.vocabulary, backbone.width]);
  return concat([words, add(ofText, mul(ofTemplates, 4))], -1);
}

/** The logit of each option, after each of the decoder's tokens that `choiceRows` names. [batch, choices, options] */
export function scoreOptions(p: Parameters, backbone: EncoderConfig, decoded: Tensor, keys: Tensor): Tensor {
  const hidden = gather(asRows(decoded), input("choiceRows", ["batch", "choices"], "int32"));
  const query = linear(
    p,
    "generative.query",
    normalize(p, "generative.queryNorm", hidden, backbone.epsilon),
    POINTER_WIDTH,
  );
  return matmul(concat([hidden, mul(query, POINTER_WIDTH ** -0.5)], -1), keys, { transposeRight: true });
}

/** The inputs of the encoder and of `optionKeys`. */
export function partFeeds(writers: readonly Writer[]): Feeds {
  const sequences = writers.map(({ part }) => part.tokens);
  const [length, options] = [longest(sequences), longest(writers.map(({ optionIds }) => optionIds))];
  const [optionTokens, optionRows, optionChoices] = [0, 1, 2].map(() => ints([writers.length, options]));
  for (const [index, { optionIds, templates }] of writers.entries()) {
    const { length: choices } = templates.choices;
    for (const [option, id] of optionIds.entries()) {
      optionTokens.data[index * options + option] = id;
      optionRows.data[index * options + option] = index * length + Math.max(0, option - choices);
      optionChoices.data[index * options + option] = Math.min(option, choices);
    }
  }
  return { ...tokenFeeds(sequences), optionTokens, optionRows, optionChoices };
}
