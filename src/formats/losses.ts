import { sumBy } from "../collections.js";
import {
  type Argument,
  type Circumstances,
  type Document,
  type Event,
  mentionsOf,
  type Span,
  spanKey,
} from "../document/document.js";
import { entityFinder, mergeCircumstances } from "../document/merge.js";
import { circumstancesOf } from "./standoff.js";

const isLinked = ({ mentions }: { mentions: unknown[] }): boolean => mentions.length > 1;

/** What each mention says of one circumstance, and what the event says where that does not follow from them. */
function circumstanceFacts(event: Event, factOf: (circumstances: Circumstances) => string | undefined): unknown[] {
  const mentions = event.mentions.map((mention) => ({ ...mention, ...circumstancesOf(mention, event) }));
  const own = factOf(event);
  return [
    ...mentions.filter(factOf).map((mention) => [spanKey(mention.trigger), factOf(mention)]),
    ...(own && own !== factOf(mergeCircumstances(mentions)) ? [own] : []),
  ];
}

/** Everything that a document says, by kind, in a form that does not depend on ids or order. */
function factsOf(document: Document): Record<string, unknown[]> {
  const { entities, events } = document;
  const mentions = mentionsOf(document);
  const given = mentions.flatMap((mention) => mention.arguments.map((argument) => ({ mention, argument })));
  const spans: Span[] = [...entities.flatMap((entity) => entity.mentions), ...mentions.map(({ trigger }) => trigger)];
  const times = mentions.flatMap(({ time }) => time ?? []);
  const keys = (all: readonly Span[]): string[] => all.map(spanKey).sort();
  const findEntity = entityFinder(entities);
  return {
    ids: [document.id],
    texts: [document.text],
    "meta fields": Object.entries(document.meta ?? {}),
    "lists of annotated layers": document.annotated ? [document.annotated] : [],
    "entity mentions": entities.flatMap((entity) =>
      entity.mentions.map((span) => [spanKey(span), span.type ?? entity.type]),
    ),
    "entity clusters": entities.filter(isLinked).map((entity) => [keys(entity.mentions), spanKey(entity.name)]),
    triggers: mentions.map(({ type, trigger }) => [type, spanKey(trigger)]),
    arguments: given.map(({ mention, argument }) => [spanKey(mention.trigger), argument.role, spanKey(argument)]),
    "arguments that an event has and its mentions lack": events.flatMap((event) => {
      const keyOf = (argument: Argument): string =>
        `${argument.role} ${spanKey(findEntity(argument)?.name ?? argument)}`;
      const stated = new Set(event.mentions.flatMap((mention) => mention.arguments.map(keyOf)));
      return event.mentions.length > 0 ? event.arguments.map(keyOf).filter((key) => !stated.has(key)) : [];
    }),
    "links from arguments to entities": given.flatMap(({ argument }) =>
      findEntity(argument) ? spanKey(argument) : [],
    ),
    "links from arguments to events": given.flatMap(({ argument }) => (argument.event ? spanKey(argument) : [])),
    "event clusters": events.filter(isLinked).map((event) => keys(event.mentions.map(({ trigger }) => trigger))),
    "events without triggers": events.flatMap((event) => (event.mentions.length === 0 ? event.type : [])),
    "core flags": events.flatMap((event) => (event.core ? event.type : [])),
    modalities: events.flatMap((event) => circumstanceFacts(event, ({ modality }) => modality)),
    times: events.flatMap((event) => circumstanceFacts(event, ({ time }) => time && spanKey(time))),
    phrases: given.flatMap(({ argument: { phrase } }) => (phrase ? spanKey(phrase) : [])),
    attributes: mentions.flatMap(({ trigger, attributes = {} }) =>
      Object.entries(attributes).map((entry) => [spanKey(trigger), entry]),
    ),
    "gaps in spans": [...spans, ...times, ...given.map(({ argument }) => argument)].flatMap(({ fragments }) =>
      fragments ? [fragments] : [],
    ),
    scores: [...mentions, ...given.map(({ argument }) => argument)].flatMap(({ score }) => score ?? []),
    "salience scores": events.flatMap(({ salience }) => salience ?? []),
  };
}

/** What the documents say that their `copies`, read back from another format, do not: "12 scores" and the like. */
export function lossesBetween(documents: readonly Document[], copies: readonly Document[]): string[] {
  const lost = documents.flatMap((document, index) => {
    const kept = factsOf(copies[index]);
    return Object.entries(factsOf(document)).map(([kind, facts]) => {
      const [before, after] = [facts, kept[kind]].map((all) => Map.groupBy(all, (fact) => JSON.stringify(fact)));
      return {
        kind,
        count: sumBy(before, ([fact, { length }]) => Math.max(0, length - (after.get(fact)?.length ?? 0))),
      };
    });
  });
  return [...Map.groupBy(lost, ({ kind }) => kind)]
    .map(([kind, counts]) => ({ kind, count: sumBy(counts, ({ count }) => count) }))
    .flatMap(({ kind, count }) => (count > 0 ? `${kind} (${count})` : []));
}
