// The five classes of DEEIA's appendix C.4.
import { type Argument, type Document, type Span, spanKey } from "../document/document.js";
import { overlaps } from "../document/words.js";
import { keyedMentions } from "./mentions.js";

export const ERROR_CLASSES = {
  "wrong span": "found and gold share no word",
  partial: "one is a part of the other",
  overlap: "they share words, and neither holds the other",
  "over-extraction": "found, where the role has no further gold argument",
  "under-extraction": "gold, where nothing further was found in the role",
};
export type ErrorClass = keyof typeof ERROR_CLASSES;

const holds = (a: Span, b: Span): boolean => a.start <= b.start && b.end <= a.end;

/** A found and a gold argument of one role pair up by the first of these that they meet. */
const PAIRINGS: [ErrorClass | undefined, (found: Span, gold: Span) => boolean][] = [
  [undefined, (found, gold) => spanKey(found) === spanKey(gold)],
  ["partial", (found, gold) => holds(found, gold) || holds(gold, found)],
  ["overlap", overlaps],
  ["wrong span", () => true],
];

function classify(found: readonly Argument[], gold: readonly Argument[]): ErrorClass[] {
  const [foundLeft, goldLeft] = [new Set(found), new Set(gold)];
  const errors: ErrorClass[] = [];
  for (const [error, pairs] of PAIRINGS) {
    for (const argument of foundLeft) {
      const partner = [...goldLeft].find((wanted) => wanted.role === argument.role && pairs(argument, wanted));
      if (!partner) continue;
      foundLeft.delete(argument);
      goldLeft.delete(partner);
      if (error) errors.push(error);
    }
  }
  return [
    ...errors,
    ...Array.from(foundLeft, (): ErrorClass => "over-extraction"),
    ...Array.from(goldLeft, (): ErrorClass => "under-extraction"),
  ];
}

/** The mistakes among the arguments of right triggers. */
export function countErrors(predicted: readonly Document[], gold: readonly Document[]): Record<ErrorClass, number> {
  const counts = Object.fromEntries(Object.keys(ERROR_CLASSES).map((name) => [name, 0])) as Record<ErrorClass, number>;
  for (const [index, document] of gold.entries()) {
    const found = keyedMentions(predicted[index]);
    for (const [key, wanted] of keyedMentions(document)) {
      const mention = found.get(key);
      if (mention) for (const error of classify(mention.arguments, wanted.arguments)) counts[error]++;
    }
  }
  return counts;
}
