import type { Document, EventMention } from "../document/document.js";
import { entityOf, eventsOf, type MentionCluster } from "../document/merge.js";
import { mostInformative } from "../models/extractive/mentions.js";
import type { ModelConfig } from "../models/model.js";
import type { Passage } from "../models/passage.js";
import type { Analysis, FoundTrigger } from "./analysis.js";

const rounded = (score: number): number => Math.round(score * 1000) / 1000;

/** Turns word indices into spans, and clusters into entities and events: core first, then by salience. */
export function assemble(
  analysis: Analysis,
  passage: Passage,
  { schema, links }: ModelConfig,
): Pick<Document, "entities" | "events"> {
  const entityAt = new Array<string | undefined>(passage.words.length);
  const entities = analysis.entities.map((members, index) => {
    const id = `e${index + 1}`;
    for (const { start, end } of members) entityAt.fill(id, start, end);
    const mentions = members.map((member) => ({ ...passage.spanOf(member), type: schema.entityTypes[member.type] }));
    return entityOf(id, mentions, passage.spanOf(mostInformative(members)));
  });

  const mentionOf = (found: FoundTrigger): EventMention => ({
    type: schema.eventTypes[found.type].name,
    trigger: found.given?.trigger ?? passage.spanOf(found),
    ...(found.score !== undefined && { score: rounded(found.score) }),
    arguments: found.arguments.map(({ role, score, ...range }) => {
      const entity = entityAt[range.end - 1];
      return { role, ...(entity && { entity }), ...passage.spanOf(range), score: rounded(score) };
    }),
  });
  const clusters = analysis.events
    .toSorted((a, b) => (b.salience ?? 0) - (a.salience ?? 0))
    .map(
      ({ triggers, salience }, rank): MentionCluster => ({
        ...(salience !== undefined && {
          core: rank === 0 || salience >= (links?.coreThreshold ?? 1),
          salience: rounded(salience),
        }),
        mentions: triggers.map(mentionOf),
      }),
    );
  return { entities, events: eventsOf(clusters, entities) };
}
