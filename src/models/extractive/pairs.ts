import type { Mention } from "./mentions.js";

const NEAREST = 30;
const PER_KEY = 8;

/**
 * For each mention, the earlier ones that it may corefer with: the nearest, and the latest few and the first of those
 * that share any of its `keys`. The number is bounded, so the cost grows in line with the document.
 */
export function antecedents<T extends Mention>(mentions: readonly T[], keysOf: (mention: T) => string[]): T[][] {
  const earlierByKey = new Map<string, T[]>();
  return mentions.map((mention, index) => {
    const candidates = new Set(mentions.slice(Math.max(0, index - NEAREST), index));
    for (const key of new Set(keysOf(mention))) {
      const earlier = earlierByKey.get(key) ?? [];
      for (const other of [...earlier.slice(0, 2), ...earlier.slice(-PER_KEY)]) candidates.add(other);
      earlier.push(mention);
      earlierByKey.set(key, earlier);
    }
    return [...candidates];
  });
}

/** A mention, then one of its candidates. */
export function pairsOf<A, B>(mentions: readonly A[], candidates: readonly (readonly B[])[]): [A, B][] {
  return mentions.flatMap((mention, index) => candidates[index].map((other): [A, B] => [mention, other]));
}
