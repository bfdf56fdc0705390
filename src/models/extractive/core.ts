import { sumBy } from "../../collections.js";
import { MODALITIES } from "../../document/document.js";
import type { EventCue } from "./event-pairs.js";
import { bucket, type Feature } from "./features.js";

/** How one event stands among its document's events. */
export interface Standing {
  mentions: readonly EventCue[];
  /** Its place in the order of first mentions, by size, and by size within its family of types. */
  place: number;
  rank: number;
  rankInFamily: number;
  mentionsInFamily: number;
  mentionsInDocument: number;
}

/** `clusters` are in the order of their first mentions. */
export function standingsOf(clusters: readonly (readonly EventCue[])[]): Standing[] {
  const bySize = clusters.toSorted((a, b) => b.length - a.length);
  const ranks = new Map(bySize.map((cluster, rank) => [cluster, rank]));
  const inFamily = new Map(
    [...Map.groupBy(bySize, ([first]) => first.family).values()].flatMap((family) => {
      const mentionsInFamily = sumBy(family, ({ length }) => length);
      return family.map((cluster, rankInFamily) => [cluster, { rankInFamily, mentionsInFamily }] as const);
    }),
  );
  const mentionsInDocument = sumBy(clusters, ({ length }) => length);
  return clusters.map((mentions, place) => ({
    ...{ mentions, place, mentionsInDocument, rank: ranks.get(mentions) ?? 0, rankInFamily: 0, mentionsInFamily: 0 },
    ...inFamily.get(mentions),
  }));
}

/** About a headline and a first sentence. */
const LEAD_WORDS = 60;

export const CORE_FEATURES: Feature<[Standing]>[] = [
  bucket([2, 3, 4, 6], ({ mentions }) => mentions.length),
  bucket([1, 2, 3, 5, 9], ({ mentions }) => mentions[0].sentence),
  bucket([20, 50, 100, 250], ({ mentions }) => mentions[0].start),
  bucket([1, 2, 3, 5, 9], ({ place }) => place),
  bucket([1, 2, 4], ({ rank }) => rank),
  bucket([1, 2], ({ rankInFamily }) => rankInFamily),
  bucket([1, 2], ({ mentions }) => mentions[0].orderInFamily),
  bucket([0.1, 0.2, 0.35], ({ mentionsInFamily, mentionsInDocument }) => mentionsInFamily / mentionsInDocument),
  bucket([0.05, 0.1, 0.2, 0.35], ({ mentions, mentionsInDocument }) => mentions.length / mentionsInDocument),
  bucket([1, 2, 4], ({ mentions }) => sumBy(mentions, ({ participants }) => participants.length)),
  bucket([1, 2], ({ mentions }) => mentions.filter(({ start }) => start < LEAD_WORDS).length),
  bucket([1, 2], ({ mentions }) => mentions[0].orderInSentence),
  { size: MODALITIES.length, of: ({ mentions }) => MODALITIES.indexOf(mentions[0].modality ?? "actual") },
];
