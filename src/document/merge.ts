import { commonest, maxBy } from "../collections.js";
import {
  type Argument,
  bareSpan,
  type Circumstances,
  type Entity,
  type EntityMention,
  type Event,
  type EventMention,
  type Span,
  spanKey,
} from "./document.js";

/** An entity of its mentions' commonest type. A mention keeps a type of its own only where that differs. */
export function entityOf(id: string, typed: readonly EntityMention[], name: Span): Entity {
  const types = typed.flatMap(({ type }) => type ?? []);
  const type = types.length > 0 ? commonest(types) : undefined;
  const mentions = typed.map((mention) => {
    const { type: own = type, ...span } = mention;
    return own === type ? span : mention;
  });
  return { id, ...(type && { type }), name: bareSpan(name), mentions };
}

/** Finds the entity that an argument stands for: by its id, or else by its span. */
export function entityFinder(entities: readonly Entity[]): (argument: Argument) => Entity | undefined {
  const byId = new Map(entities.map((entity) => [entity.id, entity]));
  const bySpan = new Map(entities.flatMap((entity) => entity.mentions.map((span) => [spanKey(span), entity])));
  return (argument) => {
    if (argument.entity !== undefined) return byId.get(argument.entity);
    return argument.event === undefined ? bySpan.get(spanKey(argument)) : undefined;
  };
}

/** The arguments of all of an event's mentions: one for each role and entity, at the entity's name. */
export function mergeArguments(mentions: readonly EventMention[], find: ReturnType<typeof entityFinder>): Argument[] {
  const named = mentions.flatMap((mention) =>
    mention.arguments.map((argument): Argument => {
      const entity = find(argument);
      if (!entity) return argument;
      const { phrase, ...bare } = argument;
      const isName = spanKey(argument) === spanKey(entity.name);
      return { ...(isName ? argument : bare), entity: entity.id, ...entity.name };
    }),
  );
  const groups = Map.groupBy(named, ({ role, entity, event, text }) =>
    JSON.stringify([role, entity, event, text.toLowerCase()]),
  );
  return [...groups.values()].map((group) => {
    const phrase = group.find((argument) => argument.phrase && argument.entity)?.phrase;
    return { ...maxBy(group, ({ score = 0 }) => score), ...(phrase && { phrase }) };
  });
}

/** The mentions' commonest modality, and the first time that they give. */
export function mergeCircumstances(mentions: readonly Circumstances[]): Circumstances {
  const modalities = mentions.flatMap(({ modality }) => modality ?? []);
  const time = mentions.find((mention) => mention.time)?.time;
  return { ...(modalities.length > 0 && { modality: commonest(modalities) }), ...(time && { time }) };
}

export interface MentionCluster extends Pick<Event, "core" | "salience"> {
  mentions: EventMention[];
}

/** One event for each cluster of mentions, with their commonest type. */
export function eventsOf(clusters: readonly MentionCluster[], entities: readonly Entity[] = []): Event[] {
  const find = entityFinder(entities);
  return clusters.map(({ mentions, ...standing }, index) => ({
    id: `v${index + 1}`,
    type: commonest(mentions.map(({ type }) => type)),
    ...standing,
    ...mergeCircumstances(mentions),
    arguments: mergeArguments(mentions, find),
    mentions,
  }));
}

/** For data that does not say which mentions belong together. */
export function unlinked(mentions: readonly EventMention[]): MentionCluster[] {
  return mentions.map((mention) => ({ mentions: [mention] }));
}
