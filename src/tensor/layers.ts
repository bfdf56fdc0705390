import { isInt8, scalesName, smoothingOf } from "./int8.js";
import {
  add,
  affine,
  asRows,
  gather,
  int8Product,
  lastDim,
  layerNorm,
  matmul,
  mul,
  reshape,
  toFloat,
} from "./operators.js";
import { filled, type Initializer, type Parameters, uniform, xavier } from "./parameters.js";
import type { Tensor } from "./tensor.js";

/** `x W + b` over the last axis, in fp32 or int8 as the weights are stored, plus the layer's adapter if it has one. */
export function linear(
  p: Parameters,
  name: string,
  x: Tensor,
  width: number,
  initialize: Initializer = xavier,
): Tensor {
  const matrixName = `${name}.weight`;
  const inputWidth = Number(lastDim(x));
  const matrix = p.get(matrixName, [width, inputWidth], initialize);
  const bias = p.get(`${name}.bias`, [width], filled(0));
  const rows = asRows(x);
  p.linearInputs.set(matrixName, x);

  let y: Tensor;
  if (matrix.dtype === "int8") {
    const smoothing = smoothingOf(p.weights, matrixName);
    const smoothed = smoothing ? mul(rows, p.get(smoothing, [inputWidth])) : rows;
    // GELU's output barely dips below zero, so it can spend nearly all of its steps above.
    const zeroPoint = x.kind === "gelu" ? 32 : 128;
    const scales = p.get(scalesName(matrixName), [width]);
    y = add(int8Product(smoothed, matrix, scales, { transposeRight: true, zeroPoint }), bias);
  } else {
    y = affine(rows, matrix, bias);
  }
  y = reshape(y, x.shape.with(-1, width)).named(name);
  const rank = p.weights.get(`${name}.down`)?.shape[0];
  return rank ? addLowRank(p, name, x, y, rank) : y;
}

/** LoRA: `y + x down' up'`. It starts as `y`, since `up` starts at zero. */
export function addLowRank(p: Parameters, name: string, x: Tensor, y: Tensor, rank: number): Tensor {
  const inputWidth = Number(lastDim(x));
  const down = p.get(`${name}.down`, [rank, inputWidth], uniform(inputWidth ** -0.5));
  const up = p.get(`${name}.up`, [Number(lastDim(y)), rank], filled(0));
  return reshape(affine(matmul(asRows(x), down, { transposeRight: true }), up, asRows(y)), y.shape).named(name);
}

export function embedding(
  p: Parameters,
  name: string,
  ids: Tensor,
  [count, width]: readonly [number, number],
  initialize?: Initializer,
): Tensor {
  const rows = gather(p.get(name, [count, width], initialize), ids);
  if (!isInt8(p.weights.get(name))) return rows;
  return mul(toFloat(rows), reshape(gather(p.get(scalesName(name), [count]), ids), [...ids.shape, 1]));
}

export function normalize(p: Parameters, name: string, x: Tensor, epsilon: number): Tensor {
  const shape = [Number(lastDim(x))];
  return layerNorm(x, p.get(`${name}.weight`, shape, filled(1)), p.get(`${name}.bias`, shape, filled(0)), epsilon);
}
