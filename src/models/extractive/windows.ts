import { longest, type Token, tokenFeeds } from "../../backbones/token-batch.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { Feeds } from "../../tensor/program.js";
import type { Passage } from "../passage.js";
import { append, special } from "../sequence.js";

/** The words that a window labels. It may read more, as context. */
export interface TaggerWindow extends Range {
  tokens: Token[];
  /** The row of each labelled word's first token. */
  rows: number[];
}

/** The share of a window that each side gives to context, where a sentence has to be cut. */
const OVERLAP = 1 / 8;

/** Moves from word `from` towards `limit` for as long as the words passed take at most `tokens`. */
function reach(passage: Passage, from: number, limit: number, tokens: number): number {
  const step = Math.sign(limit - from);
  let to = from;
  const fits = (next: number): boolean =>
    passage.tokenCount({ start: Math.min(from, next), end: Math.max(from, next) }) <= tokens;
  while (to !== limit && fits(to + step)) to += step;
  return to;
}

function windowOver(passage: Passage, labelled: Range, read: Range = labelled): TaggerWindow {
  const tokens: Token[] = [];
  append(tokens, special(passage.tokenizer.first));
  const rows = indicesOf(read).map((word) => append(tokens, passage.pieces[word])[0].position);
  append(tokens, special(passage.tokenizer.separator));
  return { ...labelled, tokens, rows: rows.slice(labelled.start - read.start, labelled.end - read.start) };
}

/** Overlapping windows that slide over a sentence too long for one. */
function slideOver(passage: Passage, sentence: Range, windowTokens: number): TaggerWindow[] {
  const margin = Math.floor(windowTokens * OVERLAP);
  const windows: TaggerWindow[] = [];
  for (let start = sentence.start; start < sentence.end; ) {
    const end = Math.max(start + 1, reach(passage, start, sentence.end, windowTokens - 2 * margin));
    const read = {
      start: reach(passage, start, sentence.start, margin),
      end: reach(passage, end, sentence.end, margin),
    };
    windows.push(windowOver(passage, { start, end }, read));
    start = end;
  }
  return windows;
}

/** Windows that label each word once. Sentences are packed together up to `packedTokens`; 0 keeps them apart. */
export function cutTaggerWindows(passage: Passage, windowTokens: number, packedTokens = windowTokens): TaggerWindow[] {
  const runs: Range[] = [];
  for (const { start, end } of passage.sentences) {
    const last = runs.at(-1);
    if (last && passage.tokenCount({ start: last.start, end }) <= packedTokens) last.end = end;
    else runs.push({ start, end });
  }
  return runs.flatMap((run) =>
    passage.tokenCount(run) <= windowTokens ? windowOver(passage, run) : slideOver(passage, run, windowTokens),
  );
}

export function taggerFeeds(windows: readonly TaggerWindow[]): Feeds {
  const sequences = windows.map(({ tokens }) => tokens);
  const length = longest(sequences);
  const data = Int32Array.from(windows.flatMap(({ rows }, window) => rows.map((row) => window * length + row)));
  return { ...tokenFeeds(sequences), wordRows: { shape: [data.length], data } };
}
