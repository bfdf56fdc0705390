import type { Document, EventMention, Modality } from "../document/document.js";
import { mentionsOf } from "../document/document.js";
import { eventTypeOf } from "../document/schema.js";
import { indicesOf, type Range } from "../document/words.js";
import { InputError } from "../errors.js";
import { firstOfEachType } from "../models/baselines/core-only.js";
import { chooseArguments, type FoundArgument, splitAtEntities } from "../models/deeia/decode.js";
import { type Prompt, TIME_ROLE } from "../models/deeia/prompts.js";
import type { TypedRange } from "../models/extractive/bio.js";
import { entityAntecedents, nameConflicts } from "../models/extractive/entity-pairs.js";
import { describeEvents, eventAntecedents } from "../models/extractive/event-pairs.js";
import { describeMentions, type Mention } from "../models/extractive/mentions.js";
import { modalityOf, type Traits } from "../models/extractive/traits.js";
import type { ModelConfig } from "../models/model.js";
import type { Passage } from "../models/passage.js";
import { findArguments } from "./arguments.js";
import { Linker } from "./linker.js";
import type { Runner } from "./runner.js";
import { findSpans } from "./tagging.js";

export interface FoundTrigger extends TypedRange {
  /** The tagger's confidence, or the mention that the input gave. */
  score?: number;
  given?: EventMention;
  arguments: FoundArgument[];
  modality?: Modality;
  time?: Range;
}

/** What the models find in a passage, by word indices. */
export interface Analysis {
  entities: Mention[][];
  events: { triggers: FoundTrigger[]; salience?: number }[];
  traits?: Traits;
}

const alone = <T>(mentions: readonly T[]): T[][] => mentions.map((mention) => [mention]);

function givenTriggers(source: Document, passage: Passage, { schema }: ModelConfig): FoundTrigger[] {
  return mentionsOf(source)
    .map((given) => {
      const type = schema.eventTypes.indexOf(eventTypeOf(schema, given.type));
      return { ...passage.rangeOf(given.trigger), type, given, arguments: [] };
    })
    .sort((a, b) => a.start - b.start);
}

/** The whole pipeline: spans, then arguments, then entity clusters, event clusters and salience, each using the last. */
export async function analyse(
  runner: Runner,
  config: ModelConfig,
  prompts: ReadonlyMap<string, Prompt>,
  passage: Passage,
  withTriggers?: Document,
): Promise<Analysis> {
  const { schema, backbone, tagger, deeia, links } = config;
  const given = withTriggers && givenTriggers(withTriggers, passage, config);
  if (given?.length && passage.words.length === 0)
    throw new InputError("the text has triggers but no words. Check the text.");
  const tagged = tagger && (await findSpans(runner, passage, tagger, schema, given ?? []));
  const spans = tagged && (tagger.coreOnly ? firstOfEachType(tagged.triggers) : tagged.triggers);
  const found: FoundTrigger[] = given ?? spans?.map((span) => ({ ...span, arguments: [] })) ?? [];
  for (const trigger of found) trigger.modality = tagged && modalityOf(tagged.traits, trigger);
  const triggers = describeMentions(passage, found);
  const entities = describeMentions(passage, tagged?.entities ?? []);

  const linker = links && tagged && new Linker(runner, links, schema);
  if (tagged) await linker?.read(passage, tagged, triggers, entities);

  const queries = triggers.map((trigger) => ({
    trigger,
    prompt: prompts.get(schema.eventTypes[trigger.type].name) as Prompt,
  }));
  const bySlots = deeia ? await findArguments(runner, passage, queries, { schema, backbone, config: deeia }) : [];
  const roleWeight = links?.roleWeight == null ? 0 : deeia ? links.roleWeight : 1;
  const byPairs = linker && roleWeight > 0 ? await linker.roles(triggers, entities, deeia?.contextSentences ?? 0) : [];
  const mentionAt = new Map(entities.flatMap((span) => indicesOf(span).map((word) => [word, span])));
  for (const [index, trigger] of triggers.entries()) {
    const { accepts } = schema.eventTypes[trigger.type];
    // Pairs can vote only for entity mentions, so where a role takes an event the slots decide alone.
    const isEvent = ({ role, end }: FoundArgument): boolean =>
      !mentionAt.has(end - 1) && !!accepts?.[role]?.includes("EVENT");
    const weighted = (votes: FoundArgument[] = [], weight: number): FoundArgument[] =>
      votes.flatMap((vote) =>
        vote.role === TIME_ROLE ? [] : { ...vote, score: (isEvent(vote) ? 1 : weight) * vote.score },
      );
    const votes = [
      ...weighted(bySlots[index], 1 - roleWeight).flatMap((vote) =>
        roleWeight > 0 ? splitAtEntities(vote, mentionAt) : vote,
      ),
      ...weighted(byPairs[index], roleWeight),
    ];
    const isAccepted = ({ role, end }: FoundArgument): boolean => {
      const entity = mentionAt.get(end - 1);
      return !entity || (accepts?.[role]?.includes(schema.entityTypes[entity.type]) ?? true);
    };
    const threshold = deeia?.threshold ?? 0.5;
    trigger.arguments = chooseArguments(votes.filter(isAccepted), threshold);
    trigger.time = bySlots[index]?.find(({ role, score }) => role === TIME_ROLE && score >= threshold);
  }
  const traits = tagged?.traits;
  if (!linker)
    return { entities: alone(entities), events: triggers.map((trigger) => ({ triggers: [trigger] })), traits };

  const entityClusters = links.entities
    ? await linker.clusters("entities", entities, entityAntecedents(entities), links.entities, nameConflicts(entities))
    : alone(entities);
  const entityAt = new Map(
    entityClusters.flatMap((members) => members.flatMap(indicesOf).map((word) => [word, members])),
  );
  const cues = describeEvents(passage, schema, triggers, (word) => entityAt.get(word));
  const eventClusters = links.events
    ? await linker.clusters("events", cues, eventAntecedents(cues), links.events)
    : alone(cues);
  const salience = links.coreThreshold === null ? [] : await linker.salience(eventClusters);
  return {
    entities: entityClusters,
    events: eventClusters.map((members, index) => ({ triggers: members, salience: salience[index] })),
    traits,
  };
}
