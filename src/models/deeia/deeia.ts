// DEEIA: Liu et al., "Beyond Single-Event Extraction", Findings of ACL 2024. Equation numbers are the paper's.
import { type EncoderConfig, embed, encoderLayer, type LayerOutput, layerName } from "../../backbones/encoder.js";
import { tokenInputs } from "../../backbones/token-batch.js";
import { linear } from "../../tensor/layers.js";
import { add, div, matmul, mean, mul, pad, pick, reshape, slice, sum } from "../../tensor/operators.js";
import { filled, type Parameters, xavier } from "../../tensor/parameters.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import type { DeeiaConfig } from "./config.js";
import { DISTANCES } from "./distances.js";
import { fuseSlots, type SpanScores, selectSpans } from "./selectors.js";
import { decodeOnUpperLayers } from "./split.js";
import { type WordScores, wordRoles } from "./word-roles.js";

/** "linked" counts the trigger and prompt tokens, which are the leading rows of each window. */
export const INPUTS = {
  intra: input("intra", ["batch", 1, "linked", "linked"]),
  inter: input("inter", ["batch", 1, "linked", "linked"]),
  promptMask: input("promptMask", ["batch", 1, 1, "linked"]),
  rolePooling: input("rolePooling", ["batch", "slots", "linked"]),
  triggerPooling: input("triggerPooling", ["batch", "slots", "linked"]),
  distances: input("distances", ["batch", "slots", "answers"], "int32"),
};

/** What `explain` shows, and nothing else computes. */
export interface Workings {
  /** For each layer that has one, the dependency bias: [batch, heads, linked, linked]. */
  biases: Tensor[];
  /** The weights of Eq. 6: [batch, slots, tokens]. */
  aggregation?: Tensor;
}

const linkedRows = (x: Tensor): Tensor => slice(x, x.shape.with(-2, "linked"));

/** Eq. 3 and 4: gamma (q W k + b) / sqrt(d) where tokens depend on each other. [batch, heads, linked, linked] */
function dependencyBias(p: Parameters, name: string, config: DeeiaConfig, queries: Tensor, keys: Tensor): Tensor {
  const [heads, headWidth] = [1, 3].map((axis) => Number(queries.shape[axis]));
  return config.dependencies
    .map((kind) => {
      const weight = p.get(`${name}.${kind}.weight`, [heads, headWidth, headWidth], xavier);
      const bias = p.get(`${name}.${kind}.bias`, [heads, 1, 1], filled(0));
      const scores = matmul(matmul(linkedRows(queries), weight), linkedRows(keys), { transposeRight: true });
      return mul(add(scores, bias), mul(INPUTS[kind], config.gamma / Math.sqrt(headWidth)));
    })
    .reduce((total, ofKind) => add(total, ofKind));
}

/**
 * Eq. 6: how much both the trigger and the slot attend to each token. [batch, slots, tokens]
 * The product is divided by its sum, as in the authors' code: a softmax of it would be almost uniform.
 */
function sharedAttention(attention: Tensor): Tensor {
  const rows = reshape(mean(linkedRows(attention), 1), ["batch", "linked", "tokens"]);
  const shared = mul(matmul(INPUTS.triggerPooling, rows), matmul(INPUTS.rolePooling, rows));
  return div(shared, add(sum(shared, [-1]), 1e-10));
}

export function deeia(
  p: Parameters,
  backbone: EncoderConfig,
  config: DeeiaConfig,
  padded: boolean,
  workings: Workings = { biases: [] },
): SpanScores & Partial<WordScores> {
  const { encoderLayers } = config;
  const tokens = tokenInputs(padded);

  // Eq. 5: the dependency-guided encoder, then the decoder.
  let hidden = embed(p, backbone, tokens);
  const layers: LayerOutput[] = [];
  for (let index = backbone.frozenLayers ?? 0; index < backbone.layers; index++) {
    const guided = (index < encoderLayers || config.guidedDecoder) && config.gamma > 0;
    const bias = (queries: Tensor, keys: Tensor): Tensor => {
      workings.biases[index] = dependencyBias(p, `deeia.dependency${index}`, config, queries, keys);
      return pad(workings.biases[index], ["batch", backbone.heads, "tokens", "tokens"]);
    };
    layers[index] = encoderLayer(p, backbone, layerName(index), hidden, { mask: tokens.mask, ...(guided && { bias }) });
    hidden = layers[index].hidden;
  }
  const encoded = layers[encoderLayers - 1].hidden;
  const { attention } = layers[encoderLayers] ?? layers[backbone.layers - 1];
  const again = { from: encoderLayers, mask: INPUTS.promptMask, memory: encoded, memoryMask: tokens.mask };
  const prompts =
    config.decoder === "cross" ? decodeOnUpperLayers(p, backbone, linkedRows(encoded), again) : linkedRows(hidden);

  // Eq. 7, plus the trigger, which tells apart events that share a prompt.
  const triggers = matmul(INPUTS.triggerPooling, linkedRows(hidden));
  const further = config.triggerCues ? [triggers] : [];
  if (config.aggregation) {
    workings.aggregation = sharedAttention(attention);
    further.push(matmul(workings.aggregation, encoded));
  }
  const slots = fuseSlots(p, matmul(INPUTS.rolePooling, prompts), further);

  // Eq. 8 and 9, plus each slot's own preference among distances from its trigger.
  const nearness = config.triggerCues
    ? pick(linear(p, "deeia.distance", slots, DISTANCES, filled(0)), INPUTS.distances)
    : undefined;
  const spans = selectSpans(p, slots, hidden, nearness);
  return config.wordRoles ? { ...spans, ...wordRoles(p, slots, triggers, hidden, config.maxSpanWords) } : spans;
}
