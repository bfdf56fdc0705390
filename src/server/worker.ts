import { workerData } from "piscina";
import type { DocumentInput } from "../document/parse.js";
import { InputError } from "../errors.js";
import type { ExtractOptions } from "../extractor/extractor.js";
import { loadExtractor } from "../extractor/load.js";
import { parseJson } from "../validation.js";

export interface Job extends ExtractOptions {
  body: string;
  isJson: boolean;
}

/** JSON is parsed and written here too, so that the server's own thread stays free. */
export type Outcome = { json: string } | { error: string };

const extractor = await loadExtractor(workerData.model, workerData.options);

export default async function run({ body, isJson, ...options }: Job): Promise<Outcome> {
  try {
    return {
      json: JSON.stringify(await extractor.extract(isJson ? (parseJson(body) as DocumentInput) : body, options)),
    };
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}
