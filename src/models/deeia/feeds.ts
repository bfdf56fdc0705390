import { longest, MASKED, tokenFeeds } from "../../backbones/token-batch.js";
import type { Range } from "../../document/words.js";
import { floats, ints } from "../../tensor/array.js";
import type { Feeds } from "../../tensor/program.js";
import type { Passage } from "../passage.js";
import type { Layout } from "./layout.js";

const WORD_STEPS = [1, 2, 3, 4, 6, 9, 13, 19, 28];
const SENTENCE_STEPS = 3;
const SIDE = WORD_STEPS.length + SENTENCE_STEPS;
/** The empty answer, the trigger itself, and a scale of distances on each side of it. */
export const DISTANCES = 2 + 2 * SIDE;

function distanceClass({ sentenceOf }: Passage, trigger: Range, word: number): number {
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

/** Section 3.2.1: which pairs of linked tokens are of one event, and which of two. Triggers have no link to triggers. */
function dependencyFeeds(layouts: readonly Layout[], linked: number): Feeds {
  const [intra, inter] = [0, 1].map(() => floats([layouts.length, 1, linked, linked]));
  const promptMask = floats([layouts.length, 1, 1, linked], MASKED);
  layouts.forEach(({ links }, window) => {
    links.forEach((from, row) => {
      if (!from.isPrompt) return;
      promptMask.data[window * linked + row] = 0;
      const [prompt] = from.prompts;
      links.forEach((to, column) => {
        const { data } = to.prompts.has(prompt) ? intra : inter;
        data[(window * linked + row) * linked + column] = 1;
        data[(window * linked + column) * linked + row] = 1;
      });
    });
  });
  return { intra, inter, promptMask };
}

/** The inputs of `deeia` for a batch of windows. */
export function deeiaFeeds(layouts: readonly Layout[]): Feeds {
  const batch = layouts.length;
  const [tokens, linked, slots, answers] = (["tokens", "links", "slots", "answers"] as const).map((part) =>
    longest(layouts.map((layout) => layout[part])),
  );
  const [rolePooling, triggerPooling] = [0, 1].map(() => floats([batch, slots, linked]));
  const [firstRows, lastRows] = [0, 1].map(() => ints([batch, answers]));
  const answerMask = floats([batch, 1, answers], MASKED);
  const ranks = ints([batch, slots]);
  const distances = ints([batch, slots, answers]);

  layouts.forEach((layout, window) => {
    layout.answers.forEach(({ first, last }, answer) => {
      firstRows.data[window * answers + answer] = window * tokens + first;
      lastRows.data[window * answers + answer] = window * tokens + last;
      answerMask.data[window * answers + answer] = 0;
    });
    layout.slots.forEach(({ query, rank, roleRows, triggerRows }, index) => {
      const slot = window * slots + index;
      ranks.data[slot] = rank;
      for (const row of roleRows) rolePooling.data[slot * linked + row] = 1 / roleRows.length;
      for (const row of triggerRows) triggerPooling.data[slot * linked + row] = 1 / triggerRows.length;
      distances.data[slot * answers] = slot * DISTANCES;
      layout.words.forEach((word, place) => {
        const distance = distanceClass(layout.passage, query.trigger, word);
        distances.data[slot * answers + place + 1] = slot * DISTANCES + distance;
      });
    });
  });
  return {
    ...tokenFeeds(layouts.map((layout) => layout.tokens)),
    ...dependencyFeeds(layouts, linked),
    ...{ rolePooling, triggerPooling, ranks, distances, firstRows, lastRows, answerMask },
  };
}
