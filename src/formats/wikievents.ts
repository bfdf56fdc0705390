import { z } from "zod";
import { type Document, type Entity, eventsOf, type Layer } from "../document/document.js";
import { InputError, quote } from "../errors.js";
import { validate } from "../files.js";
import { TokenText } from "./tokens.js";

const offset = z.number().int();
const tokenSpan = z.object({ start: offset, end: offset });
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

/** The tokens' offsets do not index the record's `text`, so the text is rebuilt from the sentences. */
function rebuildText(sentences: z.infer<typeof recordShape>["sentences"]): TokenText {
  let sentenceStart = 0;
  const tokens = sentences.flatMap(([words, sentence]) => {
    let cursor = 0;
    const placed = words.map(([word]) => {
      const start = sentence.indexOf(word, cursor);
      if (start < 0) throw new InputError(`the token ${quote(word)} is not in its sentence. Mend the record.`);
      cursor = start + word.length;
      return { start: sentenceStart + start, end: sentenceStart + cursor };
    });
    sentenceStart += sentence.length + 2;
    return placed;
  });
  return new TokenText(sentences.map(([, sentence]) => sentence).join("\n\n"), tokens);
}

export function fromWikiEvents(value: unknown): Document {
  const record = validate(recordShape, value);
  const tokens = rebuildText(record.sentences);
  const entities = new Map(
    record.entity_mentions.map(({ id, entity_type: type, start, end }): [string, Entity] => {
      const name = tokens.span(start, end, `the entity ${id}`);
      return [id, { id, ...(type !== "UNK" && { type }), name, mentions: [name] }];
    }),
  );
  const mentions = record.event_mentions.map(({ event_type: type, trigger, arguments: given }) => ({
    type,
    trigger: tokens.span(trigger.start, trigger.end, `the trigger of ${type}`),
    arguments: given.map(({ entity_id: id, role }) => {
      const entity = entities.get(id);
      if (!entity) throw new InputError(`the argument ${quote(id)} is not in entity_mentions. Add it there.`);
      return { role, entity: id, ...entity.name };
    }),
  }));

  const annotated: Layer[] = [];
  if (entities.size > 0 && (record.reconstruction?.entities ?? "gold_complete") === "gold_complete") {
    annotated.push("entities");
  }
  // The documents without events were never labelled for them.
  if (mentions.length > 0) annotated.push("events", "arguments");
  return {
    id: record.doc_id,
    text: tokens.text,
    annotated,
    entities: [...entities.values()],
    events: eventsOf(mentions),
  };
}
