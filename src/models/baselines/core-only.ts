// Seq and QA as the second paper uses them (5.1): they learn only the core events, and their informative arguments.
import { maxBy } from "../../collections.js";
import type { Event, EventMention } from "../../document/document.js";
import type { TypedRange } from "../extractive/bio.js";
import type { Example } from "../objective.js";

function ofCoreEvents(examples: readonly Example[], mentionsOf: (event: Event) => EventMention[]): Example[] {
  return examples
    .filter(({ document }) => document.annotated?.includes("core"))
    .map(({ document, passage }) => {
      const core = document.events.filter((event) => event.core && event.mentions.length > 0);
      const events = core.map((event) => ({ ...event, mentions: mentionsOf(event) }));
      return { document: { ...document, annotated: ["events", "arguments"], entities: [], events }, passage };
    });
}

/** For the tagger: every trigger of a core event, and no other. */
export const withCoreTriggers = (examples: readonly Example[]): Example[] =>
  ofCoreEvents(examples, ({ type, mentions }) => mentions.map((mention) => ({ ...mention, type })));

/** For the arguments: each core event's first trigger, with all of the event's arguments at their names. */
export const withInformativeArguments = (examples: readonly Example[]): Example[] =>
  ofCoreEvents(examples, (event) => {
    const { trigger } = maxBy(event.mentions, (mention) => -mention.trigger.start);
    return [{ type: event.type, trigger, arguments: event.arguments }];
  });

/** With no coreference to go by, core triggers of one type count as one event, which its first stands for. */
export function firstOfEachType<T extends TypedRange>(triggers: readonly T[]): T[] {
  return [...Map.groupBy(triggers, ({ type }) => type).values()].map(([first]) => first);
}
