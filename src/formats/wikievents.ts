import { z } from "zod";
import type { Document, Entity, EntityMention, EventMention, Layer } from "../document/document.js";
import { entityOf, eventsOf, type MentionCluster, unlinked } from "../document/merge.js";
import { InputError, quote } from "../errors.js";
import { validate } from "../validation.js";
import { offset, TokenText, tokenSpan } from "./tokens.js";

const recordShape = z.object({
  doc_id: z.string(),
  sentences: z.array(z.tuple([z.array(z.tuple([z.string(), offset, offset])), z.string()])),
  entity_mentions: z.array(tokenSpan.extend({ id: z.string(), entity_type: z.string() })),
  event_mentions: z.array(
    z.object({
      event_type: z.string(),
      trigger: tokenSpan,
      arguments: z.array(z.object({ entity_id: z.string(), role: z.string() })),
    }),
  ),
  reconstruction: z.object({ entities: z.string() }).optional(),
});
type WikiRecord = z.infer<typeof recordShape>;

export const corefShape = z.object({
  doc_key: z.string(),
  clusters: z.array(z.array(z.string()).min(1)),
  informative_mentions: z.array(z.string().nullable()),
});
export const eventLinksShape = z.object({
  doc_id: z.string(),
  events: z.array(z.object({ core: z.boolean(), mentions: z.array(z.tuple([offset, offset, z.string()])).min(1) })),
});

/** The labels that WikiEvents keeps in other files, by document id. */
export interface SideLabels {
  coref?: ReadonlyMap<string, z.infer<typeof corefShape>>;
  eventLinks?: ReadonlyMap<string, z.infer<typeof eventLinksShape>>;
}

/** The tokens' offsets do not index the record's `text`, so the text is rebuilt from the sentences. */
function rebuildText(sentences: WikiRecord["sentences"]): TokenText {
  const text = sentences.map(([, sentence]) => sentence).join("\n\n");
  const words = sentences.flatMap(([tokens]) => tokens.map(([word]) => word));
  return TokenText.aligned(text, words) ?? TokenText.joined(words);
}

/** Each entity mention by its id, with the entity that it belongs to. */
function readEntities(
  record: WikiRecord,
  tokens: TokenText,
  coref?: z.infer<typeof corefShape>,
): Map<string, { mention: EntityMention; entity: Entity }> {
  const found = new Map(
    record.entity_mentions.map(({ id, entity_type: type, start, end }) => {
      const mention = { ...tokens.span(start, end, `the entity ${id}`), ...(type !== "UNK" && { type }) };
      return [id, { mention, entity: entityOf(id, [mention], mention) }];
    }),
  );
  const squeezed = (text?: string | null): string | undefined => text?.replace(/\s/g, "");
  for (const [index, ids] of coref?.clusters.entries() ?? []) {
    const members = ids.map((id) => {
      const member = found.get(id);
      if (!member) throw new InputError(`the coref file names ${quote(id)}, which is not in entity_mentions.`);
      return member;
    });
    const mentions = members.map(({ mention }) => mention).sort((a, b) => a.start - b.start);
    const name = mentions.find(({ text }) => squeezed(text) === squeezed(coref?.informative_mentions[index]));
    const entity = entityOf(ids[0], mentions, name ?? mentions[0]);
    for (const member of members) member.entity = entity;
  }
  return found;
}

function linkEvents(
  record: WikiRecord,
  mentions: EventMention[],
  links: z.infer<typeof eventLinksShape>,
): MentionCluster[] {
  const keys = record.event_mentions.map(({ trigger, event_type }) => String([trigger.start, trigger.end, event_type]));
  const left = new Set(mentions.keys());
  const clusters = links.events.map(({ core, mentions: linked }) => ({
    core,
    mentions: linked.map((key) => {
      const index = [...left].find((candidate) => keys[candidate] === String(key));
      if (index === undefined)
        throw new InputError(`the event-links file names ${quote(key)}, which is no trigger here.`);
      left.delete(index);
      return mentions[index];
    }),
  }));
  return [...clusters, ...unlinked([...left].map((index) => mentions[index]))];
}

export function fromWikiEvents(value: unknown, side: SideLabels): Document {
  const record = validate(recordShape, value);
  const [coref, links] = [side.coref?.get(record.doc_id), side.eventLinks?.get(record.doc_id)];
  const tokens = rebuildText(record.sentences);
  const marked = readEntities(record, tokens, coref);
  const entities = [...new Set([...marked.values()].map(({ entity }) => entity))];
  const mentions = record.event_mentions.map(({ event_type: type, trigger, arguments: given }) => ({
    type,
    trigger: tokens.span(trigger.start, trigger.end, `the trigger of ${type}`),
    arguments: given.map(({ entity_id: id, role }) => {
      const member = marked.get(id);
      if (!member) throw new InputError(`the argument ${quote(id)} is not in entity_mentions. Add it there.`);
      const { type: _, ...span } = member.mention;
      return { role, entity: member.entity.id, ...span };
    }),
  }));

  const annotated: Layer[] = [];
  if (entities.length > 0 && (record.reconstruction?.entities ?? "gold_complete") === "gold_complete") {
    annotated.push("entities");
  }
  // The documents without events were never labelled for them.
  if (mentions.length > 0) annotated.push("events", "arguments");
  if (coref && entities.length > 0) annotated.push("entity-coreference");
  if (links && mentions.length > 0) annotated.push("event-coreference", "core");
  return {
    id: record.doc_id,
    text: tokens.text,
    annotated,
    ...(links && { meta: { modelLabelled: ["event-coreference", "core"] } }),
    entities,
    events: eventsOf(links ? linkEvents(record, mentions, links) : unlinked(mentions), entities),
  };
}
