import { maxBy } from "../../collections.js";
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
  inCapitals: boolean;
  form: (typeof FORMS)[keyof typeof FORMS];
  /** An index into PRONOUNS, or -1. */
  pronoun: number;
}

export function wordsOf(passage: Passage, range: Range): string[] {
  return indicesOf(range).map((word) => passage.words[word].text.toLowerCase());
}

/** Describes ranges that are in the order of the text. */
export function describeMentions<T extends TypedRange>(passage: Passage, ranges: readonly T[]): (T & Mention)[] {
  const opensSentence = (word: number): boolean =>
    passage.sentences[passage.sentenceOf[word]].start === word || /^["“:]$/.test(passage.words[word - 1].text);
  // A capital at the start of a sentence makes a name only if the word has one elsewhere too.
  const proper = new Set(
    passage.words.flatMap(({ text }, word) => (/\p{Lu}/u.test(text.slice(opensSentence(word) ? 1 : 0)) ? text : [])),
  );
  return ranges.map((range, order) => {
    const words = wordsOf(passage, range);
    const wording = words.join(" ");
    const spelled = indicesOf(range).map((word) => passage.words[word].text);
    const pronoun = spelled[0] === "US" ? -1 : (PRONOUN_GROUPS.get(wording) ?? -1);
    const form = pronoun >= 0 ? FORMS.pronoun : spelled.some((word) => proper.has(word)) ? FORMS.name : FORMS.noun;
    const inCapitals = !/\p{Ll}/u.test(spelled.join(""));
    return { ...range, order, inCapitals, sentence: passage.sentenceOf[range.start], words, wording, form, pronoun };
  });
}

/** "Syrian" and "Lebanese" are longer than their countries' names, and say less. */
const DEMONYM = /^\p{L}+(ian|ican|ese|ish|[lnq]i)s?$/u;

/** A name before a noun before a pronoun; of those the longest; and not a dateline's capitals if there is a choice. */
export function mostInformative<T extends Mention>(mentions: readonly T[]): T {
  // What stands right before another mention, as "Prime Minister" does, is a title, however long it is.
  const starts = new Set(mentions.flatMap(({ start, form }) => (form === FORMS.name ? start : [])));
  const titles = new Set(mentions.flatMap(({ end, wording }) => (starts.has(end) ? wording : [])));
  const untitled = mentions.filter(({ wording }) => !titles.has(wording));
  const choices = untitled.length > 0 ? untitled : mentions;
  const best = maxBy(choices, ({ form }) => form).form;
  return maxBy(
    choices.filter(({ form }) => form === best),
    ({ wording, inCapitals }) =>
      (best === FORMS.name && DEMONYM.test(wording) ? 0 : wording.length) - Number(inCapitals) / 2,
  );
}
