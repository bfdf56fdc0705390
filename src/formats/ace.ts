// ACE05 as DyGIE++ writes it, a document a line, and as EEQA does, a sentence a line. Both have inclusive ends.
import { z } from "zod";
import type { Document } from "../document/document.js";
import { validate } from "../validation.js";
import { BARE_ARGUMENT, fromStandoff, type Region } from "./standoff.js";
import { offset, TokenText } from "./tokens.js";

const labelled = z.tuple([offset, offset, z.string()], z.unknown());
const eventShape = z.tuple([z.union([z.tuple([offset, z.string()], z.unknown()), labelled])], labelled);

const dygieShape = z.object({
  doc_key: z.string(),
  sentences: z.array(z.array(z.string())),
  ner: z.array(z.array(labelled)).default([]),
  events: z.array(z.array(eventShape)).default([]),
  clusters: z.array(z.array(z.tuple([offset, offset]))).default([]),
  relations: z.array(z.array(z.unknown())).default([]),
});
const eeqaShape = z.object({
  sentence: z.array(z.string()),
  s_start: offset,
  ner: z.array(labelled).default([]),
  event: z.array(eventShape),
  relation: z.array(z.unknown()).default([]),
});

type Note = (note: string) => void;

function fromAce(
  { doc_key: id, sentences, ner, events, clusters, relations }: z.infer<typeof dygieShape>,
  first: number,
  note?: Note,
): Document {
  const tokens = TokenText.joined(sentences.flat());
  const region = (start: number, end: number, type: string): Region => ({
    id: `${start}-${end}`,
    type,
    span: tokens.span(start - first, end - first + 1, `the span of ${type}`),
  });
  const regions = new Map(ner.flat().map(([start, end, type]) => [`${start}-${end}`, region(start, end, type)]));
  const marked = events.flat().map(([trigger, ...given], index) => {
    const [start, end, type] =
      typeof trigger[1] === "string" ? [trigger[0], trigger[0], trigger[1]] : (trigger as z.infer<typeof labelled>);
    const links = given.map(([from, to, role]) => {
      const target = `${from}-${to}`;
      if (!regions.has(target)) regions.set(target, { ...region(from, to, role), type: BARE_ARGUMENT });
      return { role, target };
    });
    return { ...region(start, end, type), id: `E${index}`, arguments: links };
  });
  if (relations.flat().length > 0) note?.(`${id}: left out ${relations.flat().length} relation(s)`);
  const same = clusters.map((cluster) => cluster.map((span) => span.join("-")));
  return { id, text: tokens.text, ...fromStandoff({ regions: [...regions.values()], events: marked, same }) };
}

export function fromDygie(value: unknown, note?: Note): Document {
  return fromAce(validate(dygieShape, value), 0, note);
}

export function fromEeqa(value: unknown, id: string, note?: Note): Document {
  const { sentence, s_start, ner, event, relation } = validate(eeqaShape, value);
  const record = {
    doc_key: id,
    sentences: [sentence],
    ner: [ner],
    events: [event],
    clusters: [],
    relations: [relation],
  };
  return fromAce(record, s_start, note);
}
