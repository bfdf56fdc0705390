import { type Argument, type Document, type EventMention, mentionsOf, spanKey } from "../document/document.js";
import { type Counts, compare } from "./counts.js";

export const triggerKey = ({ trigger, type }: EventMention): string => `${spanKey(trigger)} ${type}`;

/** One key for each argument. Mentions that share a trigger and a type are told apart by their order. */
function argumentKeys(document: Document, keyOf: (argument: Argument) => string): string[] {
  const seen = new Map<string, number>();
  return mentionsOf(document).flatMap((mention) => {
    const key = triggerKey(mention);
    const repeat = seen.get(key) ?? 0;
    seen.set(key, repeat + 1);
    return mention.arguments.map((argument) => `${key} ${repeat} ${keyOf(argument)}`);
  });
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
