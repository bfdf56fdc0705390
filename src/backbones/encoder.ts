import { z } from "zod";
import { embedding, linear, normalize } from "../tensor/layers.js";
import { add, gelu, lastDim, matmul, mul, reshape, softmax, transpose } from "../tensor/operators.js";
import type { Parameters } from "../tensor/parameters.js";
import type { Tensor } from "../tensor/tensor.js";
import type { TokenInputs } from "./token-batch.js";

const size = z.number().int().positive();

export const encoderConfigShape = z
  .object({
    layers: size,
    width: size,
    heads: size,
    feedForwardWidth: size,
    vocabulary: size,
    maxTokens: size,
    epsilon: z.number().positive(),
    /** Present where the lowest layers are never trained. Tags then enter above them. */
    frozenLayers: size.optional(),
    /** Present where the model uses the decoder of a BART checkpoint. */
    decoderLayers: size.optional(),
  })
  .refine(({ width, heads }) => width % heads === 0, "The width must be a multiple of the heads");

/** A BERT-, RoBERTa- or BART-style Transformer. */
export type EncoderConfig = z.infer<typeof encoderConfigShape>;

/** Rows of the new embedding table for letter case and markers. */
export const TAG_COUNT = 128;

export const layerName = (index: number): string => `backbone.layer${index}`;

/** Hidden states are about this much larger than embeddings, so tags that enter among them are scaled to match. */
const HIDDEN_TAG_SCALE = 8;

/** What the lowest trained layer reads: [batch, tokens, width]. No gradient has to pass through frozen layers. */
export function embed(
  p: Parameters,
  config: EncoderConfig,
  { ids, positions, tags, mask }: TokenInputs,
  stack = "backbone",
): Tensor {
  const { width, frozenLayers } = config;
  const placed = add(
    embedding(p, "backbone.words", ids, [config.vocabulary, width]),
    embedding(p, `${stack}.positions`, positions, [config.maxTokens, width]),
  );
  const tagged = embedding(p, "tagEmbedding", tags, [TAG_COUNT, width]);
  const normalized = (x: Tensor): Tensor => p.dropout(normalize(p, `${stack}.embeddingNorm`, x, config.epsilon));
  if (!frozenLayers || stack !== "backbone") return normalized(add(placed, tagged));
  const hidden = throughLayers(p, config, normalized(placed), { from: 0, to: frozenLayers, mask });
  return add(hidden, mul(tagged, HIDDEN_TAG_SCALE));
}

export interface AttentionOptions {
  /** Added to the scores to hide padding: [batch, 1, 1, keys]. */
  mask?: Tensor;
  /** More to add to the scores, from the queries and keys: [batch, heads, tokens, headWidth] each. */
  bias?: (queries: Tensor, keys: Tensor) => Tensor;
  /** What the keys and values come from, if not from the queries' own sequence. */
  memory?: Tensor;
  /** Stands in for the layer's four projections. */
  project?: (part: string, x: Tensor) => Tensor;
  /** Given the keys or the values by name, returns those to attend to: a cache adds or swaps in earlier ones. */
  cache?: (name: string, fresh: Tensor) => Tensor;
}

export interface LayerOutput {
  /** [batch, tokens, width] */
  hidden: Tensor;
  /** [batch, heads, tokens, keys] */
  attention: Tensor;
}

/** Multi-head attention, before its residual connection. */
export function attend(
  p: Parameters,
  { width, heads }: EncoderConfig,
  name: string,
  x: Tensor,
  options: AttentionOptions,
): LayerOutput {
  const { mask, bias, memory = x, cache = (_, fresh) => fresh } = options;
  const { project = (part, from) => linear(p, `${name}.${part}`, from, width) } = options;
  const splitHeads = (y: Tensor): Tensor =>
    transpose(reshape(y, [...y.shape.slice(0, 2), heads, width / heads]), [0, 2, 1, 3]);
  const queries = splitHeads(project("query", x));
  const [keys, values] = ["key", "value"].map((part) => cache(`${name}.${part}`, splitHeads(project(part, memory))));

  let scores = matmul(queries, keys, { transposeRight: true, scale: Number(lastDim(keys)) ** -0.5 });
  if (bias) scores = add(scores, bias(queries, keys));
  if (mask) scores = add(scores, mask);
  const attention = softmax(scores);
  const mixed = reshape(transpose(matmul(attention, values), [0, 2, 1, 3]), x.shape);
  return { hidden: project("output", mixed), attention };
}

function residual(p: Parameters, config: EncoderConfig, name: string, x: Tensor, update: Tensor): Tensor {
  return normalize(p, name, add(x, p.dropout(update)), config.epsilon);
}

export function selfAttention(
  p: Parameters,
  config: EncoderConfig,
  name: string,
  x: Tensor,
  options: AttentionOptions,
): LayerOutput {
  const { hidden, attention } = attend(p, config, name, x, options);
  return { hidden: residual(p, config, `${name}.attentionNorm`, x, hidden), attention };
}

export function feedForward(p: Parameters, config: EncoderConfig, name: string, x: Tensor): Tensor {
  const expanded = gelu(linear(p, `${name}.expand`, x, config.feedForwardWidth));
  return residual(p, config, `${name}.outputNorm`, x, linear(p, `${name}.contract`, expanded, config.width));
}

export function encoderLayer(
  p: Parameters,
  config: EncoderConfig,
  name: string,
  x: Tensor,
  options: AttentionOptions,
): LayerOutput {
  const { hidden, attention } = selfAttention(p, config, name, x, options);
  return { hidden: feedForward(p, config, name, hidden), attention };
}

/** `x` through the layers from `from` up to `to`: by default, all that follow `embed`. */
export function throughLayers(
  p: Parameters,
  config: EncoderConfig,
  x: Tensor,
  { from = config.frozenLayers ?? 0, to = config.layers, mask }: { from?: number; to?: number; mask?: Tensor },
): Tensor {
  let hidden = x;
  for (let index = from; index < to; index++)
    hidden = encoderLayer(p, config, layerName(index), hidden, { mask }).hidden;
  return hidden;
}

/** The last layer's hidden states: [batch, tokens, width]. */
export function encode(p: Parameters, config: EncoderConfig, tokens: TokenInputs): Tensor {
  return throughLayers(p, config, embed(p, config, tokens), { mask: tokens.mask });
}
