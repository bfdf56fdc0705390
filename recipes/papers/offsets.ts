import { mentionsOf } from "../../src/document/document.js";
import { jsonLine } from "../../src/formats/source.js";
import type { Document } from "../../src/index.js";

/** The arguments of given triggers as JSONL, with none of the data set's words. `evaluate --predictions` reads it. */
export function offsetsOnly(documents: readonly Document[]): string {
  const eventsOf = (document: Document): object[] =>
    mentionsOf(document).map(({ type, trigger, arguments: found }) => ({
      type,
      mentions: [
        {
          trigger: { start: trigger.start, end: trigger.end },
          arguments: found.map(({ role, start, end }) => ({ role, start, end })),
        },
      ],
    }));
  return documents
    .map((document) => jsonLine({ id: document.id, annotated: ["arguments"], events: eventsOf(document) }))
    .join("");
}
