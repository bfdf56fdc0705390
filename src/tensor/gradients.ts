import { sumBy } from "../collections.js";
import { floats } from "./array.js";
import {
  add,
  div,
  equal,
  exp,
  int8Product,
  matmul,
  mean,
  mul,
  pad,
  reshape,
  slice,
  sub,
  sum,
  transpose,
} from "./operators.js";
import { product, ShapeError } from "./shape.js";
import { constant, type Differentiable, Tensor, topologicalOrder } from "./tensor.js";

/** Given `y` and the loss's gradient `dy` for it, one gradient for each input; undefined where none flows. */
type Rule<K extends keyof Differentiable> = (dy: Tensor, y: Tensor<K>, ...inputs: Tensor[]) => (Tensor | undefined)[];

export const RULES: { [K in keyof Differentiable]: Rule<K> } = {
  add: (dy) => [dy, dy],
  sub: (dy) => [dy, mul(dy, -1)],
  mul: (dy, _y, a, b) => [mul(dy, b), mul(dy, a)],
  div: (dy, y, _a, b) => [div(dy, b), mul(div(mul(dy, y), b), -1)],
  tanh: (dy, y) => [sub(dy, mul(dy, mul(y, y)))],
  gelu: (dy, _y, x) => [mul(dy, new Tensor("geluSlope", {}, [x], x.shape))],
  softmax: (dy, y) => [mul(y, sub(dy, sum(mul(dy, y), [-1])))],
  logSoftmax: (dy, y) => [sub(dy, mul(exp(y), sum(dy, [-1])))],
  layerNorm: (dy, y, x, gain) => {
    const statistic = (which: "mean" | "inverseDeviation"): Tensor =>
      new Tensor("layerNormStatistic", { which }, [y], x.shape.with(-1, 1));
    const inverseDeviation = statistic("inverseDeviation");
    const normalised = mul(sub(x, statistic("mean")), inverseDeviation);
    const scaled = mul(dy, gain);
    const centred = sub(sub(scaled, mean(scaled, -1)), mul(normalised, mean(mul(scaled, normalised), -1)));
    return [mul(centred, inverseDeviation), mul(dy, normalised), dy];
  },
  sum: (dy, _y, x) => [new Tensor("broadcast", {}, [dy], x.shape)],
  max: (dy, y, x) => {
    const winners = equal(x, y);
    return [mul(winners, div(dy, sum(winners, [y.settings.axis])))];
  },
  matmul: (dy, { settings: { transposeLeft, transposeRight, scale } }, a, b) => [
    transposeLeft
      ? matmul(b, dy, { transposeLeft: transposeRight, transposeRight: true, scale })
      : matmul(dy, b, { transposeRight: !transposeRight, scale }),
    transposeRight
      ? matmul(dy, a, { transposeLeft: true, transposeRight: transposeLeft, scale })
      : matmul(a, dy, { transposeLeft: !transposeLeft, scale }),
  ],
  affine: (dy, _y, x, weight) => [matmul(dy, weight), matmul(dy, x, { transposeLeft: true }), dy],
  // Rounding counts as the identity, and the backward product runs in int8 too.
  int8Product: (dy, y, _x, values, scales) => [
    int8Product(mul(dy, scales), values, constant(floats([], 1)), { transposeRight: !y.settings.transposeRight }),
  ],
  reshape: (dy, _y, x) => [reshape(dy, x.shape)],
  transpose: (dy, { settings: { order } }) => [
    transpose(
      dy,
      order.map((_, axis) => order.indexOf(axis)),
    ),
  ],
  concat: (dy, { settings: { axis } }, ...parts) =>
    parts.map((part, index) => {
      const offset = sumBy(parts.slice(0, index), ({ shape }) => Number(shape[axis]));
      return slice(dy, part.shape, part.shape.map(() => 0).with(axis, offset));
    }),
  slice: (dy, y, x) => [pad(dy, x.shape, y.settings.starts)],
  pad: (dy, y, x) => [slice(dy, x.shape, y.settings.starts)],
  gather: (dy, _y, table, indices) => [new Tensor("scatterAdd", {}, [dy, indices], table.shape)],
};

/** Sums a gradient over the axes along which `target` was broadcast. */
function unbroadcast(gradient: Tensor, target: Tensor): Tensor {
  const added = gradient.shape.length - target.shape.length;
  const axes = [...gradient.shape.keys()].filter((axis) => gradient.shape[axis] !== (target.shape[axis - added] ?? 1));
  return reshape(sum(gradient, axes), target.shape);
}

/** The gradient of a scalar `loss` for each variable that it depends on, by reverse-mode differentiation. */
export function gradients(loss: Tensor): Map<Tensor<"variable">, Tensor> {
  if (product(loss.shape) !== 1) throw new ShapeError(`a loss must be one number, not ${loss}`);
  const order = topologicalOrder([loss]);
  const varying = new Set<Tensor>();
  for (const tensor of order) {
    if (tensor.kind === "variable" || tensor.inputs.some((source) => varying.has(source))) varying.add(tensor);
  }

  const flowing = new Map([[loss, constant(floats(loss.shape.map(Number), 1))]]);
  const result = new Map<Tensor<"variable">, Tensor>();
  for (const tensor of order.reverse()) {
    const dy = flowing.get(tensor);
    if (!dy || !varying.has(tensor)) continue;
    if (tensor.is("variable")) {
      result.set(tensor, dy);
      continue;
    }
    const rule = RULES[tensor.kind as keyof Differentiable] as Rule<keyof Differentiable> | undefined;
    if (!rule) throw new ShapeError(`${tensor} comes from ${tensor.kind}, which has no gradient`);
    rule(dy, tensor as Tensor<keyof Differentiable>, ...tensor.inputs).forEach((gradient, index) => {
      const source = tensor.inputs[index];
      if (!gradient || !varying.has(source)) return;
      const earlier = flowing.get(source);
      const share = unbroadcast(gradient, source);
      flowing.set(source, earlier ? add(earlier, share) : share);
    });
  }
  return result;
}
