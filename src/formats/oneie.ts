// OneIE's and TextEE's windows: WikiEvents' mentions, over one list of tokens.
import { z } from "zod";
import { type Document, MODALITIES } from "../document/document.js";
import { validate } from "../validation.js";
import { BARE_ARGUMENT, fromStandoff, type Region } from "./standoff.js";
import { TokenText, tokenSpan } from "./tokens.js";

const id = z.union([z.string(), z.number()]).transform(String);
const recordShape = z.object({
  doc_id: id.optional(),
  wnd_id: id.optional(),
  sent_id: id.optional(),
  text: z.string().optional(),
  sentence: z.string().optional(),
  tokens: z.array(z.string()),
  entity_mentions: z.array(tokenSpan.extend({ id, entity_type: z.string().default(BARE_ARGUMENT) })).default([]),
  event_mentions: z.array(
    z.object({
      id: id.optional(),
      event_type: z.string(),
      trigger: tokenSpan,
      // We write these two. Other files may use their names for something else.
      modality: z.enum(MODALITIES).optional().catch(undefined),
      time: tokenSpan.optional().catch(undefined),
      arguments: z.array(tokenSpan.partial().extend({ entity_id: id.default(""), role: z.string() })).default([]),
    }),
  ),
  relation_mentions: z.array(z.unknown()).default([]),
});

export function fromOneIe(value: unknown, fallbackId: string, note?: (note: string) => void): Document {
  const record = validate(recordShape, value);
  const documentId = record.wnd_id ?? record.sent_id ?? record.doc_id ?? fallbackId;
  const tokens =
    TokenText.aligned(record.text ?? record.sentence ?? "", record.tokens) ?? TokenText.joined(record.tokens);
  const regions = record.entity_mentions.map(
    ({ id, entity_type: type, start, end }): Region => ({
      id,
      type,
      span: tokens.span(start, end, `the entity ${id}`),
    }),
  );
  const known = new Set([...regions, ...record.event_mentions].map(({ id }) => id));
  const events = record.event_mentions.map(
    ({ id, event_type: type, trigger, modality, time, arguments: given }, index) => ({
      id: id ?? `event ${index}`,
      type,
      span: tokens.span(trigger.start, trigger.end, `the trigger of ${type}`),
      modality,
      time: time && tokens.span(time.start, time.end, `the time of ${type}`),
      arguments: given.map(({ entity_id: target, role, start, end }) => {
        if (known.has(target) || start === undefined || end === undefined) return { role, target };
        const bare = {
          id: `argument ${regions.length}`,
          type: BARE_ARGUMENT,
          span: tokens.span(start, end, `the ${role}`),
        };
        regions.push(bare);
        return { role, target: bare.id };
      }),
    }),
  );
  if (record.relation_mentions.length > 0)
    note?.(`${documentId}: left out ${record.relation_mentions.length} relation(s)`);
  return { id: documentId, text: tokens.text, ...fromStandoff({ regions, events, same: [] }) };
}
