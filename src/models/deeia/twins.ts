// Twins are events with one trigger and type, as in "the expression of A and B". Nothing in the text tells them apart,
// so the model is asked once for all of their arguments, which are then dealt out.
import { type Document, type EventMention, mentionsOf, spanKey } from "../../document/document.js";
import type { Range } from "../../document/words.js";
import type { Passage } from "../passage.js";

type Filler = Range & { role: string };

export function groupTwins<T extends { type: string | number }>(
  events: readonly T[],
  triggerOf: (event: T) => Range,
): T[][] {
  return [...Map.groupBy(events, (event) => `${spanKey(triggerOf(event))} ${event.type}`).values()];
}

export function argumentsOfAll<T extends Filler>(twins: readonly { arguments: readonly T[] }[]): T[] {
  const all = twins.flatMap((twin) => twin.arguments);
  return [...new Map(all.map((argument) => [`${spanKey(argument)} ${argument.role}`, argument])).values()];
}

/** A document's mentions, with each set of twins as one. */
export function pooledMentions(document: Document, passage: Passage): (EventMention & { twins: number })[] {
  return groupTwins(mentionsOf(document), ({ trigger }) => passage.rangeOf(trigger)).map((twins) => ({
    ...twins[0],
    time: twins.find(({ time }) => time)?.time,
    arguments: argumentsOfAll(twins),
    twins: twins.length,
  }));
}

/**
 * The arguments of each of `count` twins: every combination of the roles' arguments, if there are just that many.
 * If not, each role's are spread evenly, in the order of the text.
 */
export function dealOut<T extends Filler>(found: readonly T[], count: number): T[][] {
  const byRole = [...Map.groupBy(found, ({ role }) => role).values()];
  const spread = (twin: number): T[] =>
    byRole.flatMap((members) => {
      const [first, next] = [twin, twin + 1].map((place) => Math.floor((place * members.length) / count));
      return members.slice(first, Math.max(first + 1, next));
    });
  const hands =
    byRole.reduce((product, { length }) => product * length, 1) === count
      ? byRole.reduce<T[][]>((some, members) => some.flatMap((hand) => members.map((one) => [...hand, one])), [[]])
      : Array.from({ length: count }, (_, twin) => spread(twin));
  return hands.map((hand) => hand.sort((a, b) => a.start - b.start));
}
