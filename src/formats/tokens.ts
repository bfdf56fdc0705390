import { type Span, spanOf } from "../document/document.js";
import { InputError } from "../errors.js";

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
