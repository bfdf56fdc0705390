// What each thread of a pool runs.
import { workerData } from "piscina";
import { InputError } from "../errors.js";
import { loadExtractor } from "../extractor/load.js";
import { type Job, type Outcome, perform } from "./job.js";

const extractor = await loadExtractor(workerData.model, workerData.options).catch((error) => {
  if (error instanceof InputError) return error;
  throw error;
});

/** With no job, it says only whether the model has loaded. */
export default async function run(job?: Job): Promise<Outcome> {
  if (extractor instanceof InputError) return { error: extractor.message };
  return job ? perform(extractor, job) : { json: "" };
}
