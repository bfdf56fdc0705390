import { bucket, type Feature, flag } from "./features.js";
import { abbreviates, FORMS, type Mention, namesAmong, PRONOUNS, within } from "./mentions.js";
import { antecedents } from "./pairs.js";

const head = ({ words }: Mention): string => words[words.length - 1];
const stem = (word: string): string => word.slice(0, 4);
const plural = (mention: Mention): boolean => /([^su]s|men|people|children|police)$/.test(head(mention));

function likeness(later: Mention, earlier: Mention): number {
  const tests = [
    later.wording === earlier.wording,
    within(later, earlier),
    within(earlier, later),
    later.letters === earlier.letters || abbreviates(later, earlier) || abbreviates(earlier, later),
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

/** Words next to a mention that tell of apposition, possession or definiteness. */
const NEIGHBOURS = [",", "(", "'", "’", "the", "a", "an", "of", "and", "as", "is", "was", "said"];
const neighbour = (of: (a: Mention, b: Mention) => string): Feature<[Mention, Mention]> => ({
  size: NEIGHBOURS.length + 1,
  of: (a, b) => NEIGHBOURS.indexOf(of(a, b)) + 1,
});

export const ENTITY_PAIR_FEATURES: Feature<[Mention, Mention]>[] = [
  bucket([2, 3, 4, 6, 9, 14, 21, 32, 64], (a, b) => a.order - b.order),
  bucket([1, 2, 3, 5, 8, 16], (a, b) => a.sentence - b.sentence),
  bucket([1, 2, 3, 4, 6], (a, b) => a.start - b.end),
  { size: 8 * 3, of: (a, b) => 3 * likeness(a, b) + a.form },
  { size: CLASSES * CLASSES, of: (a, b) => CLASSES * classOf(a) + classOf(b) },
  flag((a, b) => a.type === b.type),
  flag((a, b) => classOf(a) === classOf(b)),
  neighbour((a) => a.previous),
  neighbour((_, b) => b.next),
  neighbour((a, b) => (a.start - b.end <= 5 ? b.next : "")),
  { size: 3 * 3, of: (a, b) => 3 * Math.min(2, a.orderInSentence) + Math.min(2, b.orderInSentence) },
  bucket([2, 3, 5], (_, b) => b.frequency),
  bucket([1, 2], (_, b) => b.sentence),
];

export function entityAntecedents<T extends Mention>(entities: readonly T[]): T[][] {
  return antecedents(entities, (mention) =>
    mention.pronoun >= 0
      ? [`pronoun ${mention.pronoun}`]
      : [stem(head(mention)), stem(mention.words[0]), mention.words.length > 1 ? mention.initials : mention.letters],
  );
}

/** Whether a mention is a name unlike every name in a cluster. Such a link is mostly wrong, and then badly so. */
export function nameConflicts(
  entities: readonly Mention[],
): (mention: Mention, members: readonly Mention[]) => boolean {
  const names = new Set(namesAmong(entities));
  return (mention, members) => {
    const others = names.has(mention) ? members.filter((member) => names.has(member)) : [];
    return others.length > 0 && others.every((other) => likeness(mention, other) === 0);
  };
}
