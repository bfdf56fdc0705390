import type { WordTokenizer } from "../backbones/tokenizer.js";
import { type Span, spanOf } from "../document/document.js";
import { splitSentences } from "../document/sentences.js";
import { proseWords, type Range, splitWords, wordRange } from "../document/words.js";

/** A word as the backbone reads it. */
export interface Pieces {
  ids: readonly number[];
  tag: number;
}

/** Rows of the tag embedding. An uncased backbone learns letter case from the first three. */
export const TAGS = { plain: 0, capitalised: 1, capitals: 2, trigger: 3, firstMarker: 4, firstTwins: 124 } as const;

/** The model reads this much of a word, such as a hash or an encoded image. Spans still cover all of it. */
const MAX_PIECES = 32;
const MAX_LETTERS = 64;

/** Spellings that mean the same get the same ids. */
function plainSpelling(word: string): string {
  return word
    .normalize("NFC")
    .replace(/\u00AD/g, "")
    .replace(/[“”„]/, '"')
    .replace(/[‘’]/, "'")
    .slice(0, MAX_LETTERS);
}

export function piecesOf(tokenizer: WordTokenizer, word: string): Pieces {
  const ids = tokenizer.ids(plainSpelling(word));
  const tag = /^\p{Lu}{2,}$/u.test(word) ? TAGS.capitals : /^\p{Lu}/u.test(word) ? TAGS.capitalised : TAGS.plain;
  return { ids: ids.length > 0 ? ids.slice(0, MAX_PIECES) : tokenizer.ids("_"), tag };
}

/** The words of a template or a question. */
export function encodePhrase(tokenizer: WordTokenizer, phrase: string): (Pieces & { text: string })[] {
  return splitWords(phrase).map(({ text }) => ({ ...piecesOf(tokenizer, text), text }));
}

/** A text cut into words, sentences and tokens, once, for all of the models. */
export class Passage {
  readonly words: readonly Span[];
  readonly sentences: readonly Range[];
  /** For each word, its sentence's index and its tokens. */
  readonly sentenceOf: Int32Array;
  readonly pieces: readonly Pieces[];
  private readonly tokensBefore: Int32Array;

  constructor(
    readonly text: string,
    readonly tokenizer: WordTokenizer,
  ) {
    this.words = proseWords(text);
    this.sentences = splitSentences(text, this.words);
    this.sentenceOf = new Int32Array(this.words.length);
    for (const [index, { start, end }] of this.sentences.entries()) this.sentenceOf.fill(index, start, end);
    this.pieces = this.words.map((word) => piecesOf(tokenizer, word.text));
    this.tokensBefore = new Int32Array(this.words.length + 1);
    for (const [index, { ids }] of this.pieces.entries()) {
      this.tokensBefore[index + 1] = this.tokensBefore[index] + ids.length;
    }
  }

  tokenCount({ start, end }: Range): number {
    return this.tokensBefore[end] - this.tokensBefore[start];
  }

  /** Whether a word begins both a sentence and a line, as the one after a headline does. */
  opensParagraph(word: number): boolean {
    const gap = this.text.slice(this.words[word - 1]?.end, this.words[word].start);
    return this.sentences[this.sentenceOf[word]].start === word && /[\r\n]/.test(gap);
  }

  rangeOf(span: Span): Range {
    return wordRange(this.words, span);
  }

  spanOf({ start, end }: Range): Span {
    return spanOf(this.text, this.words[start].start, this.words[end - 1].end);
  }
}
