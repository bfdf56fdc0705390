import { type Document, type Layer, withLayers } from "../document/document.js";
import { type Counts, type Score, scoreOf, total } from "./counts.js";
import { argumentRoleCounts, argumentSpanCounts, entityCounts, triggerCounts } from "./mentions.js";

interface Metric {
  /** What it counts, in words for a report. */
  counts: string;
  /** The gold layer that it needs. */
  layer: Layer;
  count(predicted: Document, gold: Document): Counts;
}

export const METRICS = {
  "Entity-C": { counts: "entity mentions with the exact span and type", layer: "entities", count: entityCounts },
  "Tri-C": { counts: "triggers with the exact span and event type", layer: "events", count: triggerCounts },
  "Arg-I": {
    counts: "arguments with the exact span, of a right trigger",
    layer: "arguments",
    count: argumentSpanCounts,
  },
  "Arg-C": {
    counts: "arguments with the exact span and role, of a right trigger",
    layer: "arguments",
    count: argumentRoleCounts,
  },
} satisfies Record<string, Metric>;

export type MetricName = keyof typeof METRICS;
export type Scores = Partial<Record<MetricName, Score>>;

/**
 * Micro-averaged scores of `predicted[i]` against `gold[i]`, for each layer that the gold data labels.
 * As in the papers, a document with no gold events still counts, and what is found in it is wrong.
 */
export function score(
  predicted: readonly Document[],
  gold: readonly Document[],
  names: readonly MetricName[] = Object.keys(METRICS) as MetricName[],
): Scores {
  const labelled = withLayers(gold);
  const scores: Scores = {};
  for (const name of names) {
    const { layer, count } = METRICS[name];
    if (!labelled.some(({ annotated }) => annotated.includes(layer))) continue;
    const counts = labelled.flatMap((document, index) => {
      const counted = document.annotated.includes(layer) || (layer !== "entities" && document.events.length === 0);
      return counted ? count(predicted[index], document) : [];
    });
    scores[name] = scoreOf(total(counts));
  }
  return scores;
}
