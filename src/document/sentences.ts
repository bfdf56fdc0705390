import type { Span } from "./document.js";
import type { Range } from "./words.js";

const ABBREVIATIONS = new Set(
  `Mr Mrs Ms Dr Prof Rev Fr St Mt Ft Jr Sr Gen Lt Col Maj Capt Cmdr Sgt Cpl Pvt Pfc Spc Adm Brig Det Insp Supt Gov Sen Rep
  Pres Hon Atty Inc Corp Co Ltd Bros Dept Ave Blvd No Fig vs v al Jan Feb Mar Apr Aug Sep Sept Oct Nov Dec`.split(
    /\s+/,
  ),
);
const PARAGRAPH_BREAK = /\n[^\S\n]*\n|\r[^\S\r\n]*\r|[\f\u2029]/;
const STOP = /^[.!?…。！？]$/;
const CLOSER = /^[”’)\]»]$/;
const OPENER = /^[\p{Lu}\p{Lo}“‘"'([«]/u;

/**
 * Sentences, as ranges of words. The rules read words and not spacing, since benchmark text is spaced like
 * "Lt . Gen ." and users' text is not. A single line break is no boundary: text is often hard-wrapped.
 */
export function splitSentences(text: string, words: readonly Span[]): Range[] {
  const sentences: Range[] = [];
  let start = 0;
  let stopped = false;
  let inQuotes = false;
  words.forEach((word, index) => {
    const before = words[index - 1];
    const newParagraph = index > 0 && PARAGRAPH_BREAK.test(text.slice(before.end, word.start));
    if (newParagraph) inQuotes = false;
    const closes = CLOSER.test(word.text) || (word.text === '"' && inQuotes);
    if (word.text === '"') inQuotes = !inQuotes;

    if (newParagraph || (stopped && !closes && OPENER.test(word.text))) {
      sentences.push({ start, end: index });
      start = index;
    }
    const abbreviated = word.text === "." && index > 0 && isAbbreviation(before.text);
    stopped = STOP.test(word.text) ? !abbreviated : stopped && closes;
  });
  if (start < words.length) sentences.push({ start, end: words.length });
  return sentences;
}

function isAbbreviation(word: string): boolean {
  return ABBREVIATIONS.has(word) || /^\p{Lu}$/u.test(word);
}
