import type { Span } from "./document.js";

/** Word indices, with the end exclusive. */
export interface Range {
  start: number;
  end: number;
}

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

/** The first index below `length` at which `reached` holds, given that it then goes on holding. */
function firstIndex(length: number, reached: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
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
