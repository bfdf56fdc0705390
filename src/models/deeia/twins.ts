// Twins are events with one trigger and type, as in "the expression of A and B". Nothing in the text tells them apart,
// so the model is asked once for all of their arguments, which are then dealt out.
import { groupBy } from "../../collections.js";
import { spanKey } from "../../document/document.js";
import type { Range } from "../../document/words.js";

type Filler = Range & { role: string };

export function groupTwins<T extends { trigger: Range }>(events: readonly T[], typeOf: (event: T) => unknown): T[][] {
  return [...groupBy(events, ({ trigger }) => spanKey(trigger)).values()].flatMap((sharing) => [
    ...groupBy(sharing, typeOf).values(),
  ]);
}

export function argumentsOfAll<T extends Filler>(twins: readonly { arguments: readonly T[] }[]): T[] {
  const all = twins.flatMap((twin) => twin.arguments);
  return [...new Map(all.map((argument) => [`${spanKey(argument)} ${argument.role}`, argument])).values()];
}

/**
 * The arguments of each of `count` twins: every combination of the roles' arguments, if there are just that many.
 * If not, each role's are spread evenly, in the order of the text.
 */
export function dealOut<T extends Filler>(found: readonly T[], count: number): T[][] {
  const byRole = [...groupBy(found, ({ role }) => role).values()];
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
