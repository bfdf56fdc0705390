// DEEIA: Liu et al., "Beyond Single-Event Extraction", Findings of ACL 2024. Equation numbers are the paper's.
import {
  attend,
  type EncoderConfig,
  embed,
  encoderLayer,
  feedForward,
  type LayerOutput,
  layerName,
  selfAttention,
} from "../../backbones/encoder.js";
import { tokenInputs } from "../../backbones/token-batch.js";
import { addLowRank, embedding, linear } from "../../tensor/layers.js";
import {
  add,
  asRows,
  concat,
  div,
  gather,
  logSoftmax,
  matmul,
  mean,
  mul,
  pad,
  pick,
  reshape,
  slice,
  sum,
  tanh,
} from "../../tensor/operators.js";
import { filled, type Parameters, uniform, xavier } from "../../tensor/parameters.js";
import { constant, input, type Tensor } from "../../tensor/tensor.js";
import { type DeeiaConfig, MAX_SLOTS } from "./config.js";
import { DISTANCES } from "./feeds.js";

const CROSS_ATTENTION_RANK = 16;
/** Most slots stay empty, so that answer starts ahead. */
const EMPTY_FIRST = { shape: [DISTANCES], data: new Float32Array(DISTANCES).with(0, 6) };

/** "linked" counts the trigger and prompt tokens, which are the leading rows of each window. */
const INPUTS = {
  intra: input("intra", ["batch", 1, "linked", "linked"]),
  inter: input("inter", ["batch", 1, "linked", "linked"]),
  promptMask: input("promptMask", ["batch", 1, 1, "linked"]),
  rolePooling: input("rolePooling", ["batch", "slots", "linked"]),
  triggerPooling: input("triggerPooling", ["batch", "slots", "linked"]),
  ranks: input("ranks", ["batch", "slots"], "int32"),
  distances: input("distances", ["batch", "slots", "answers"], "int32"),
  firstRows: input("firstRows", ["batch", "answers"], "int32"),
  lastRows: input("lastRows", ["batch", "answers"], "int32"),
  answerMask: input("answerMask", ["batch", 1, "answers"]),
};

const linkedRows = (x: Tensor): Tensor => slice(x, x.shape.with(-2, "linked"));

/** Eq. 3 and 4: gamma (q W k + b) / sqrt(d) where tokens depend on each other. [batch, heads, tokens, tokens] */
function dependencyBias(p: Parameters, name: string, gamma: number, queries: Tensor, keys: Tensor): Tensor {
  const [heads, headWidth] = [1, 3].map((axis) => Number(queries.shape[axis]));
  const [intra, inter] = (["intra", "inter"] as const).map((kind) => {
    const weight = p.get(`${name}.${kind}.weight`, [heads, headWidth, headWidth], xavier);
    const bias = p.get(`${name}.${kind}.bias`, [heads, 1, 1], filled(0));
    const scores = matmul(matmul(linkedRows(queries), weight), linkedRows(keys), { transposeRight: true });
    return mul(add(scores, bias), mul(INPUTS[kind], gamma / Math.sqrt(headWidth)));
  });
  return pad(add(intra, inter), ["batch", heads, "tokens", "tokens"]);
}

/** The prompts alone go through the decoder again, attending to the encoder's output. [batch, linked, width] */
function decodePrompts(p: Parameters, backbone: EncoderConfig, from: number, encoded: Tensor, mask?: Tensor): Tensor {
  let prompts = linkedRows(encoded);
  for (let index = from; index < backbone.layers; index++) {
    const name = layerName(index);
    prompts = selfAttention(p, backbone, name, prompts, { mask: INPUTS.promptMask }).hidden;
    // Cross-attention is a low-rank change to the self-attention weights, behind a gate that starts nearly shut.
    const project = (part: string, x: Tensor): Tensor => {
      const shared = linear(p, `${name}.${part}`, x, backbone.width);
      return addLowRank(p, `deeia.cross${index}.${part}`, x, shared, CROSS_ATTENTION_RANK);
    };
    const read = attend(p, backbone, name, prompts, { memory: encoded, mask, project }).hidden;
    const gate = p.get(`deeia.cross${index}.gate`, [backbone.width], filled(0.1));
    prompts = feedForward(p, backbone, name, add(prompts, mul(read, gate)));
  }
  return prompts;
}

