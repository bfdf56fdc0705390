import { sumBy } from "../collections.js";
import { bestPairing, type Counts, matched, overlap } from "./counts.js";

/** Each cluster is the set of its mentions' keys. Lone mentions count as clusters. */
export type Clusters = readonly ReadonlySet<string>[];

/** For each cluster of `key`, the sizes of the parts that `response` cuts it into, and how many mentions it misses. */
function partitions(key: Clusters, response: Clusters): { size: number; parts: number[]; missed: number }[] {
  const clusterOf = new Map(response.flatMap((cluster) => [...cluster].map((mention) => [mention, cluster])));
  return key.map((cluster) => {
    const groups = Map.groupBy(cluster, (mention) => clusterOf.get(mention));
    const missed = groups.get(undefined)?.length ?? 0;
    groups.delete(undefined);
    return { size: cluster.size, parts: [...groups.values()].map(({ length }) => length), missed };
  });
}

/** A score whose precision is its recall with the two sides swapped. */
function symmetric(
  top: (cut: ReturnType<typeof partitions>[number]) => number,
  bottom: (size: number) => number,
): (predicted: Clusters, gold: Clusters) => Counts {
  return (predicted, gold) => ({
    right: sumBy(partitions(predicted, gold), top),
    predicted: sumBy(predicted, ({ size }) => bottom(size)),
    recalled: sumBy(partitions(gold, predicted), top),
    gold: sumBy(gold, ({ size }) => bottom(size)),
  });
}

const pairsIn = (size: number): number => (size * (size - 1)) / 2;

/** Every pair of mentions in one cluster. */
export const links = symmetric(({ parts }) => sumBy(parts, pairsIn), pairsIn);

export const muc = symmetric(
  ({ size, parts, missed }) => size - parts.length - missed,
  (size) => size - 1,
);

export const bCubed = symmetric(
  ({ size, parts }) => sumBy(parts, (part) => part ** 2) / size,
  (size) => size,
);

export function ceafE(predicted: Clusters, gold: Clusters): Counts {
  return matched(bestPairing(predicted, gold, overlap), predicted.length, gold.length);
}
