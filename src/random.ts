import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { mersenne } from "pure-rand/generator/mersenne";

/** Uniform numbers in [0, 1). */
export type Random = () => number;

/** A stream fixed by its keys, such as (seed, epoch): a resumed run needs no generator state. */
export function seeded(...keys: number[]): Random {
  const generator = mersenne(keys.reduce((hash, key) => (Math.imul(hash, 1_000_003) + key) | 0, 17));
  return () => uniformFloat32(generator);
}

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
