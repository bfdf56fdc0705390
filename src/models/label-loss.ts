import { floats, ints } from "../tensor/array.js";
import { mul, pick, sum } from "../tensor/operators.js";
import type { Feeds } from "../tensor/program.js";
import { input, type Tensor } from "../tensor/tensor.js";

/** The weighted cross-entropy of `logProbabilities` [rows, labels]. */
export function labelLoss(name: string, logProbabilities: Tensor): Tensor {
  const [rows] = logProbabilities.shape;
  const likelihoods = pick(logProbabilities, input(`${name}Targets`, [rows], "int32"));
  return sum(mul(likelihoods, input(`${name}Weights`, [rows])));
}

/** A row whose label is undefined adds nothing to the loss. */
export function labelFeeds(
  name: string,
  labels: readonly (number | undefined)[],
  width: number,
  weight: number | ((row: number) => number),
): Feeds {
  const shape = [Math.max(1, labels.length)];
  const [targets, weights] = [ints(shape), floats(shape)];
  labels.forEach((label, row) => {
    targets.data[row] = row * width + (label ?? 0);
    if (label !== undefined) weights.data[row] = -(typeof weight === "number" ? weight : weight(row));
  });
  return { [`${name}Targets`]: targets, [`${name}Weights`]: weights };
}
