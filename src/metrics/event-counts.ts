// Arg-C by the number of events that are read together, as in DEEIA's Table 2 and Figures 4 and 8.
import { firstIndex } from "../collections.js";
import { type Document, type EventMention, mentionsOf, withLayers } from "../document/document.js";
import { splitSentences } from "../document/sentences.js";
import { proseWords } from "../document/words.js";
import { type Score, score, withMentions } from "./score.js";

const GROUPS: Record<string, (events: number) => boolean> = {
  "1": (events) => events === 1,
  "2": (events) => events === 2,
  "3": (events) => events === 3,
  "4 or more": (events) => events >= 4,
  "2 or more": (events) => events >= 2,
};

/** Tells of any mention how many of the gold triggers are in its sentence. */
function eventCounter(gold: Document): (mention: EventMention) => number {
  const words = proseWords(gold.text);
  const ends = splitSentences(gold.text, words).map(({ end }) => words[end - 1].end);
  const sentenceOf = ({ trigger }: EventMention): number =>
    firstIndex(ends.length, (index) => ends[index] > trigger.start);
  const bySentence = Map.groupBy(mentionsOf(gold), sentenceOf);
  return (mention) => bySentence.get(sentenceOf(mention))?.length ?? 0;
}

export interface GroupScore extends Score {
  /** Gold triggers in a sentence, and how many lie in such sentences. */
  events: string;
  triggers: number;
}

/** Groups with no gold trigger are left out. */
export function scoreByEventCount(predicted: readonly Document[], gold: readonly Document[]): GroupScore[] {
  const labelled = withLayers(gold);
  const counters = labelled.map(eventCounter);
  return Object.entries(GROUPS).flatMap(([events, has]) => {
    const [found, wanted] = [predicted, labelled].map((documents) =>
      documents.map((document, index) => withMentions(document, (mention) => has(counters[index](mention)))),
    );
    const triggers = wanted.flatMap(mentionsOf).length;
    const scored = score(found, wanted, ["Arg-C"])["Arg-C"];
    return scored && triggers > 0 ? { events, triggers, ...scored } : [];
  });
}
