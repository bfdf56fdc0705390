// Annotation tools keep typed regions of text, and links between them. brat and Label Studio both convert through this.

import { maxBy } from "../collections.js";
import {
  bareSpan,
  type Circumstances,
  type Document,
  type EntityMention,
  type Event,
  type EventMention,
  MODALITIES,
  type Modality,
  type Span,
  spanKey,
  spanOf,
} from "../document/document.js";
import { entityFinder, entityOf, eventsOf } from "../document/merge.js";
import { InputError, quote } from "../errors.js";
import type { Offsets } from "./offsets.js";

/** Every region needs a type, so these stand for an entity that has none and an argument that is no entity. */
const UNTYPED_ENTITY = "Untyped-entity";
export const BARE_ARGUMENT = "Argument-span";
/** An event's time is this role to a region of this type. The type tells it from a role of the data's own called Time. */
const TIME = { role: "Time", type: "Time-span" };

export const asModality = (value: unknown): Modality | undefined => MODALITIES.find((known) => known === value);

export interface Region {
  id: string;
  type: string;
  span: Span;
  /** Whether it is its entity's most informative mention. */
  isName?: boolean;
}

export interface StandoffEvent extends Region, Circumstances, Pick<EventMention, "attributes"> {
  core?: boolean;
  /** Each target is the id of a region or of an event. */
  arguments: { role: string; target: string }[];
}

export interface Standoff {
  regions: Region[];
  events: StandoffEvent[];
  /** Groups of ids that corefer. Groups may overlap. */
  same: string[][];
}

const squeezed = (text: string): string => text.replace(/\s|\\[nr]/g, "");

/** The span of a tool's `pieces`, by the first way of counting under which they spell `stated`. */
export function locate(text: string, counts: readonly Offsets[], pieces: readonly number[][], stated?: string): Span {
  const readings = counts
    .map((offsets) => pieces.map(([start, end]) => spanOf(text, offsets.toOurs(start) ?? 0, offsets.toOurs(end) ?? 0)))
    .filter((parts, way) =>
      parts.every(({ start, end }, at) => start < end && counts[way].toOurs(pieces[at][0]) !== undefined),
    );
  const spelling = (parts: Span[]): string => parts.map((part) => part.text).join(" ");
  const parts =
    readings.find((reading) => spelling(reading) === stated) ??
    readings.find((reading) => !stated || squeezed(spelling(reading)) === squeezed(stated));
  if (!parts) {
    const found =
      readings.length > 0 ? `is ${quote(spelling(readings[0]))}, not ${quote(stated)}` : "is outside the text";
    throw new InputError(`the span ${pieces.join(";").replaceAll(",", "-")} ${found}. Mend its offsets.`);
  }
  const whole = spanOf(text, Math.min(...parts.map(({ start }) => start)), Math.max(...parts.map(({ end }) => end)));
  return parts.length > 1 ? { ...whole, fragments: parts.map(({ start, end }) => ({ start, end })) } : whole;
}

function clustersOf<T extends Region>(items: readonly T[], same: readonly string[][]): T[][] {
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => {
    let root = id;
    while (parents.has(root)) root = parents.get(root) as string;
    return root;
  };
  for (const [first, ...others] of same) {
    for (const other of others) if (rootOf(other) !== rootOf(first)) parents.set(rootOf(other), rootOf(first));
  }
  return [...Map.groupBy(items, ({ id }) => rootOf(id)).values()];
}

