import type { Range } from "../../document/words.js";
import type { Passage } from "../passage.js";

const WORD_STEPS = [1, 2, 3, 4, 6, 9, 13, 19, 28];
const SENTENCE_STEPS = 3;
const SIDE = WORD_STEPS.length + SENTENCE_STEPS;
/** The empty answer, the trigger itself, and a scale of distances on each side of it. */
export const DISTANCES = 2 + 2 * SIDE;

export function distanceClass({ sentenceOf }: Passage, trigger: Range, word: number): number {
  if (trigger.start <= word && word < trigger.end) return 1;
  const after = word >= trigger.end;
  const words = after ? word - trigger.end + 1 : trigger.start - word;
  const sentences = Math.abs(sentenceOf[word] - sentenceOf[trigger.start]);
  const step =
    sentences === 0
      ? WORD_STEPS.findLastIndex((least) => words >= least)
      : WORD_STEPS.length + Math.min(sentences, SENTENCE_STEPS) - 1;
  return 2 + (after ? SIDE : 0) + step;
}
