import { sumBy } from "../collections.js";
import { floats } from "./array.js";
import { broadcastShapes, type Dim, product, type Shape, ShapeError, sameShape, showShape } from "./shape.js";
import { constant, Tensor } from "./tensor.js";

type Operand = Tensor | number;

function elementwise(kind: "add" | "sub" | "mul" | "div" | "equal", a: Tensor, operand: Operand): Tensor {
  const b = typeof operand === "number" ? constant(floats([], operand)) : operand;
  const shape = broadcastShapes(a.shape, b.shape);
  if (!shape) throw new ShapeError(`cannot ${kind} ${a} and ${b}: their axes differ`);
  return new Tensor(kind, {}, [a, b], shape);
}

export const add = (a: Tensor, b: Operand): Tensor => elementwise("add", a, b);
export const sub = (a: Tensor, b: Operand): Tensor => elementwise("sub", a, b);
export const mul = (a: Tensor, b: Operand): Tensor => elementwise("mul", a, b);
export const div = (a: Tensor, b: Operand): Tensor => elementwise("div", a, b);
/** 1 where the values are equal, else 0. */
export const equal = (a: Tensor, b: Operand): Tensor => elementwise("equal", a, b);

export const exp = (x: Tensor): Tensor => new Tensor("exp", {}, [x], x.shape);
export const tanh = (x: Tensor): Tensor => new Tensor("tanh", {}, [x], x.shape);
export const gelu = (x: Tensor): Tensor => new Tensor("gelu", {}, [x], x.shape);
export const toFloat = (x: Tensor): Tensor => new Tensor("toFloat", {}, [x], x.shape);
/** Over the last axis. */
export const softmax = (x: Tensor): Tensor => new Tensor("softmax", {}, [x], x.shape);
export const logSoftmax = (x: Tensor): Tensor => new Tensor("logSoftmax", {}, [x], x.shape);

export function lastDim(x: Tensor): Dim {
  return x.shape[x.shape.length - 1];
}

function axisOf(x: Tensor, axis: number): number {
  if (axis >= x.shape.length || axis < -x.shape.length) throw new ShapeError(`${x} has no axis ${axis}`);
  return axis < 0 ? axis + x.shape.length : axis;
}

export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
  if (![gain, bias].every(({ shape }) => sameShape(shape, [lastDim(x)]))) {
    throw new ShapeError(`cannot normalise ${x} with ${gain} and ${bias}: their widths differ`);
  }
  return new Tensor("layerNorm", { epsilon }, [x, gain, bias], x.shape);
}

/** Reductions keep their axes, with length 1. */
export function sum(x: Tensor, over: readonly number[] = [...x.shape.keys()]): Tensor {
  if (over.length === 0) return x;
  const axes = over.map((axis) => axisOf(x, axis));
  const shape = x.shape.map((dim, axis) => (axes.includes(axis) ? 1 : dim));
  return new Tensor("sum", { axes }, [x], shape);
}

export function mean(x: Tensor, axis: number): Tensor {
  const length = x.shape[axisOf(x, axis)];
  if (typeof length !== "number") throw new ShapeError(`cannot average ${x} over ${length}, which may be padded`);
  return mul(sum(x, [axis]), 1 / length);
}

export function max(x: Tensor, over: number): Tensor {
  const axis = axisOf(x, over);
  return new Tensor("max", { axis }, [x], x.shape.with(axis, 1));
}

/** The product of the last two axes, times `scale`; the other axes broadcast. */
export function matmul(a: Tensor, b: Tensor, options: Partial<Tensor<"matmul">["settings"]> = {}): Tensor {
  const { transposeLeft = false, transposeRight = false, scale = 1 } = options;
  const [rows, leftInner] = transposeLeft ? a.shape.slice(-2).reverse() : a.shape.slice(-2);
  const [rightInner, columns] = transposeRight ? b.shape.slice(-2).reverse() : b.shape.slice(-2);
  const batch = broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2));
  if (a.shape.length < 2 || b.shape.length < 2 || leftInner !== rightInner || !batch) {
    const cause = batch ? `${leftInner} is not ${rightInner}` : "their leading axes differ";
    throw new ShapeError(`cannot multiply ${a} by ${b}: ${cause}`);
  }
  return new Tensor("matmul", { transposeLeft, transposeRight, scale }, [a, b], [...batch, rows, columns]);
}

