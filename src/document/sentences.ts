import type { Span } from "./document.js";
import type { Range } from "./words.js";

const ABBREVIATIONS = new Set(
  `Mr Mrs Ms Dr Prof Rev Fr St Mt Ft Jr Sr Gen Lt Col Maj Capt Cmdr Sgt Cpl Pvt Pfc Spc Adm Brig Det Insp Supt Gov Sen Rep
  Pres Hon Atty Inc Corp Co Ltd Bros Dept Ave Blvd No Fig vs v al Jan Feb Mar Apr Aug Sep Sept Oct Nov Dec`.split(
    /\s+/,
  ),
);
const PARAGRAPH_BREAK = /\n[^\S\n]*\n|\r[^\S\r\n]*\r|[\f\u2029]/;
/** No editor wraps lines wider than this. */
const WIDEST_WRAP = 130;
const STOP = /^[.!?…。！？]$/;
const CLOSER = /^[”’)\]»]$/;
const OPENER = /^[\p{Lu}\p{Lo}“‘"'([«]/u;

/**
 * The offsets of the words that follow a line which its writer ended, such as a headline. In hard-wrapped text a line
 * ends because the next word does not fit; any other line that is followed by a capital was ended on purpose.
 */
function afterEndedLines(text: string): Set<number> {
  const lines = Array.from(text.matchAll(/\S.*/g), ({ 0: line, index }) => ({ line: line.trimEnd(), index }));
  const lengths = lines.map(({ line }) => line.length).sort((a, b) => a - b);
  // Not the very longest line, which may be an address that could not be wrapped.
  const width = lengths[Math.floor(0.9 * lengths.length)];
  const ended = lines.slice(1).filter(({ line }, before) => {
    const previous = lines[before].line;
    const withNextWord = previous.length + 1 + line.search(/\s|$/);
    const hadRoom = withNextWord <= 0.85 * width || width > WIDEST_WRAP;
    return (
      /^([-+*>]|#+) /.test(line) ||
      /^#+ /.test(previous) ||
      (hadRoom && !/^\p{Ll}/u.test(line) && !/[,;]$/.test(previous))
    );
  });
  return new Set(ended.map(({ line, index }) => index + Math.max(0, line.search(/[^\s#>*_`+-]/))));
}

/**
 * Sentences, as ranges of words. The rules read words and not spacing, since benchmark text is spaced like
 * "Lt . Gen ." and users' text is not.
 */
export function splitSentences(text: string, words: readonly Span[]): Range[] {
  const sentences: Range[] = [];
  const afterEndedLine = afterEndedLines(text);
  let start = 0;
  let stopped = false;
  let inQuotes = false;
  words.forEach((word, index) => {
    const before = words[index - 1];
    const newParagraph =
      index > 0 && (afterEndedLine.has(word.start) || PARAGRAPH_BREAK.test(text.slice(before.end, word.start)));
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
