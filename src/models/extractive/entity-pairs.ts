import { bucket, type Feature, flag } from "./features.js";
import { FORMS, type Mention, PRONOUNS } from "./mentions.js";
import { antecedents } from "./pairs.js";

const head = ({ words }: Mention): string => words[words.length - 1];
const stem = (word: string): string => word.slice(0, 4);
const letters = ({ wording }: Mention): string => wording.replace(/\P{L}/gu, "");
const initials = ({ words }: Mention): string =>
  words.flatMap((word) => (/^(\P{L}.*|of|and|the|for)$/u.test(word) ? [] : word[0])).join("");
const abbreviates = (short: Mention, long: Mention): boolean =>
  long.words.length > 1 && letters(short) === initials(long);
const within = (part: Mention, whole: Mention): boolean => part.words.every((word) => whole.words.includes(word));
const plural = (mention: Mention): boolean => /([^su]s|men|people|children|police)$/.test(head(mention));

function likeness(later: Mention, earlier: Mention): number {
  const tests = [
    later.wording === earlier.wording,
    within(later, earlier),
    within(earlier, later),
    letters(later) === letters(earlier) || abbreviates(later, earlier) || abbreviates(earlier, later),
    head(later) === head(earlier),
    stem(head(later)) === stem(head(earlier)),
    later.words.some((word) => word.length > 2 && earlier.words.includes(word)),
  ];
  return tests.indexOf(true) + 1;
}

/** A pronoun's group, or a singular or plural noun, or a name. */
const CLASSES = PRONOUNS.length + 3;
function classOf(mention: Mention): number {
  if (mention.pronoun >= 0) return mention.pronoun;
  return PRONOUNS.length + (mention.form === FORMS.name ? 2 : Number(plural(mention)));
}

export const ENTITY_PAIR_FEATURES: Feature<[Mention, Mention]>[] = [
  bucket([2, 3, 4, 6, 9, 14, 21, 32, 64], (a, b) => a.order - b.order),
  bucket([1, 2, 3, 5, 8, 16], (a, b) => a.sentence - b.sentence),
  bucket([1, 2, 3, 4, 6], (a, b) => a.start - b.end),
  { size: 8 * 3, of: (a, b) => 3 * likeness(a, b) + a.form },
  { size: CLASSES * CLASSES, of: (a, b) => CLASSES * classOf(a) + classOf(b) },
  flag((a, b) => a.type === b.type),
  flag((a, b) => classOf(a) === classOf(b)),
];

export function entityAntecedents<T extends Mention>(entities: readonly T[]): T[][] {
  return antecedents(entities, (mention) =>
    mention.pronoun >= 0
      ? [`pronoun ${mention.pronoun}`]
      : [stem(head(mention)), stem(mention.words[0]), mention.words.length > 1 ? initials(mention) : letters(mention)],
  );
}
