import type { Floats, NdArray } from "./array.js";
import { type Shape, showShape } from "./shape.js";

type Plain = Record<never, never>;

/** Where values enter a graph. Constants are baked in; a variable is read anew at every run. */
export interface Sources {
  input: { name: string };
  constant: { value: NdArray };
  variable: { name: string; value: Floats };
}

/** The operators that models use, with their settings. Each has a gradient rule. */
export interface Differentiable {
  add: Plain;
  sub: Plain;
  mul: Plain;
  div: Plain;
  tanh: Plain;
  gelu: Plain;
  softmax: Plain;
  logSoftmax: Plain;
  layerNorm: { epsilon: number };
  sum: { axes: readonly number[] };
  max: { axis: number };
  matmul: { transposeLeft: boolean; transposeRight: boolean; scale: number };
  affine: Plain;
  int8Product: { transposeRight: boolean; zeroPoint: number };
  reshape: Plain;
  transpose: { order: readonly number[] };
  concat: { axis: number };
  slice: { starts: readonly number[] };
  pad: { starts: readonly number[] };
  gather: Plain;
}

/** Operators with no gradient rule. */
export interface Auxiliary {
  exp: Plain;
  equal: Plain;
  toFloat: Plain;
  geluSlope: Plain;
  layerNormStatistic: { which: "mean" | "inverseDeviation" };
  broadcast: Plain;
  scatterAdd: Plain;
}

export type Operators = Sources & Differentiable & Auxiliary;
export type Kind = keyof Operators;
export type DType = "float32" | "int32" | "int8";

/** A node of a computation: it has a shape and a recipe, and no values until a program runs it. */
export class Tensor<K extends Kind = Kind> {
  /** What errors call this tensor: its own name, or that of the nearest named one behind it. */
  label: string;

  constructor(
    readonly kind: K,
    readonly settings: Operators[K],
    readonly inputs: readonly Tensor[],
    readonly shape: Shape,
    readonly dtype: DType = "float32",
  ) {
    this.label = inputs[0]?.label ?? kind;
  }

  named(label: string): this {
    this.label = label;
    return this;
  }

  is<Other extends Kind>(kind: Other): this is Tensor<Other> {
    return (this.kind as Kind) === kind;
  }

  toString(): string {
    return `${this.label} ${showShape(this.shape)}`;
  }
}

export function input(name: string, shape: Shape, dtype: DType = "float32"): Tensor {
  return new Tensor("input", { name }, [], shape, dtype).named(name);
}

export function constant(value: NdArray): Tensor {
  const dtype = value.data instanceof Float32Array ? "float32" : value.data instanceof Int32Array ? "int32" : "int8";
  return new Tensor("constant", { value }, [], value.shape, dtype);
}

export function variable(name: string, value: Floats): Tensor<"variable"> {
  return new Tensor("variable", { name, value }, [], value.shape).named(name);
}

/** Every tensor that `outputs` depend on, inputs before their users. Iterative: graphs outgrow the call stack. */
export function topologicalOrder(outputs: readonly Tensor[]): Tensor[] {
  const done = new Set<Tensor>();
  const stack = outputs.toReversed();
  while (stack.length > 0) {
    const tensor = stack[stack.length - 1];
    const waiting = tensor.inputs.find((source) => !done.has(source));
    if (waiting) {
      stack.push(waiting);
    } else {
      done.add(tensor);
      stack.pop();
    }
  }
  return [...done];
}
