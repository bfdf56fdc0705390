import { z } from "zod";
import { InputError, quote } from "../errors.js";
import { checkLength } from "../limits.js";
import { validate } from "../validation.js";
import {
  type Argument,
  type Circumstances,
  type Document,
  type Entity,
  type Event,
  LAYERS,
  MODALITIES,
  type Span,
  spanOf,
} from "./document.js";
import { entityFinder, mergeArguments, mergeCircumstances } from "./merge.js";

const name = z.string().min(1);
const id = z.union([z.string(), z.number()]).transform(String);
const offsets = z.object({ start: z.number().int(), end: z.number().int() });
const spanShape = offsets.extend({ text: z.string().optional(), fragments: z.array(offsets).min(1).optional() });
const argumentShape = spanShape.extend({
  role: name,
  entity: id.optional(),
  event: id.optional(),
  phrase: spanShape.optional(),
  score: z.number().optional(),
});
const entityShape = z.object({
  id: id.optional(),
  type: name.optional(),
  name: spanShape.optional(),
  mentions: z.array(spanShape.extend({ type: name.optional() })).min(1),
});
const circumstancesShape = z.object({ modality: z.enum(MODALITIES).optional(), time: spanShape.optional() });
const mentionShape = circumstancesShape.extend({
  type: name.optional(),
  trigger: spanShape,
  attributes: z.record(z.string(), z.union([z.string(), z.literal(true)])).optional(),
  score: z.number().optional(),
  arguments: z.array(argumentShape).default([]),
});
const eventShape = circumstancesShape.extend({
  id: id.optional(),
  type: name,
  core: z.boolean().optional(),
  salience: z.number().optional(),
  arguments: z.array(argumentShape).optional(),
  mentions: z.array(mentionShape, "List the event's mentions, or give [] if it has no trigger"),
});
export const documentShape = z.looseObject({
  id: id.optional(),
  text: z.string('Each document needs its text, as a string in the field "text"'),
  annotated: z.array(z.enum(LAYERS)).optional(),
  meta: z.record(z.string(), z.unknown()).optional(),
  entities: z.array(entityShape).default([]),
  events: z.array(eventShape).default([]),
});

/** A document as a user may write it: only `text` is required. */
export type DocumentInput = z.input<typeof documentShape> | Document;

function checkSpan(
  text: string,
  { start, end, text: stated, fragments }: z.infer<typeof spanShape>,
  field: string,
): Span {
  if (start < 0 || end > text.length || start >= end) {
    throw new InputError(
      `${field} runs from ${start} to ${end}, and the text has ${text.length} characters. ` +
        "Give offsets inside the text, with start before end.",
    );
  }
  const span = spanOf(text, start, end);
  if (stated !== undefined && stated !== span.text) {
    throw new InputError(
      `${field} says ${quote(stated)}, but the text from ${start} to ${end} is ${quote(span.text)}. ` +
        "Count offsets in UTF-16 units, with the end exclusive.",
    );
  }
  if (span.text.trim() === "") throw new InputError(`${field}, from ${start} to ${end}, is blank. Give it a word.`);
  if (fragments?.some((piece) => piece.start < start || piece.end > end || piece.start >= piece.end)) {
    throw new InputError(`${field} has the fragments ${quote(fragments)}. Keep each between ${start} and ${end}.`);
  }
  return fragments ? { ...span, fragments } : span;
}

function checkPhrase(text: string, phrase: z.infer<typeof spanShape>, argument: Span, field: string): Span {
  const span = checkSpan(text, phrase, field);
  if (span.start > argument.start || span.end < argument.end) {
    throw new InputError(`${field} is ${quote(span.text)}, which does not hold ${quote(argument.text)}. Widen it.`);
  }
  return span;
}

function checkIds(field: string, items: readonly { id: string }[]): void {
  for (const [id, { length }] of Map.groupBy(items, ({ id }) => id)) {
    if (length > 1) throw new InputError(`${length} ${field} have the id ${quote(id)}. Give each an id of its own.`);
  }
}

/** Checks a document that came from outside, and fills in what it may leave out. Unknown fields go to `meta`. */
export function parseDocument(value: unknown, fallbackId: string): Document {
  const { id = fallbackId, text, annotated, meta, entities, events, ...others } = validate(documentShape, value);
  checkLength(text);

  const checkedEntities = entities.map((entity, index): Entity => {
    const field = `entities[${index}]`;
    const mentions = entity.mentions.map((span, place) => ({
      ...span,
      ...checkSpan(text, span, `${field}.mentions[${place}]`),
    }));
    const name = checkSpan(text, entity.name ?? mentions[0], `${field}.name`);
    return { ...entity, id: entity.id ?? `e${index + 1}`, name, mentions };
  });
  checkIds("entities", checkedEntities);
  const find = entityFinder(checkedEntities);
  const checkArguments = (given: z.infer<typeof argumentShape>[], owner: string): Argument[] =>
    given.map(({ phrase, ...stated }, index) => {
      const field = `${owner}.arguments[${index}]`;
      const argument: Argument = { ...stated, ...checkSpan(text, stated, field) };
      if (phrase) argument.phrase = checkPhrase(text, phrase, argument, `${field}.phrase`);
      const entity = find(argument);
      if (!entity && argument.entity !== undefined) {
        throw new InputError(
          `${field}.entity is ${quote(argument.entity)}, which is no entity's id. Add or unlink it.`,
        );
      }
      return entity ? { ...argument, entity: entity.id } : argument;
    });
  const checkTime = (time: z.infer<typeof spanShape> | undefined, owner: string): Circumstances =>
    time ? { time: checkSpan(text, time, `${owner}.time`) } : {};
  const checkedEvents = events.map(({ time, ...event }, index): Event => {
    const modality = event.modality ?? mergeCircumstances(event.mentions as Circumstances[]).modality;
    const mentions = event.mentions.map(({ time: own, ...mention }, place) => {
      const field = `events[${index}].mentions[${place}]`;
      return {
        ...(modality && { modality }),
        ...mention,
        ...checkTime(own, field),
        type: mention.type ?? event.type,
        trigger: checkSpan(text, mention.trigger, `${field}.trigger`),
        arguments: checkArguments(mention.arguments, field),
      };
    });
    const merged = event.arguments
      ? checkArguments(event.arguments, `events[${index}]`)
      : mergeArguments(mentions, find);
    const circumstances = { ...mergeCircumstances(mentions), ...checkTime(time, `events[${index}]`) };
    return { ...circumstances, ...event, id: event.id ?? `v${index + 1}`, arguments: merged, mentions };
  });
  checkIds("events", checkedEvents);

  const allMeta = { ...others, ...meta };
  return {
    id,
    text,
    ...(annotated && { annotated }),
    ...(Object.keys(allMeta).length > 0 && { meta: allMeta }),
    entities: checkedEntities,
    events: checkedEvents,
  };
}
