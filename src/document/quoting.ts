import type { Span } from "./document.js";
import { splitSentences } from "./sentences.js";
import { proseWords, wordRange } from "./words.js";

/** A long sentence is quoted only this many words to each side of the span, with an ellipsis. */
const QUOTED_WORDS = 40;

/** A function that quotes the sentence around a span of `text`. */
export function quoter(text: string): (span: Span) => [before: string, marked: string, after: string] {
  const words = proseWords(text);
  const sentences = splitSentences(text, words);
  return (span) => {
    if (words.length === 0) return ["", span.text, ""];
    const marked = wordRange(words, span);
    const around = wordRange(sentences, marked);
    const [opening, closing] = [sentences[around.start].start, sentences[around.end - 1].end];
    const first = Math.max(opening, marked.start - QUOTED_WORDS);
    const last = Math.min(closing, marked.end + QUOTED_WORDS);
    return [
      (first > opening ? "… " : "") + text.slice(words[first].start, span.start),
      span.text,
      text.slice(span.end, words[last - 1].end) + (last < closing ? " …" : ""),
    ];
  };
}
