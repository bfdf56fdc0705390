import {
  attend,
  type EncoderConfig,
  embed,
  feedForward,
  layerName,
  selfAttention,
  throughLayers,
} from "../../backbones/encoder.js";
import type { TokenInputs } from "../../backbones/token-batch.js";
import { addLowRank, linear } from "../../tensor/layers.js";
import { add, mul } from "../../tensor/operators.js";
import { filled, type Parameters } from "../../tensor/parameters.js";
import type { Tensor } from "../../tensor/tensor.js";

const CROSS_ATTENTION_RANK = 16;

/** A sequence through the lowest `layers`, which are the encoder. */
export function encodeOnLowerLayers(
  p: Parameters,
  backbone: EncoderConfig,
  tokens: TokenInputs,
  layers: number,
): Tensor {
  return throughLayers(p, backbone, embed(p, backbone, tokens), { to: layers, mask: tokens.mask });
}

/** An encoder's upper layers as a decoder (appendix B.2): `x` goes through them, attending to the lower ones' output. */
export function decodeOnUpperLayers(
  p: Parameters,
  backbone: EncoderConfig,
  x: Tensor,
  { from, mask, memory, memoryMask }: { from: number; mask?: Tensor; memory: Tensor; memoryMask?: Tensor },
): Tensor {
  let hidden = x;
  for (let index = from; index < backbone.layers; index++) {
    const name = layerName(index);
    hidden = selfAttention(p, backbone, name, hidden, { mask }).hidden;
    // Cross-attention is a low-rank change to the self-attention weights, behind a gate that starts nearly shut.
    const project = (part: string, source: Tensor): Tensor => {
      const shared = linear(p, `${name}.${part}`, source, backbone.width);
      return addLowRank(p, `deeia.cross${index}.${part}`, source, shared, CROSS_ATTENTION_RANK);
    };
    const read = attend(p, backbone, name, hidden, { memory, mask: memoryMask, project }).hidden;
    const gate = p.get(`deeia.cross${index}.gate`, [backbone.width], filled(0.1));
    hidden = feedForward(p, backbone, name, add(hidden, mul(read, gate)));
  }
  return hidden;
}
