import { maxBy, sumBy } from "../../collections.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { Passage } from "../passage.js";
import type { TypedRange } from "./bio.js";

/** Pronouns that can stand for the same thing share a line. */
export const PRONOUNS = [
  "i me my mine myself",
  "we us our ours ourselves",
  "you your yours yourself yourselves",
  "he him his himself",
  "she her hers herself",
  "it its itself",
  "they them their theirs themselves",
  "who whom whose which that where",
  "this these those there here one some many others other all both each another someone anyone everyone",
];
const PRONOUN_GROUPS = new Map(PRONOUNS.flatMap((line, group) => line.split(" ").map((word) => [word, group])));

/** From the least informative to the most. */
export const FORMS = { pronoun: 0, noun: 1, name: 2 } as const;

/** A trigger or an entity mention, with what the features need to know of it. `type` is -1 where unknown. */
export interface Mention extends TypedRange {
  /** Its place among the mentions of its kind. */
  order: number;
  sentence: number;
  /** In lower case. */
  words: string[];
  wording: string;
  /** Its letters alone, and its words' first letters: "U.S." and "United States" both have "us". */
  letters: string;
  initials: string;
  inCapitals: boolean;
  form: (typeof FORMS)[keyof typeof FORMS];
  /** An index into PRONOUNS, or -1. */
  pronoun: number;
  /** The words on each side of it, in lower case. */
  previous: string;
  next: string;
  /** Its place among its sentence's mentions: the first is often the subject. */
  orderInSentence: number;
  /** How many mentions end in the same word. */
  frequency: number;
}

export function wordsOf(passage: Passage, range: Range): string[] {
  return indicesOf(range).map((word) => passage.words[word].text.toLowerCase());
}

/** The words that a headline in title case leaves in lower case. */
const MINOR = /^(an?|the|and|or|but|as|at|by|for|from|in|into|of|off|on|over|to|up|with|after|s|t)$/;

/** The words that are written with a capital where nothing else calls for one. */
function properWords({ words, sentences }: Passage): Set<string> {
  const proper = new Set<string>();
  for (const { start, end } of sentences) {
    const spelled = words.slice(start, end).map(({ text }) => text);
    const isHeadlineCase =
      sentences.length > 1 &&
      spelled.at(-1) !== "." &&
      spelled.every((word) => !/^\p{Ll}/u.test(word) || MINOR.test(word));
    spelled.forEach((word, place) => {
      const needsCapital = place === 0 || isHeadlineCase || /^["“:]$/.test(spelled[place - 1]);
      if (/\p{Lu}/u.test(word.slice(needsCapital ? 1 : 0))) proper.add(word);
    });
  }
  return proper;
}

/** Describes ranges that are in the order of the text. */
export function describeMentions<T extends TypedRange>(passage: Passage, ranges: readonly T[]): (T & Mention)[] {
  const proper = properWords(passage);
  const wordAt = (word: number): string => passage.words[word]?.text.toLowerCase() ?? "";
  const byLastWord = Map.groupBy(ranges, ({ end }) => wordAt(end - 1));
  const seenInSentence = new Int32Array(passage.sentences.length);
  return ranges.map((range, order) => {
    const sentence = passage.sentenceOf[range.start];
    const words = wordsOf(passage, range);
    const wording = words.join(" ");
    const spelled = indicesOf(range).map((word) => passage.words[word].text);
    const pronoun = spelled[0] === "US" ? -1 : (PRONOUN_GROUPS.get(wording) ?? -1);
    const form = pronoun >= 0 ? FORMS.pronoun : spelled.some((word) => proper.has(word)) ? FORMS.name : FORMS.noun;
    const inCapitals = !/\p{Ll}/u.test(spelled.join(""));
    return {
      ...range,
      ...{ order, inCapitals, sentence, words, wording, form, pronoun },
      letters: wording.replace(/\P{L}/gu, ""),
      initials: words.flatMap((word) => (/^(\P{L}.*|of|and|the|for)$/u.test(word) ? [] : word[0])).join(""),
      previous: wordAt(range.start - 1),
      next: wordAt(range.end),
      orderInSentence: seenInSentence[sentence]++,
      frequency: byLastWord.get(wordAt(range.end - 1))?.length ?? 1,
    };
  });
}

export const abbreviates = (short: Mention, long: Mention): boolean =>
  long.words.length > 1 && short.letters === long.initials;
export const within = (part: Mention, whole: Mention): boolean =>
  part.words.every((word) => whole.words.includes(word));
const isShortFor = (short: Mention, long: Mention): boolean => within(short, long) || abbreviates(short, long);

/** "Syrian" and "Lebanese" are longer than their countries' names, and say less. */
const DEMONYM = /^\p{L}+(ian|ican|ese|ish|[lnq]i)s?$/u;

/** The names among `mentions`, less titles: what stands right before a name of its type, as "Prime Minister" does. */
export function namesAmong<T extends Mention>(mentions: readonly T[]): T[] {
  const names = mentions.filter(({ form }) => form === FORMS.name);
  const typeAt = new Map(names.map(({ start, type }) => [start, type]));
  const titles = new Set(names.flatMap(({ end, type, wording }) => (typeAt.get(end) === type ? wording : [])));
  return names.filter(({ wording }) => !titles.has(wording));
}

/**
 * A name before a noun before a pronoun. Of names, the one that holds most of the others, which a stray one does not;
 * then the longest, and not a dateline's capitals. Of nouns, the commonest, where its phrase is fullest:
 * a headline says "14" and "Bomb" for "at least 14 people" and "a car bomb".
 */
export function mostInformative<T extends Mention>(
  mentions: readonly T[],
  phraseWords: (mention: T) => number = () => 0,
): T {
  const names = namesAmong(mentions);
  if (names.length === 0) {
    const best = maxBy(mentions, ({ form }) => form).form;
    const choices = mentions.filter(({ form }) => form === best);
    const commonness = Map.groupBy(choices, ({ wording }) => wording);
    return maxBy(choices, (mention) => (commonness.get(mention.wording)?.length ?? 0) + phraseWords(mention) / 100);
  }
  const spellings = [...Map.groupBy(names, ({ wording }) => wording).values()];
  const support = (name: T): number => sumBy(spellings, (same) => (isShortFor(same[0], name) ? same.length : 0));
  const best = maxBy(spellings, ([name]) =>
    DEMONYM.test(name.wording) ? 0 : support(name) + name.wording.length / 1000,
  );
  return best.find(({ inCapitals }) => !inCapitals) ?? best[0];
}
