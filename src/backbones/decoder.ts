// BART's decoder. Its encoder is the one in encoder.ts.
import { floats } from "../tensor/array.js";
import type { Parameters } from "../tensor/parameters.js";
import type { Feeds } from "../tensor/program.js";
import { input, type Tensor } from "../tensor/tensor.js";
import { type AttentionOptions, type EncoderConfig, embed, feedForward, selfAttention } from "./encoder.js";
import { longest, MASKED, partOf, type Token, type TokenInputs, tokenFeeds, tokenInputs } from "./token-batch.js";

export const DECODER = "backbone.decoder";
export const decoderLayerName = (index: number): string => `${DECODER}.layer${index}`;

/** A token sees those up to itself, so padding needs no mask. `seen` counts the tokens with any that a cache holds. */
export function decoderInputs(sequence: string, seen = partOf(sequence, "tokens")): TokenInputs {
  const tokens = tokenInputs(false, sequence);
  return { ...tokens, mask: input(partOf(sequence, "causalMask"), [1, 1, tokens.ids.shape[1], seen]) };
}

export function decoderFeeds(sequences: readonly (readonly Token[])[], sequence: string): Feeds {
  const length = longest(sequences);
  const cached = sequences[0][0].position;
  const seen = cached + length;
  const mask = floats([1, 1, length, seen]);
  for (let row = 0; row < length; row++) mask.data.fill(MASKED, row * seen + cached + row + 1, (row + 1) * seen);
  return { ...tokenFeeds(sequences, sequence), [partOf(sequence, "causalMask")]: mask };
}

export interface DecoderOptions {
  /** The encoder's output, and the mask of its padding. */
  memory: Tensor;
  memoryMask?: Tensor;
  /** For the keys and values of the decoder's own tokens, and for those of the memory. */
  ownCache?: AttentionOptions["cache"];
  memoryCache?: AttentionOptions["cache"];
}

/** The last layer's hidden states: [batch, tokens, width]. */
export function decode(
  p: Parameters,
  config: EncoderConfig,
  tokens: TokenInputs,
  { memory, memoryMask, ownCache, memoryCache }: DecoderOptions,
): Tensor {
  let hidden = embed(p, config, tokens, DECODER);
  for (let index = 0; index < (config.decoderLayers ?? 0); index++) {
    const name = decoderLayerName(index);
    hidden = selfAttention(p, config, name, hidden, { mask: tokens.mask, cache: ownCache }).hidden;
    hidden = selfAttention(p, config, `${name}.cross`, hidden, { memory, mask: memoryMask, cache: memoryCache }).hidden;
    hidden = feedForward(p, config, name, hidden);
  }
  return hidden;
}

/** What the decoder reads to give `tokens` back, as in pretraining: the same, one step behind. */
export function shiftedRight(tokens: readonly Token[]): Token[] {
  return tokens.map(({ position }, row) => ({ ...(tokens.at(row - 1) as Token), position }));
}
