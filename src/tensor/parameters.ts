import { InputError } from "../errors.js";
import type { Random } from "../random.js";
import { type Floats, floats, type Weights } from "./array.js";
import { sameShape, showShape } from "./shape.js";
import { constant, type Tensor, variable } from "./tensor.js";

export type Initializer = (shape: readonly number[], random: Random) => Floats;

export const filled =
  (value: number): Initializer =>
  (shape) =>
    floats(shape, value);

export const uniform =
  (limit: number): Initializer =>
  (shape, random) => ({ shape, data: floats(shape).data.map(() => (2 * random() - 1) * limit) });

export const xavier: Initializer = (shape, random) =>
  uniform(Math.sqrt(6 / (shape[shape.length - 1] + shape[shape.length - 2])))(shape, random);

export interface ParameterOptions {
  /** Which weights are variables. The rest are constants, which the runtime packs for speed. */
  isTrained?: (name: string) => boolean;
  /** With this, a weight that is missing is created. */
  random?: Random;
  /** Multiplies activations by a dropout mask. */
  dropout?: (x: Tensor) => Tensor;
}

/** Hands a model its weights as tensors, while one graph is being built. */
export class Parameters {
  /** What each linear layer reads, by the name of its matrix: int8 calibration measures these. */
  readonly linearInputs = new Map<string, Tensor>();
  private readonly tensors = new Map<string, Tensor>();

  constructor(
    readonly weights: Weights,
    private readonly options: ParameterOptions = {},
  ) {}

  get(name: string, shape: readonly number[], initialize?: Initializer): Tensor {
    const { random, isTrained } = this.options;
    if (!this.weights.has(name) && initialize && random) this.weights.set(name, initialize(shape, random));
    const value = this.weights.get(name);
    if (!value || !sameShape(value.shape, shape)) {
      const found = value ? `is ${showShape(value.shape)}` : "is missing";
      throw new InputError(
        `the weight ${name} ${found}, and config.json needs ${showShape(shape)}. Get a fresh copy of the model.`,
      );
    }
    const tensor =
      this.tensors.get(name) ?? (isTrained?.(name) ? variable(name, value as Floats) : constant(value).named(name));
    this.tensors.set(name, tensor);
    return tensor;
  }

  dropout(x: Tensor): Tensor {
    return this.options.dropout?.(x) ?? x;
  }
}