/**
 * Eq. 6: the tokens that both the trigger and the slot attend to. [batch, slots, width]
 * The product is divided by its sum, as in the authors' code: a softmax of it would be almost uniform.
 */
function aggregate(attention: Tensor, encoded: Tensor): Tensor {
  const rows = reshape(mean(linkedRows(attention), 1), ["batch", "linked", "tokens"]);
  const shared = mul(matmul(INPUTS.triggerPooling, rows), matmul(INPUTS.rolePooling, rows));
  return matmul(div(shared, add(sum(shared, [-1]), 1e-10)), encoded);
}

/** For each slot, the log probability that its argument starts, or ends, at each answer: [batch, slots, answers]. */
export function deeia(
  p: Parameters,
  backbone: EncoderConfig,
  config: DeeiaConfig,
  padded: boolean,
): { start: Tensor; end: Tensor } {
  const { width } = backbone;
  const tokens = tokenInputs(padded);

  // Eq. 5: the dependency-guided encoder, then the decoder.
  let hidden = embed(p, backbone, tokens);
  const layers: LayerOutput[] = [];
  for (let index = 0; index < backbone.layers; index++) {
    const guided = index < config.encoderLayers && config.gamma > 0;
    const bias = (queries: Tensor, keys: Tensor): Tensor =>
      dependencyBias(p, `deeia.dependency${index}`, config.gamma, queries, keys);
    layers.push(encoderLayer(p, backbone, layerName(index), hidden, { mask: tokens.mask, ...(guided && { bias }) }));
    hidden = layers[index].hidden;
  }
  const encoded = layers[config.encoderLayers - 1].hidden;
  const { attention } = layers[config.encoderLayers] ?? layers[backbone.layers - 1];
  const prompts =
    config.decoder === "cross"
      ? decodePrompts(p, backbone, config.encoderLayers, encoded, tokens.mask)
      : linkedRows(hidden);

  // Eq. 7, plus the trigger, which tells apart events that share a prompt, and the rank, which does so for slots.
  const role = matmul(INPUTS.rolePooling, prompts);
  const trigger = matmul(INPUTS.triggerPooling, linkedRows(hidden));
  const parts = config.aggregation ? [role, trigger, aggregate(attention, encoded)] : [role, trigger];
  const rank = embedding(p, "deeia.ranks", INPUTS.ranks, [MAX_SLOTS, width], uniform(0.5));
  const fused = linear(p, "deeia.fuse", concat(parts, -1), width, uniform(0.5 / Math.sqrt(width)));
  const slots = tanh(add(add(fused, role), rank));

  // Eq. 8 and 9, plus each slot's own preference among distances from its trigger.
  const nearness = linear(p, "deeia.distance", slots, DISTANCES, filled(0));
  const prior = add(pick(add(nearness, constant(EMPTY_FIRST)), INPUTS.distances), INPUTS.answerMask);
  const select = (side: string, rows: Tensor): Tensor => {
    // The offset learns what any span's first or last word looks like, whatever its role.
    const weight = add(p.get(`deeia.${side}.weight`, [width], uniform(1.5)), 0.5);
    const selector = add(mul(slots, weight), mul(p.get(`deeia.${side}.offset`, [width], filled(0)), 4));
    const answers = gather(asRows(hidden), rows);
    return logSoftmax(add(matmul(selector, answers, { transposeRight: true, scale: 2 / Math.sqrt(width) }), prior));
  };
  return { start: select("start", INPUTS.firstRows), end: select("end", INPUTS.lastRows) };
}
