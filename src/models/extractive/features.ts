import { sumBy } from "../../collections.js";
import { type Floats, floats } from "../../tensor/array.js";

/** A fact that takes one of `size` values. */
export interface Feature<Args extends unknown[]> {
  size: number;
  of(...args: Args): number;
}

export function flag<Args extends unknown[]>(holds: (...args: Args) => boolean): Feature<Args> {
  return { size: 2, of: (...args) => Number(holds(...args)) };
}

/** How many of `steps` a measure reaches. */
export function bucket<Args extends unknown[]>(
  steps: readonly number[],
  measure: (...args: Args) => number,
): Feature<Args> {
  return {
    size: steps.length + 1,
    of(...args) {
      const value = measure(...args);
      return steps.findLastIndex((step) => value >= step) + 1;
    },
  };
}

export function widthOf(features: readonly { size: number }[]): number {
  return sumBy(features, ({ size }) => size);
}

/** One row for each item, with a 1 for each feature's value. A linear layer over it sums their embeddings. */
export function oneHot<Args extends unknown[]>(features: readonly Feature<Args>[], items: readonly Args[]): Floats {
  const matrix = floats([Math.max(1, items.length), widthOf(features)]);
  let offset = 0;
  for (const item of items) {
    for (const feature of features) {
      matrix.data[offset + feature.of(...item)] = 1;
      offset += feature.size;
    }
  }
  return matrix;
}
