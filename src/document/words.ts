import { firstIndex } from "../collections.js";
import type { Span } from "./document.js";

/** A stretch of words, or of characters, with the end exclusive. */
export interface Range {
  start: number;
  end: number;
}

export const overlaps = (a: Range, b: Range): boolean => a.start < b.end && b.start < a.end;

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}";
const INVISIBLE = "\\s\\p{Cc}\\p{Cf}";
// A run of letters and digits, or any other single character with its accents and emoji modifiers.
const WORD = new RegExp(
  `(?:(?![${UNSPACED}])[\\p{L}\\p{N}][\\p{M}\\u00AD]*){1,1000}|` +
    `[^${INVISIBLE}](?:[\\p{M}\\p{Emoji_Modifier}]|\\u200D\\p{Extended_Pictographic}){0,1000}`,
  "gu",
);

/** Splits at spaces and at every punctuation mark, so "Lt. Gen." and "Lt . Gen ." are the same four words. */
export function splitWords(text: string): Span[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
    text: word,
  }));
}

const MARKUP = new RegExp(
  [
    // Markdown's headings, quotes, lists and rules; its emphasis; and all of a link but its text.
    /^ {0,3}(?:#{1,6} |(?:> ?)+|[-+] |[-=]{3,}$)/u,
    /[*`]+|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    /!?\[(?=[^[\]]{0,300}\]\()|\]\([^()\s]{0,2000}(?: "[^"]{0,300}")?\)/u,
    // A terminal's colour codes.
    /(?!\s)\p{Cc}\[[\d;]{1,20}m/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gmu",
);

/** The words that a model reads: those of `splitWords`, less any markup. */
export function proseWords(text: string): Span[] {
  return splitWords(text.replace(MARKUP, (markup) => " ".repeat(markup.length)));
}

/** The words that a span touches: the nearest one, if it touches none. */
export function wordRange(words: readonly Range[], span: Range): Range {
  const start = Math.min(
    firstIndex(words.length, (index) => words[index].end > span.start),
    words.length - 1,
  );
  const end = firstIndex(words.length, (index) => words[index].start >= span.end);
  return { start, end: Math.max(end, start + 1) };
}

export function indicesOf({ start, end }: Range): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}
