import type { Entity, Event, Modality } from "../../document/document.js";
import type { Schema } from "../../document/schema.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { Example } from "../objective.js";
import type { TypedRange } from "./bio.js";
import { typesOf } from "./tagger.js";

export interface GoldTrigger extends TypedRange {
  /** Absent where it is not known what the trigger corefers with. */
  event?: Event;
  modality?: Modality;
  arguments: (Range & { role: string })[];
}

export interface GoldEntity extends TypedRange {
  /** Absent for a mention that only the tagger marks: it is none of the labelled entities, and that is all we know. */
  entity?: Entity;
}

/** A document's spans for training, in the order of the text. */
export interface GoldSpans {
  triggers: GoldTrigger[];
  entities: GoldEntity[];
}

const inOrder = <T extends Range>(ranges: T[]): T[] => ranges.sort((a, b) => a.start - b.start || a.end - b.end);

/** Where entities are labelled only in part, the starting model's tagger gives them types and fills in the rest. */
export function goldSpans({ document, passage, tagged }: Example, schema: Schema): GoldSpans {
  const eventTypes = typesOf(schema, "triggers");
  const triggers = document.events.flatMap((event) =>
    event.mentions.map((mention) => ({
      ...passage.rangeOf(mention.trigger),
      type: eventTypes.indexOf(mention.type),
      event,
      modality: mention.modality,
      arguments: mention.arguments.map((argument) => ({ role: argument.role, ...passage.rangeOf(argument) })),
    })),
  );

  const guesses = document.annotated?.includes("entities") ? [] : (tagged?.entities ?? []);
  const guessAt = new Map(guesses.flatMap((guess) => indicesOf(guess).map((word) => [word, guess])));
  const marked = document.entities.flatMap((entity) =>
    entity.mentions.map(({ type = entity.type, ...span }) => {
      const range = passage.rangeOf(span);
      const guessed = guessAt.get(range.end - 1)?.type ?? -1;
      return { ...range, type: type === undefined ? guessed : schema.entityTypes.indexOf(type), entity };
    }),
  );
  const taken = new Set(marked.flatMap(indicesOf));
  const filledIn = guesses.filter((guess) => indicesOf(guess).every((word) => !taken.has(word)));
  return { triggers: inOrder(triggers), entities: inOrder<GoldEntity>([...marked, ...filledIn]) };
}

/** The tagger's spans with the labels of the gold spans that they end on: scheduled sampling trains on these. */
export function relabel(predicted: Record<keyof GoldSpans, readonly TypedRange[]>, gold: GoldSpans): GoldSpans {
  const [triggerAt, entityAt] = [gold.triggers, gold.entities].map(
    (spans: readonly Partial<GoldTrigger & GoldEntity>[]) => new Map(spans.map((span) => [span.end, span])),
  );
  return {
    triggers: predicted.triggers.map((span) => ({ arguments: [], ...triggerAt.get(span.end), ...span })),
    entities: predicted.entities.map((span) => ({ ...entityAt.get(span.end), ...span })),
  };
}
