import { type Document, type EventMention, type Layer, mentionsOf, withLayers } from "../document/document.js";
import { entityTypesIn } from "../document/schema.js";
import { seeded } from "../random.js";
import { bCubed, type Clusters, ceafE, muc } from "./coreference.js";
import { type Counts, type Rates, ratesOf, total } from "./counts.js";
import * as events from "./events.js";
import {
  argumentRoleCounts,
  argumentSpanCounts,
  entityCounts,
  modalityCounts,
  phraseCounts,
  timeCounts,
  triggerCounts,
  unrealCounts,
} from "./mentions.js";

interface Metric {
  /** What it counts, in words for a report. */
  counts: string;
  /** The gold layers that it needs. */
  layers: Layer[];
  count(predicted: Document, gold: Document): Counts;
}

const metric = (count: Metric["count"], layers: Layer[], counts: string): Metric => ({ count, layers, counts });

function coreference(kind: "entity" | "event", count: (a: Clusters, b: Clusters) => Counts, counts: string): Metric {
  const clustersOf = kind === "entity" ? events.entityClusters : events.eventClusters;
  const layers: Layer[] = [kind === "entity" ? "entities" : "events", `${kind}-coreference`];
  return metric((predicted, gold) => count(clustersOf(predicted), clustersOf(gold)), layers, counts);
}

export const METRICS = {
  "Entity-C": metric(entityCounts, ["entities"], "entity mentions: exact span and type"),
  "Tri-C": metric(triggerCounts, ["events"], "triggers: exact span and event type"),
  "Arg-I": metric(argumentSpanCounts, ["arguments"], "arguments of right triggers: exact span"),
  "Arg-C": metric(argumentRoleCounts, ["arguments"], "arguments of right triggers: exact span and role"),
  Modality: metric(modalityCounts, ["modality"], "right triggers: their modality"),
  Unreal: metric(unrealCounts, ["modality"], "right triggers that are negated or possible: their modality"),
  Time: metric(timeCounts, ["time"], "times of right triggers: exact span"),
  Phrase: metric(phraseCounts, ["phrases"], "right arguments: their phrase's exact span"),
  DocTri: metric(events.docTriCounts, ["event-coreference"], "events: type, and overlap of their triggers"),
  DocArg: metric(
    events.docArgCounts,
    ["arguments", "entity-coreference", "event-coreference"],
    "merged arguments: event type, role, and overlap of their mentions",
  ),
  "Event links": metric(events.eventLinkCounts, ["event-coreference"], "coreferent pairs among right triggers"),
  Core: metric(events.coreCounts, ["core"], "core events that share a trigger with a gold one"),
  "Core types": metric(events.coreTypeCounts, ["core"], "the same, and the first two parts of the type's name"),
  Coref: metric(events.corefCounts, ["core", "arguments"], "core events' arguments: role, and any mention"),
  Infor: metric(events.informativeCounts, ["core", "arguments"], "core events' arguments: role, and the name"),
  "Entity MUC": coreference("entity", muc, "entity clusters: fewest links"),
  "Entity B3": coreference("entity", bCubed, "entity clusters: overlap for each mention"),
  "Entity CEAF-e": coreference("entity", ceafE, "entity clusters: overlap, paired one to one"),
  "Event MUC": coreference("event", muc, "event clusters: fewest links"),
  "Event B3": coreference("event", bCubed, "event clusters: overlap for each mention"),
  "Event CEAF-e": coreference("event", ceafE, "event clusters: overlap, paired one to one"),
};

export type MetricName = keyof typeof METRICS;

export interface Score extends Counts, Rates {
  /** Where 95% of F1 scores fall when the documents are drawn again with replacement. */
  interval: [low: number, high: number];
}
export type Scores = Partial<Record<MetricName, Score>>;

const RESAMPLES = 1000;

/** Where 95% of a statistic's values fall when the documents are drawn again with replacement. */
export function bootstrap<T>(documents: readonly T[], statistic: (drawn: T[]) => number): Score["interval"] {
  const random = seeded(0);
  const draw = (): T => documents[Math.floor(random() * documents.length)];
  const values = Float64Array.from({ length: RESAMPLES }, () => statistic(documents.map(draw))).sort();
  return [values[0.025 * RESAMPLES], values[0.975 * RESAMPLES - 1]];
}

const hasLayers = ({ annotated }: Document, layers: readonly Layer[]): boolean =>
  layers.every((layer) => annotated?.includes(layer));

/** As in the papers, a document with no gold events still counts, and the events found in it are wrong. */
export function isScored(gold: Document, layers: readonly Layer[]): boolean {
  return hasLayers(gold, layers) || (!layers.includes("entities") && gold.events.length === 0);
}

/** Micro-averaged scores of `predicted[i]` against `gold[i]`, for each layer that the gold data labels. */
export function score(
  predicted: readonly Document[],
  gold: readonly Document[],
  names: readonly MetricName[] = Object.keys(METRICS) as MetricName[],
): Scores {
  const labelled = withLayers(gold);
  const scores: Scores = {};
  for (const name of names) {
    const { layers, count } = METRICS[name];
    if (!labelled.some((document) => hasLayers(document, layers))) continue;
    const counts = labelled.flatMap((document, index) =>
      isScored(document, layers) ? count(predicted[index], document) : [],
    );
    const sum = total(counts);
    scores[name] = { ...ratesOf(sum), interval: bootstrap(counts, (drawn) => ratesOf(total(drawn)).f1), ...sum };
  }
  return scores;
}

export function withMentions(document: Document, isKept: (mention: EventMention) => boolean): Document {
  return {
    ...document,
    events: document.events.map((event) => ({ ...event, mentions: event.mentions.filter(isKept) })),
  };
}

/** Entity-C for each entity type, and Tri-C and Arg-C for each event type, as far as `names` has them. */
export function scoreByType(
  predicted: readonly Document[],
  gold: readonly Document[],
  names: readonly MetricName[],
): Record<string, Scores> {
  const labelled = withLayers(gold);
  const both = [...labelled, ...predicted];
  const entityTypes = entityTypesIn(both);
  const eventTypes = both.flatMap(mentionsOf).map(({ type }) => type);
  const only = (wanted: string, document: Document): Document => ({
    ...withMentions(document, ({ type }) => type === wanted),
    entities: document.entities.map((entity) => ({
      ...entity,
      mentions: entity.mentions.filter(({ type = entity.type }) => type === wanted),
    })),
  });
  const scoresFor = (types: string[], metrics: MetricName[]): [string, Scores][] =>
    [...new Set(types)].sort().map((type) => {
      const [found, wanted] = [predicted, labelled].map((all) => all.map((document) => only(type, document)));
      return [
        type,
        score(
          found,
          wanted,
          metrics.filter((name) => names.includes(name)),
        ),
      ];
    });
  const all = [...scoresFor(entityTypes, ["Entity-C"]), ...scoresFor(eventTypes, ["Tri-C", "Arg-C"])];
  return Object.fromEntries(all.filter(([, scores]) => Object.keys(scores).length > 0));
}
