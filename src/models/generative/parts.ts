import type { Token } from "../../backbones/token-batch.js";
import { indicesOf, type Range } from "../../document/words.js";
import { type Passage, type Pieces, TAGS } from "../passage.js";
import { append, special } from "../sequence.js";
import type { GenerativeConfig } from "./config.js";

/** A stretch of a document as the encoder reads it. */
export interface Part {
  passage: Passage;
  words: Range;
  tokens: Token[];
  /** For each row, the index of its word in the passage. The lead and the special tokens have none. */
  wordAt: (number | undefined)[];
}

export const leadTokens = ({ partTokens }: GenerativeConfig): number => Math.floor(partTokens / 8);

/** The first words of a part that had core events. Later parts are read behind them, and give only what is new. */
export function leadOf({ passage, words }: Pick<Part, "passage" | "words">, config: GenerativeConfig): Pieces[] {
  return indicesOf(words)
    .filter((word) => passage.tokenCount({ start: words.start, end: word + 1 }) <= leadTokens(config))
    .map((word) => ({ ...passage.pieces[word], tag: TAGS.trigger }));
}

export function partOver(passage: Passage, words: Range, lead?: readonly Pieces[]): Part {
  const { first, separator } = passage.tokenizer;
  const tokens: Token[] = [];
  for (const pieces of [special(first), ...(lead ? [...lead, special(separator)] : [])]) append(tokens, pieces);
  const wordAt: Part["wordAt"] = tokens.map(() => undefined);
  for (const word of indicesOf(words)) wordAt.push(...append(tokens, passage.pieces[word]).map(() => word));
  append(tokens, special(separator));
  return { passage, words, tokens, wordAt };
}
