import type { Document, EventMention, Modality } from "../document/document.js";
import { mentionsOf } from "../document/document.js";
import { eventTypeOf } from "../document/schema.js";
import { indicesOf } from "../document/words.js";
import { InputError } from "../errors.js";
import { firstOfEachType } from "../models/baselines/core-only.js";
import type { Prompt } from "../models/deeia/prompts.js";
import type { TypedRange } from "../models/extractive/bio.js";
import { entityAntecedents, nameConflicts } from "../models/extractive/entity-pairs.js";
import { describeEvents, eventAntecedents } from "../models/extractive/event-pairs.js";
import { describeMentions, type Mention } from "../models/extractive/mentions.js";
import { modalityOf, type Traits } from "../models/extractive/traits.js";
import type { ModelConfig } from "../models/model.js";
import type { Passage } from "../models/passage.js";
import { fillArguments, type WithArguments } from "./arguments.js";
import { Linker } from "./linker.js";
import type { Runner } from "./runner.js";
import { findSpans } from "./tagging.js";

export interface FoundTrigger extends TypedRange, WithArguments {
  /** The tagger's confidence, or the mention that the input gave. */
  score?: number;
  given?: EventMention;
  modality?: Modality;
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
  const { schema, tagger, links } = config;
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

  await fillArguments(runner, config, prompts, { passage, triggers, entities }, linker);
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
