import { z } from "zod";
import { type Span, spanOf } from "../document/document.js";
import { InputError } from "../errors.js";

export const offset = z.number().int();
export const tokenSpan = z.object({ start: offset, end: offset });

/** A text whose annotations count tokens. */
export class TokenText {
  constructor(
    readonly text: string,
    private readonly tokens: readonly { start: number; end: number }[],
  ) {}

  static joined(words: readonly string[]): TokenText {
    let start = 0;
    const tokens = words.map(({ length }) => {
      start += length + 1;
      return { start: start - length - 1, end: start - 1 };
    });
    return new TokenText(words.join(" "), tokens);
  }

  /** Finds the tokens in their own text, one after another; undefined if one is not there. */
  static aligned(text: string, words: readonly string[]): TokenText | undefined {
    const tokens: { start: number; end: number }[] = [];
    for (const word of words) {
      const start = text.indexOf(word, tokens.at(-1)?.end);
      if (start < 0 || /[\p{L}\p{N}]/u.test(text.slice(tokens.at(-1)?.end, start))) return undefined;
      tokens.push({ start, end: start + word.length });
    }
    return new TokenText(text, tokens);
  }

  /** `end` is exclusive; `what` names the annotation in an error. */
  span(start: number, end: number, what: string): Span {
    if (start < 0 || end > this.tokens.length || start >= end) {
      throw new InputError(
        `${what} runs from token ${start} to ${end}, and the text has ${this.tokens.length} tokens. ` +
          "Give offsets inside the text, with start before end.",
      );
    }
    return spanOf(this.text, this.tokens[start].start, this.tokens[end - 1].end);
  }
}