export function fromStandoff({ regions, events, same }: Standoff): Pick<Document, "entities" | "events"> {
  const entityIds = new Map<string, string>();
  const entities = clustersOf(
    regions.filter(({ type }) => type !== BARE_ARGUMENT && type !== TIME.type),
    same,
  ).map((members, index) => {
    for (const { id } of members) entityIds.set(id, `e${index + 1}`);
    const mentions = members.map(
      ({ span, type }): EntityMention => ({ ...span, ...(type !== UNTYPED_ENTITY && { type }) }),
    );
    const name = members.find(({ isName }) => isName) ?? maxBy(members, ({ span }) => span.text.length);
    return entityOf(`e${index + 1}`, mentions, name.span);
  });

  const clusters = clustersOf(events, same);
  const eventIds = new Map(clusters.flatMap((members, index) => members.map(({ id }) => [id, `v${index + 1}`])));
  const spans = new Map([...regions, ...events].map(({ id, span }) => [id, span]));
  const times = new Map(regions.filter(({ type }) => type === TIME.type).map(({ id, span }) => [id, span]));
  const mentionOf = ({ id, type, span: trigger, modality, attributes, ...marked }: StandoffEvent): EventMention => {
    const timeLink = marked.arguments.find(({ role, target }) => role === TIME.role && times.has(target));
    const time = timeLink ? times.get(timeLink.target) : marked.time;
    const links = marked.arguments.filter((link) => link !== timeLink);
    return {
      type,
      trigger,
      ...(modality && { modality }),
      ...(time && { time }),
      ...(attributes && { attributes }),
      arguments: links.map(({ role, target }) => {
        const span = spans.get(target);
        if (!span)
          throw new InputError(`the ${role} of ${id} is ${quote(target)}, which is not defined. Add or unlink it.`);
        const [entity, event] = [entityIds.get(target), eventIds.get(target)];
        return { role, ...(entity && { entity }), ...(event && { event }), ...span };
      }),
    };
  };
  const marksCore = events.some(({ core }) => core);
  const linked = clusters.map((members) => ({
    ...(marksCore && { core: members.some(({ core }) => core) }),
    mentions: members.map(mentionOf),
  }));
  return { entities, events: eventsOf(linked, entities) };
}

/** Tools mark only mentions, so these take over what is said only of their event. Its time goes to the first. */
export function circumstancesOf(mention: EventMention, event: Event): Circumstances {
  const takesTime = mention === event.mentions[0] && !event.mentions.some(({ time }) => time);
  const time = takesTime ? event.time : mention.time;
  return { modality: mention.modality ?? event.modality, time: time && bareSpan(time) };
}

export function toStandoff(document: Document): Standoff {
  const standoff: Standoff = { regions: [], events: [], same: [] };
  const ids = new Map<string, string>();
  const addRegion = (owner: string, type: string, span: Span, isName?: boolean): string => {
    const id = `T${standoff.regions.length + 1}`;
    standoff.regions.push({ id, type, span: bareSpan(span), isName });
    ids.set(`${owner} ${spanKey(span)}`, id);
    return id;
  };
  for (const { id, type, name, mentions } of document.entities) {
    const isName = (span: Span): boolean => mentions.length > 1 && spanKey(span) === spanKey(name);
    standoff.same.push(
      mentions.map((span) => addRegion(`entity ${id}`, span.type ?? type ?? UNTYPED_ENTITY, span, isName(span))),
    );
  }

  const mentions = document.events.flatMap((event) => event.mentions.map((mention) => ({ event, mention })));
  const numbered = mentions.map((item, index) => ({ ...item, id: `E${index + 1}` }));
  for (const { event, mention, id } of numbered) ids.set(`event ${event.id} ${spanKey(mention.trigger)}`, id);
  for (const members of Map.groupBy(numbered, ({ event }) => event).values())
    standoff.same.push(members.map(({ id }) => id));

  const findEntity = entityFinder(document.entities);
  standoff.events = numbered.map(({ id, event, mention }) => ({
    ...{ id, type: mention.type, span: bareSpan(mention.trigger), core: event.core, attributes: mention.attributes },
    ...circumstancesOf(mention, event),
    arguments: mention.arguments.map((argument) => {
      const owner = argument.event ? `event ${argument.event}` : `entity ${findEntity(argument)?.id}`;
      const known = ids.get(`${owner} ${spanKey(argument)}`) ?? ids.get(`bare ${spanKey(argument)}`);
      return { role: argument.role, target: known ?? addRegion("bare", BARE_ARGUMENT, argument) };
    }),
  }));
  return { ...standoff, same: standoff.same.filter(({ length }) => length > 1) };
}

/** For tools that can tie words to an event only as a role. */
export function withTimesAsRoles({ regions, events, same }: Standoff): Standoff {
  const times = new Map<string, Region>();
  const linked = events.map(({ time, ...event }) => {
    if (!time) return event;
    const key = JSON.stringify(time);
    const region = times.get(key) ?? { id: `T${regions.length + times.size + 1}`, type: TIME.type, span: time };
    times.set(key, region);
    return { ...event, arguments: [...event.arguments, { role: TIME.role, target: region.id }] };
  });
  return { regions: [...regions, ...times.values()], events: linked, same };
}
