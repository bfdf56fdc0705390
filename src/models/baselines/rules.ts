import { maxBy } from "../../collections.js";
import { type Document, type Event, mentionsOf } from "../../document/document.js";
import { eventsOf } from "../../document/merge.js";

function markCore(measure: (event: Event) => number): (document: Document) => Document {
  return (document) => {
    const { events } = document;
    const chosen =
      events.length > 0 &&
      maxBy(
        events.toSorted((a, b) => firstOffset(a) - firstOffset(b)),
        measure,
      );
    return { ...document, events: events.map((event) => ({ ...event, core: event === chosen })) };
  };
}

const firstOffset = ({ mentions }: Event): number => Math.min(...mentions.map(({ trigger }) => trigger.start));

/** Rules that a learned model has to beat. Each redoes one layer of a document. */
export const BASELINES = {
  "equal types": {
    metric: "Event links",
    apply: (document: Document): Document => {
      const groups = Map.groupBy(mentionsOf(document), ({ type }) => type);
      const clusters = [...groups.values()].map((mentions) => ({ mentions }));
      return { ...document, events: eventsOf(clusters, document.entities) };
    },
  },
  "first event": { metric: "Core", apply: markCore((event) => -firstOffset(event)) },
  "largest cluster": { metric: "Core", apply: markCore(({ mentions }) => mentions.length) },
} as const;
