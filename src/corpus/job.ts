import type { DocumentInput } from "../document/parse.js";
import { InputError } from "../errors.js";
import type { ExtractOptions, Extractor } from "../extractor/extractor.js";
import { parseJson } from "../validation.js";

/** One document to extract from. It travels as text, so that only the worker spends time on parsing and writing JSON. */
export interface Job extends ExtractOptions {
  body: string;
  isJson: boolean;
}

/** A mistake in the input is an outcome. Any other failure is thrown. */
export type Outcome = { json: string } | { error: string };

/** Whatever does jobs: this thread, a pool of threads, or other machines. */
export interface Crew {
  /** How many open jobs keep it busy. */
  capacity: number;
  run(job: Job): Promise<Outcome>;
  close(): Promise<void>;
}

export async function perform(extractor: Extractor, { body, isJson, ...options }: Job): Promise<Outcome> {
  try {
    const input = isJson ? (parseJson(body) as DocumentInput) : body;
    return { json: JSON.stringify(await extractor.extract(input, options)) };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}
