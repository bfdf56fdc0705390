import { sumBy } from "../../collections.js";
import { overlaps, type Range } from "../../document/words.js";
import type { Floats } from "../../tensor/array.js";
import type { Layout } from "./marking.js";
import type { SpanScores } from "./selectors.js";
import type { Query } from "./windows.js";
import type { WordScores } from "./word-roles.js";

/** Smaller votes hardly count, and nearly every word would cast one. */
const LEAST_VOTE = 0.02;

export interface FoundArgument extends Range {
  role: string;
  score: number;
}

/** Eq. 9: the likeliest run of whole words, scored by the geometric mean of its start and end probabilities. */
function bestSpan(
  words: readonly number[],
  starts: Float32Array,
  ends: Float32Array,
  maxWords: number,
): Range & { score: number } {
  let best = { start: 0, end: 0, score: -Infinity };
  for (let first = 0; first < words.length; first++) {
    // A window may leave out sentences, and no span crosses such a gap.
    for (let last = first; last < first + maxWords && words[last] === words[first] + last - first; last++) {
      const score = starts[first + 1] + ends[last + 1];
      if (score > best.score) best = { start: words[first], end: words[last] + 1, score };
    }
  }
  return { ...best, score: Math.exp(best.score / 2) };
}

export interface Vote extends FoundArgument {
  query: Query;
}

/** Each slot's vote, in one window. */
export function decodeSlots(layout: Layout, { start, end }: SpanScores<Floats>, maxSpanWords: number): Vote[] {
  const width = layout.answers.length;
  return layout.slots.map(({ query, role }, slot) => {
    const [starts, ends] = [start, end].map(({ data }) => data.subarray(slot * width, (slot + 1) * width));
    return { query, role, ...bestSpan(layout.words, starts, ends, maxSpanWords) };
  });
}

/** Each word's votes, in one window, for the likeliest span that ends at it. */
export function decodeWords({ queries, words, answers }: Layout, { roles, lengths }: WordScores<Floats>): Vote[] {
  const [choices, maxWords] = [roles.shape[3], lengths.shape[2]];
  const votes: Vote[] = [];
  words.forEach((word, place) => {
    const ofLengths = lengths.data.subarray((place + 1) * maxWords, (place + 2) * maxWords);
    const back = ofLengths.indexOf(Math.max(...ofLengths));
    queries.forEach((query, event) => {
      query.prompt.roles.forEach(({ name: role }, index) => {
        const ofRole = roles.data[(event * answers.length + place + 1) * choices + index + 1];
        const score = Math.exp(ofRole + ofLengths[back] / 2);
        if (score >= LEAST_VOTE) votes.push({ query, role, start: word - back, end: word + 1, score });
      });
    });
  });
  return votes;
}

/**
 * A slot picks its start and its end apart, so where it is torn between two arguments it may span both, as in
 * "people and wounding shoppers". If arguments are entity mentions, such a vote goes to the mention at each end.
 */
export function splitAtEntities(vote: FoundArgument, entityAt: ReadonlyMap<number, Range>): FoundArgument[] {
  const [first, last] = [entityAt.get(vote.start), entityAt.get(vote.end - 1)];
  const bridges = first && last && first.end < last.start;
  return bridges ? [first, last].map(({ start, end }) => ({ ...vote, start, end })) : [vote];
}

/** One event's arguments, in the order of the text. Votes for a span and role add up, and a word gets one role. */
export function chooseArguments(votes: readonly FoundArgument[], threshold: number): FoundArgument[] {
  const tallies = [...Map.groupBy(votes, ({ role, start, end }) => `${start} ${end} ${role}`).values()]
    .map((same) => ({
      ...same[0],
      score: Math.min(
        1,
        sumBy(same, ({ score }) => score),
      ),
    }))
    .filter(({ score }) => score >= threshold);
  const kept: FoundArgument[] = [];
  for (const argument of tallies.sort((a, b) => b.score - a.score)) {
    if (!kept.some((other) => overlaps(other, argument))) kept.push(argument);
  }
  return kept.sort((a, b) => a.start - b.start);
}
