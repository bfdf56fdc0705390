import { type Floats, floats, type Weights } from "../tensor/array.js";

/** With `rows`, the values are gradients of those rows of a table, and a row may come more than once. */
export interface Gradient {
  name: string;
  values: Float32Array;
  rows?: Int32Array;
}

const BETA1 = 0.9;
const BETA2 = 0.99;
const EPSILON = 1e-8;
const WEIGHT_DECAY = 0.01;

/** A gradient as runs of values, each with the offset of the weights that it belongs to. */
function runsOf({ values, rows }: Gradient): Map<number, Float32Array> {
  if (!rows) return new Map([[0, values]]);
  const width = values.length / rows.length;
  const runs = new Map<number, Float32Array>();
  rows.forEach((row, index) => {
    const run = runs.get(row * width) ?? new Float32Array(width);
    for (let column = 0; column < width; column++) run[column] += values[index * width + column];
    runs.set(row * width, run);
  });
  return runs;
}

function sumOfSquares(values: Float32Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index++) total += values[index] * values[index];
  return total;
}

/** AdamW with clipping by global norm. Of a table it moves only the rows that the batch used. */
export class AdamW {
  /** `state` holds the moments and step counts, as arrays that a checkpoint can store. */
  constructor(
    private readonly weights: Weights,
    readonly state: Weights = new Map(),
    private readonly maxNorm = 1,
  ) {}

  /** Returns the gradient's norm before clipping. If that is not finite, nothing is changed. */
  step(gradients: readonly Gradient[], rateFor: (name: string) => number): number {
    const runs = gradients.map(runsOf);
    let squares = 0;
    for (const ofWeight of runs) for (const run of ofWeight.values()) squares += sumOfSquares(run);
    const norm = Math.sqrt(squares);
    if (!Number.isFinite(norm)) return norm;
    const clip = Math.min(1, this.maxNorm / norm);

    gradients.forEach(({ name }, index) => {
      const { shape, data } = this.weights.get(name) as Floats;
      const [first, second] = ["first", "second"].map((moment) => this.slot(`${moment}/${name}`, shape));
      const steps = ++this.slot(`steps/${name}`, [1])[0];
      const rate = rateFor(name);
      const stride = (rate * Math.sqrt(1 - BETA2 ** steps)) / (1 - BETA1 ** steps);
      const kept = shape.length > 1 ? 1 - rate * WEIGHT_DECAY : 1;
      for (const [offset, run] of runs[index]) {
        const [weights, means, variances] = [data, first, second].map((array) => array.subarray(offset));
        update(run, weights, means, variances, clip, stride, kept);
      }
    });
    return norm;
  }

  private slot(name: string, shape: readonly number[]): Float32Array {
    if (!this.state.has(name)) this.state.set(name, floats(shape));
    return (this.state.get(name) as Floats).data;
  }
}

function update(
  gradient: Float32Array,
  weights: Float32Array,
  means: Float32Array,
  variances: Float32Array,
  clip: number,
  stride: number,
  kept: number,
): void {
  for (let index = 0; index < gradient.length; index++) {
    const value = gradient[index] * clip;
    const mean = BETA1 * means[index] + (1 - BETA1) * value;
    const variance = BETA2 * variances[index] + (1 - BETA2) * value * value;
    means[index] = mean;
    variances[index] = variance;
    weights[index] = kept * weights[index] - (stride * mean) / (Math.sqrt(variance) + EPSILON);
  }
}
