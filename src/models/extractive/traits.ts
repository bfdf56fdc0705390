// What the tagger tells of a word besides its spans: a trigger's modality, and the reach of an argument's phrase.
import { MODALITIES, type Modality, mentionsOf } from "../../document/document.js";
import { indicesOf, type Range } from "../../document/words.js";
import { linear } from "../../tensor/layers.js";
import { logSoftmax } from "../../tensor/operators.js";
import { type Parameters, uniform } from "../../tensor/parameters.js";
import type { Tensor } from "../../tensor/tensor.js";
import type { Example } from "../objective.js";
import type { Passage } from "../passage.js";
import type { TaggerConfig } from "./tagger-config.js";

/** "before" and "after" are 1 for a word of a phrase that stands on that side of its head. */
export const TRAIT_LABELS = { modality: MODALITIES.length, before: 2, after: 2 };
export type Trait = keyof typeof TRAIT_LABELS;
/** For each trait that a model has, the probabilities [words, labels] of a whole passage. */
export type Traits = Partial<Record<Trait, Float32Array>>;

export function traitsOf({ modality, phrases }: TaggerConfig): Trait[] {
  return [...(modality ? (["modality"] as const) : []), ...(phrases ? (["before", "after"] as const) : [])];
}

/** The log probabilities [words, labels] of each of the model's traits. */
export function tagTraits(p: Parameters, config: TaggerConfig, words: Tensor): Record<string, Tensor> {
  return Object.fromEntries(
    traitsOf(config).map((trait) => [
      trait,
      logSoftmax(linear(p, `tagger.${trait}`, words, TRAIT_LABELS[trait], uniform(0.02))),
    ]),
  );
}

/** The labels of the words that have one: triggers, and the words in and next to phrases. */
export function encodeTraits({ document, passage }: Example): Record<Trait, Map<number, number>> {
  const [modality, before, after] = [0, 1, 2].map(() => new Map<number, number>());
  const mentions = mentionsOf(document);
  for (const mention of document.annotated?.includes("modality") ? mentions : []) {
    modality.set(passage.rangeOf(mention.trigger).start, MODALITIES.indexOf(mention.modality ?? "actual"));
  }
  const phrases = (document.annotated?.includes("phrases") ? mentions : [])
    .flatMap((mention) => mention.arguments)
    .map((argument) => ({ head: passage.rangeOf(argument), phrase: passage.rangeOf(argument.phrase ?? argument) }));
  for (const { head, phrase } of phrases) {
    before.set(phrase.start - 1, 0).set(head.end - 1, 0);
    after.set(phrase.end, 0);
  }
  // These come last: "Kano" may be an argument, and also part of "a Kano market".
  for (const { head, phrase } of phrases) {
    for (const word of indicesOf({ start: phrase.start, end: head.start })) before.set(word, 1);
    for (const word of indicesOf({ start: head.end, end: phrase.end })) after.set(word, 1);
  }
  return { modality, before, after };
}

/** A mention is actual if that is likelier than the other three together. */
export function modalityOf({ modality }: Traits, { start }: Range): Modality | undefined {
  if (!modality) return undefined;
  const [actual, ...others] = modality.subarray(start * MODALITIES.length, (start + 1) * MODALITIES.length);
  return MODALITIES[actual >= 0.5 ? 0 : 1 + others.indexOf(Math.max(...others))];
}

/** Widens an argument to its phrase, within its sentence. One that describes a later word is its own phrase. */
export function phraseOf({ before, after }: Traits, passage: Passage, head: Range): Range | undefined {
  if (!before || !after) return undefined;
  const holds = (side: Float32Array, word: number): boolean => side[2 * word + 1] > 0.5;
  let { start, end } = head;
  if (holds(before, end - 1)) return { start, end };
  const sentence = passage.sentences[passage.sentenceOf[start]];
  while (start > sentence.start && holds(before, start - 1)) start--;
  while (end < sentence.end && holds(after, end)) end++;
  return { start, end };
}
