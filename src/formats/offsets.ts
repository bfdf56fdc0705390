import { firstIndex } from "../collections.js";

/** Converts between our UTF-16 offsets and those of a tool that counts some pairs of units as one character. */
export class Offsets {
  /** Our offset of each of the tool's. */
  private readonly starts: number[];

  private constructor(text: string, character: RegExp) {
    this.starts = [...Array.from(text.matchAll(character), ({ index }) => index), text.length];
  }

  /** As Python, brat and Label Studio count. */
  static codePoints(text: string): Offsets {
    return new Offsets(text, /./gsu);
  }

  /** Code points first. Then the ways that real files deviate: line ends changed after labelling, and older tools. */
  static candidates(text: string): Offsets[] {
    const others = [text.includes("\r\n") ? /\r\n|./gsu : [], /[\u{10000}-\u{10FFFF}]/u.test(text) ? /./gs : []];
    return [Offsets.codePoints(text), ...others.flat().map((character) => new Offsets(text, character))];
  }

  toOurs(offset: number): number | undefined {
    return this.starts[offset];
  }

  toTheirs(offset: number): number {
    return firstIndex(this.starts.length, (index) => this.starts[index] >= offset);
  }
}
