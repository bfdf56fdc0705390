import { maxBy, sumBy } from "../../collections.js";
import type { Clustering } from "./links-config.js";

/** What the model says of a mention and one earlier mention. */
export interface Link<T> {
  to: T;
  /** That the two corefer (Eq. 3). */
  probability: number;
  /** The logit that this is the mention's antecedent; having none has logit 0. */
  antecedent: number;
}

/** A cluster that a mention conflicts with keeps this share of its score, so only a very sure link gets through. */
const CONFLICT_SHARE = 0.6;

/**
 * Goes through the mentions in order, and puts each in an earlier cluster or a new one. A cluster scores by the chance
 * that the antecedent is in it and by the mean over all its scored members, so one strong link is not enough.
 * Two clusters are never joined: a wrong link misplaces one mention and no more.
 */
export function cluster<T>(
  mentions: readonly T[],
  links: readonly (readonly Link<T>[])[],
  { antecedentWeight, threshold }: Clustering,
  conflicts: (mention: T, members: readonly T[]) => boolean = () => false,
): T[][] {
  const clusterOf = new Map<T, T[]>();
  mentions.forEach((mention, index) => {
    const odds = ({ antecedent }: Link<T>): number => Math.exp(Math.min(antecedent, 50));
    const totalOdds = 1 + sumBy(links[index], odds);
    const options = [...Map.groupBy(links[index], ({ to }) => clusterOf.get(to))].map(([members, toMembers]) => {
      const chance = sumBy(toMembers, odds) / totalOdds;
      const cohesion = sumBy(toMembers, ({ probability }) => probability) / toMembers.length;
      const doubt = members && conflicts(mention, members) ? CONFLICT_SHARE : 1;
      return { members, score: doubt * (antecedentWeight * chance + (1 - antecedentWeight) * cohesion) };
    });
    const members = maxBy([{ members: undefined, score: threshold }, ...options], ({ score }) => score).members ?? [];
    members.push(mention);
    clusterOf.set(mention, members);
  });
  return [...new Set(clusterOf.values())];
}
