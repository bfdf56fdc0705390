import { Tokenizer } from "@huggingface/tokenizers";
import { z } from "zod";
import { InputError } from "../errors.js";
import { decodeJson } from "../validation.js";

export const TOKENIZER_FILE = "tokenizer.json";
const CACHED_WORDS = 100_000;

/** A Hugging Face tokenizer, applied one word at a time so that spacing cannot change the ids. */
export class WordTokenizer {
  /** The ids that open and close a sequence: [CLS] and [SEP], or their like. */
  readonly first: number;
  readonly separator: number;
  /** The id that hid a token in pretraining. */
  readonly mask: number;
  private readonly tokenizer: Tokenizer;
  private readonly cache = new Map<string, number[]>();

  constructor(readonly definition: object) {
    this.tokenizer = new Tokenizer(definition, {});
    [this.first, this.separator] = this.tokenizer.encode("").ids;
    if (this.separator === undefined) throw new Error("it has no start and end tokens");
    this.mask = this.tokenizer.token_to_id("<mask>") ?? this.tokenizer.token_to_id("[MASK]") ?? this.ids("_")[0];
  }

  /** Empty for a word that the tokenizer strips, such as a control character. */
  ids(word: string): number[] {
    let ids = this.cache.get(word);
    if (!ids) {
      if (this.cache.size >= CACHED_WORDS) this.cache.clear();
      ids = this.tokenizer.encode(` ${word}`, { add_special_tokens: false }).ids as number[];
      this.cache.set(word, ids);
    }
    return ids;
  }
}

export function decodeTokenizer(file: Uint8Array): WordTokenizer {
  const definition = decodeJson(file, z.looseObject({ model: z.looseObject({}) }));
  try {
    return new WordTokenizer(definition);
  } catch (error) {
    throw new InputError(`not a usable tokenizer (${(error as Error).message}). Get a fresh copy.`);
  }
}