/** `x [rows, in]` times the transpose of `weight [out, in]`, plus `addend`, in one pass. */
export function affine(x: Tensor, weight: Tensor, addend: Tensor): Tensor {
  const { shape } = matmul(x, weight, { transposeRight: true });
  if (shape.length !== 2 || !sameShape(broadcastShapes(shape, addend.shape) ?? [], shape)) {
    throw new ShapeError(`cannot add ${addend} to the product of ${x} and ${weight}`);
  }
  return new Tensor("affine", {}, [x, weight, addend], shape);
}

/**
 * `x [rows, in]` times frozen int8 `values`, with one of `scales` for each output column.
 * Each row of `x` is rounded to int8 on its own scale, so no row depends on another.
 * `zeroPoint` is how many of the 255 steps lie below zero.
 */
export function int8Product(
  x: Tensor,
  values: Tensor,
  scales: Tensor,
  { transposeRight = false, zeroPoint = 128 }: Partial<Tensor<"int8Product">["settings"]>,
): Tensor {
  const { shape } = matmul(x, values, { transposeRight });
  return new Tensor("int8Product", { transposeRight, zeroPoint }, [x, values, scales], shape);
}

export function reshape(x: Tensor, shape: Shape): Tensor {
  if (sameShape(x.shape, shape)) return x;
  if (product(x.shape) !== product(shape)) throw new ShapeError(`cannot reshape ${x} to ${showShape(shape)}`);
  return new Tensor("reshape", {}, [x.is("reshape") ? x.inputs[0] : x], shape, x.dtype);
}

/** Merges all axes but the last. */
export function asRows(x: Tensor): Tensor {
  return reshape(x, [product(x.shape.slice(0, -1)), lastDim(x)]);
}

export function transpose(x: Tensor, order: readonly number[]): Tensor {
  if (!sameShape(order.toSorted(), [...x.shape.keys()])) {
    throw new ShapeError(`cannot put the axes of ${x} in the order ${showShape(order)}`);
  }
  const shape = order.map((axis) => x.shape[axis]);
  return new Tensor("transpose", { order }, [x], shape);
}

/** Where the parts' lengths are known only at run time, `joined` names their sum. */
export function concat(parts: readonly Tensor[], along: number, joined?: string): Tensor {
  const axis = axisOf(parts[0], along);
  const fits = ({ shape }: Tensor): boolean =>
    (joined !== undefined || typeof shape[axis] === "number") &&
    sameShape(shape.with(axis, 1), parts[0].shape.with(axis, 1));
  if (!parts.every(fits)) throw new ShapeError(`cannot join ${parts.join(" and ")} along axis ${axis}`);
  const length = joined ?? sumBy(parts, ({ shape }) => Number(shape[axis]));
  return new Tensor("concat", { axis }, parts, parts[0].shape.with(axis, length));
}

function blockFits(block: Shape, whole: Shape, starts: readonly number[]): boolean {
  const fits = (dim: Dim, outer: Dim, start: number): boolean =>
    typeof dim !== "number" || typeof outer !== "number" || start + dim <= outer;
  return block.length === whole.length && block.every((dim, axis) => fits(dim, whole[axis], starts[axis]));
}

/** The block of `x` that has `shape` and begins at `starts`. */
export function slice(x: Tensor, shape: Shape, starts: readonly number[] = shape.map(() => 0)): Tensor {
  if (!blockFits(shape, x.shape, starts)) throw new ShapeError(`cannot cut ${showShape(shape)} out of ${x}`);
  return new Tensor("slice", { starts }, [x], shape);
}

/** Zeros of `shape`, with `x` placed at `starts`. */
export function pad(x: Tensor, shape: Shape, starts: readonly number[] = shape.map(() => 0)): Tensor {
  if (!blockFits(x.shape, shape, starts)) throw new ShapeError(`cannot pad ${x} to ${showShape(shape)}`);
  return new Tensor("pad", { starts }, [x], shape);
}

/** The rows of `table` that `indices` name. */
export function gather(table: Tensor, indices: Tensor): Tensor {
  if (indices.dtype !== "int32") throw new ShapeError(`cannot index ${table} with ${indices}: it is not int32`);
  return new Tensor("gather", {}, [table, indices], [...indices.shape, ...table.shape.slice(1)], table.dtype);
}

/** Single values of `x`, by their row-major offsets. */
export function pick(x: Tensor, offsets: Tensor): Tensor {
  return gather(reshape(x, [product(x.shape)]), offsets);
}
