import { z } from "zod";
import type { Document } from "../document/document.js";
import { eventsOf, unlinked } from "../document/merge.js";
import { validate } from "../validation.js";
import { offset, TokenText } from "./tokens.js";

const inclusiveSpan = z.tuple([offset, offset]);
const recordShape = z.object({
  doc_key: z.string(),
  sentences: z.array(z.array(z.string())),
  evt_triggers: z.array(z.tuple([offset, offset, z.array(z.tuple([z.string(), z.number()])).min(1)])),
  gold_evt_links: z.array(z.tuple([inclusiveSpan, inclusiveSpan, z.string()])),
});

export function fromRams(value: unknown): Document {
  const record = validate(recordShape, value);
  const tokens = TokenText.joined(record.sentences.flat());
  const mentions = record.evt_triggers.map(([first, last, [[type]]]) => ({
    type,
    trigger: tokens.span(first, last + 1, `the trigger of ${type}`),
    arguments: record.gold_evt_links
      .filter(([trigger]) => trigger[0] === first && trigger[1] === last)
      .map(([, [start, end], label]) => ({
        role: label.replace(/^evt\d+arg\d+/, ""),
        // Systems write their predictions in this form too. An empty one is kept, to be counted as wrong.
        ...(end + 1 === start ? { start: 0, end: 0, text: "" } : tokens.span(start, end + 1, `the argument ${label}`)),
      })),
  }));
  // A record labels one of its text's events, so "events" is not labelled in full.
  return {
    id: record.doc_key,
    text: tokens.text,
    annotated: ["arguments"],
    entities: [],
    events: eventsOf(unlinked(mentions)),
  };
}
