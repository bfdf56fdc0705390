import type { Range } from "../../document/words.js";

/** A run of words with the index of its type. */
export interface TypedRange extends Range {
  type: number;
}

export interface ScoredRange extends TypedRange {
  score: number;
}

/** Label 0 is outside any span; each type then has a label that begins a span and one that continues it. */
export const labelCount = (types: number): number => 1 + 2 * types;
const beginning = (type: number): number => 1 + 2 * type;
const inside = (type: number): number => 2 + 2 * type;

/** One label for each word. Where spans overlap the shortest is kept, and `lost` counts the others. */
export function encodeBio(words: number, ranges: readonly TypedRange[]): { labels: Int32Array; lost: number } {
  const labels = new Int32Array(words);
  let lost = 0;
  for (const { start, end, type } of ranges.toSorted((a, b) => a.end - a.start - (b.end - b.start))) {
    if (labels.subarray(start, end).some((label) => label !== 0)) lost++;
    else labels.fill(inside(type), start, end).fill(beginning(type), start, start + 1);
  }
  return { labels, lost };
}

/**
 * Reads spans off `probabilities` [words, labels]. A word is in a span when all its types together pass `threshold`:
 * a sure trigger whose type is in doubt would lose to "outside" label by label. No span goes on over a word that `isBreak`.
 */
export function decodeBio(
  probabilities: Float32Array,
  types: number,
  threshold: number,
  isBreak: (word: number) => boolean = () => false,
): ScoredRange[] {
  const labels = labelCount(types);
  const spans: (Range & { score: number; votes: Float32Array })[] = [];
  for (let word = 0; word < probabilities.length / labels; word++) {
    const row = probabilities.subarray(word * labels, (word + 1) * labels);
    const score = 1 - row[0];
    if (score < threshold) continue;
    const votes = new Float32Array(types).map((_, type) => row[beginning(type)] + row[inside(type)]);
    const continues = votes.reduce((share, _, type) => share + row[inside(type)], 0) > score / 2;
    const last = spans.at(-1);
    if (continues && last?.end === word && !isBreak(word)) {
      last.end++;
      last.votes = last.votes.map((earlier, type) => earlier + votes[type]);
    } else {
      spans.push({ start: word, end: word + 1, score, votes });
    }
  }
  return spans.map(({ votes, ...span }) => ({ ...span, type: votes.indexOf(Math.max(...votes)) }));
}
