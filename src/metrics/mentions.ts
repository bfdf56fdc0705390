import { type Argument, type Document, type EventMention, mentionsOf, spanKey } from "../document/document.js";
import { type Counts, compare } from "./counts.js";

export const triggerKey = ({ trigger, type }: EventMention): string => `${spanKey(trigger)} ${type}`;

/** Each mention by a key of its own. Those that share a trigger and a type are told apart by their order. */
export function keyedMentions(document: Document): Map<string, EventMention> {
  return new Map(
    [...Map.groupBy(mentionsOf(document), triggerKey)].flatMap(([key, twins]) =>
      twins.map((mention, repeat) => [`${key} ${repeat}`, mention] as const),
    ),
  );
}

function argumentKeys(document: Document, keyOf: (argument: Argument) => string): string[] {
  return [...keyedMentions(document)].flatMap(([key, mention]) =>
    mention.arguments.map((argument) => `${key} ${keyOf(argument)}`),
  );
}

export function entityCounts(predicted: Document, gold: Document): Counts {
  const keys = ({ entities }: Document): string[] =>
    entities.flatMap(({ type, mentions }) => mentions.map((span) => `${spanKey(span)} ${span.type ?? type}`));
  return compare(keys(predicted), keys(gold));
}

export function triggerCounts(predicted: Document, gold: Document): Counts {
  return compare(mentionsOf(predicted).map(triggerKey), mentionsOf(gold).map(triggerKey));
}

export function argumentSpanCounts(predicted: Document, gold: Document): Counts {
  return compare(argumentKeys(predicted, spanKey), [...new Set(argumentKeys(gold, spanKey))]);
}

export function argumentRoleCounts(predicted: Document, gold: Document): Counts {
  const withRole = (argument: Argument): string => `${spanKey(argument)} ${argument.role}`;
  return compare(argumentKeys(predicted, withRole), argumentKeys(gold, withRole));
}

/** Compares what the two documents say of the items that both have. `valuesOf` gives each item's key and value. */
function compareShared(valuesOf: (document: Document) => [key: string, value: string | undefined][]) {
  return (predicted: Document, gold: Document): Counts => {
    const [found, wanted] = [predicted, gold].map((document) => new Map(valuesOf(document)));
    const stated = (own: typeof found, other: typeof found): string[] =>
      [...own].flatMap(([key, value]) => (value && other.has(key) ? `${key} ${value}` : []));
    return compare(stated(found, wanted), stated(wanted, found));
  };
}

const ofMentions = (read: (mention: EventMention) => string | undefined) =>
  compareShared((document) => mentionsOf(document).map((mention) => [triggerKey(mention), read(mention)]));

export const modalityCounts = ofMentions(({ modality = "actual" }) => modality);
export const unrealCounts = ofMentions(({ modality }) =>
  modality === "negated" || modality === "possible" ? modality : undefined,
);
export const timeCounts = ofMentions(({ time }) => time && spanKey(time));
export const phraseCounts = compareShared((document) =>
  mentionsOf(document).flatMap((mention) =>
    mention.arguments.map((argument): [string, string] => [
      `${triggerKey(mention)} ${spanKey(argument)} ${argument.role}`,
      spanKey(argument.phrase ?? argument),
    ]),
  ),
);
