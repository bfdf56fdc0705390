import { longest, type Token, tokenFeeds } from "../../backbones/token-batch.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { Feeds } from "../../tensor/program.js";
import type { Passage } from "../passage.js";
import { append, special } from "../sequence.js";
import type { TaggerConfig } from "./tagger-config.js";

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
  return cutUp(passage, sentence, windowTokens - 2 * margin).map(({ start, end }) => {
    const read = {
      start: reach(passage, start, sentence.start, margin),
      end: reach(passage, end, sentence.end, margin),
    };
    return windowOver(passage, { start, end }, read);
  });
}

/** Runs of whole sentences of up to `tokens` each; a longer sentence is a run of its own. */
function packSentences(passage: Passage, tokens: number, within: Range): Range[] {
  const runs: Range[] = [];
  for (let start = within.start; start < within.end;) {
    const end = Math.min(within.end, passage.sentences[passage.sentenceOf[start]].end);
    const last = runs.at(-1);
    if (last && passage.tokenCount({ start: last.start, end }) <= tokens) last.end = end;
    else runs.push({ start, end });
    start = end;
  }
  return runs;
}

/** Cuts a range into pieces of up to `tokens` each, and at least one word. */
function cutUp(passage: Passage, range: Range, tokens: number): Range[] {
  const pieces: Range[] = [];
  for (let start = range.start; start < range.end;) {
    const end = Math.max(start + 1, reach(passage, start, range.end, tokens));
    pieces.push({ start, end });
    start = end;
  }
  return pieces;
}

const whole = (passage: Passage): Range => ({ start: 0, end: passage.words.length });

/** Stretches of up to `tokens` that end with a sentence where they can. */
export function cutBlocks(passage: Passage, tokens: number): Range[] {
  return packSentences(passage, tokens, whole(passage)).flatMap((run) => cutUp(passage, run, tokens));
}

/** Windows that label each word of `block` once. Document-level encoding packs sentences up to `packedTokens`. */
export function cutTaggerWindows(
  passage: Passage,
  { windowTokens, encoding }: TaggerConfig,
  packedTokens = windowTokens,
  block = whole(passage),
): TaggerWindow[] {
  return packSentences(passage, encoding === "sentence" ? 0 : packedTokens, block).flatMap((run) =>
    passage.tokenCount(run) <= windowTokens ? windowOver(passage, run) : slideOver(passage, run, windowTokens),
  );
}

export function taggerFeeds(windows: readonly Pick<TaggerWindow, "tokens" | "rows">[]): Feeds {
  const sequences = windows.map(({ tokens }) => tokens);
  const length = longest(sequences);
  const data = Int32Array.from(windows.flatMap(({ rows }, window) => rows.map((row) => window * length + row)));
  return { ...tokenFeeds(sequences), wordRows: { shape: [data.length], data } };
}
