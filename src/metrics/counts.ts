import { munkres } from "munkres";
import { sumBy } from "../collections.js";

/** Precision is right / predicted, and recall is recalled / gold. Only coreference scores tell the two tops apart. */
export interface Counts {
  right: number;
  predicted: number;
  recalled: number;
  gold: number;
}

/** Percentages. */
export interface Rates {
  precision: number;
  recall: number;
  f1: number;
}

export function matched(right: number, predicted: number, gold: number): Counts {
  return { right, predicted, recalled: right, gold };
}

export function total(counts: readonly Counts[]): Counts {
  const sumOf = (field: keyof Counts): number => sumBy(counts, (item) => item[field]);
  return { right: sumOf("right"), predicted: sumOf("predicted"), recalled: sumOf("recalled"), gold: sumOf("gold") };
}

export function ratesOf({ right, predicted, recalled, gold }: Counts): Rates {
  const precision = (100 * right) / predicted || 0;
  const recall = (100 * recalled) / gold || 0;
  return { precision, recall, f1: (2 * precision * recall) / (precision + recall) || 0 };
}

/** As the papers count: a repeated prediction counts once, and every gold item stays in the denominator. */
export function compare(predicted: readonly string[], gold: readonly string[]): Counts {
  const distinct = [...new Set(predicted)];
  const wanted = new Set(gold);
  return matched(distinct.filter((key) => wanted.has(key)).length, distinct.length, gold.length);
}

/** The highest total `likeness` of any one-to-one pairing, by the Kuhn-Munkres algorithm. */
export function bestPairing<A, B>(left: readonly A[], right: readonly B[], likeness: (a: A, b: B) => number): number {
  const costs = left.map((a) => right.map((b) => -likeness(a, b))).filter((row) => row.some((cost) => cost < 0));
  return costs.length === 0 ? 0 : sumBy(munkres(costs), ([row, column]) => -costs[row][column]);
}

/** The F1 of one set against another. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return (2 * sumBy(a, (key) => Number(b.has(key)))) / (a.size + b.size) || 0;
}
