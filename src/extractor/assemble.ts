import { maxBy } from "../collections.js";
import type { Argument, Document, Event, EventMention } from "../document/document.js";
import { entityOf, eventsOf, type MentionCluster } from "../document/merge.js";
import { eventTypeOf, type Schema } from "../document/schema.js";
import { indicesOf, type Range } from "../document/words.js";
import { type Calibration, roundScore, scaled } from "../models/calibration.js";
import { mostInformative } from "../models/extractive/mentions.js";
import { phraseOf } from "../models/extractive/traits.js";
import type { ModelConfig } from "../models/model.js";
import type { Passage } from "../models/passage.js";
import type { Analysis, FoundTrigger } from "./analysis.js";

/** An event's mentions may be of sibling types. It takes the one that has most of their roles, and only those roles. */
function withinSchema(event: Event, schema: Schema): Event {
  const held = (type: string): Argument[] =>
    event.arguments.filter(({ role }) => eventTypeOf(schema, type).roles.includes(role));
  const type = maxBy(
    [...new Set([event.type, ...event.mentions.map((mention) => mention.type)])],
    (name) => held(name).length,
  );
  return { ...event, type, arguments: held(type) };
}

/** Turns word indices into spans, and clusters into entities and events: core first, then by salience. */
export function assemble(
  analysis: Analysis,
  passage: Passage,
  { schema, tagger, links, calibration }: ModelConfig,
  minScore: number,
): Pick<Document, "entities" | "events"> {
  const chance = (kind: keyof Calibration, score: number): number => roundScore(scaled(score, calibration?.[kind]));
  const isLikely = ({ score = 1 }: { score?: number }): boolean => score >= minScore;
  const phraseAt = (head: Range): Pick<Argument, "phrase"> => {
    const phrase = phraseOf(analysis.traits ?? {}, passage, head);
    return phrase ? { phrase: passage.spanOf(phrase) } : {};
  };

  const phraseWords = (head: Range): number => indicesOf(phraseOf(analysis.traits ?? {}, passage, head) ?? head).length;

  const entityAt = new Array<string | undefined>(passage.words.length);
  const entities = analysis.entities.map((members, index) => {
    const id = `e${index + 1}`;
    for (const { start, end } of members) entityAt.fill(id, start, end);
    const mentions = members.map((member) => ({ ...passage.spanOf(member), type: schema.entityTypes[member.type] }));
    return entityOf(id, mentions, passage.spanOf(mostInformative(members, phraseWords)));
  });

  const mentionOf = ({ modality, time, ...found }: FoundTrigger): EventMention => ({
    type: schema.eventTypes[found.type].name,
    trigger: found.given?.trigger ?? passage.spanOf(found),
    ...(found.score !== undefined && { score: chance("triggers", found.score) }),
    ...(modality && { modality }),
    ...(time && { time: passage.spanOf(time) }),
    arguments: found.arguments
      .map(({ role, score, ...range }) => {
        const entity = entityAt[range.end - 1];
        return {
          role,
          ...(entity && { entity }),
          ...passage.spanOf(range),
          ...phraseAt(range),
          score: chance("arguments", score),
        };
      })
      .filter(isLikely),
  });
  const clusters = analysis.events
    .toSorted((a, b) => (b.salience ?? 0) - (a.salience ?? 0))
    .map(
      ({ triggers, salience }, rank): MentionCluster => ({
        ...(tagger?.coreOnly && { core: true }),
        ...(links &&
          salience !== undefined && {
            core: salience >= (rank === 0 ? links.leadThreshold : (links.coreThreshold ?? 1)),
            salience: chance("salience", salience),
          }),
        mentions: triggers.map(mentionOf).filter(isLikely),
      }),
    )
    .filter(({ mentions }) => mentions.length > 0);
  const events = eventsOf(clusters, entities).map((event) => {
    // A merged argument stands at its entity's name, which has a phrase of its own.
    const merged = event.arguments.map((argument) => ({ ...argument, ...phraseAt(passage.rangeOf(argument)) }));
    return withinSchema({ ...event, arguments: merged }, schema);
  });
  return { entities, events };
}
