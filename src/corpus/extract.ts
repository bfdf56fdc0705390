import { once } from "node:events";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { Document } from "../document/document.js";
import type { DocumentInput } from "../document/parse.js";
import { InputError } from "../errors.js";
import { checkOptions, type ExtractOptions } from "../extractor/extractor.js";
import { findModel, loadExtractor } from "../extractor/load.js";
import { type Crew, perform } from "./job.js";
import type { PoolOptions } from "./pool.js";
import type { QueueOptions } from "./redis-link.js";

export interface CorpusOptions extends ExtractOptions, PoolOptions, Partial<QueueOptions> {}

/** A document that fails does not stop the others. */
export type CorpusResult<Input> = { input: Input } & (
  | { document: Document; error?: undefined }
  | { document?: undefined; error: InputError }
);

/** Fewer documents than this are not worth starting threads for. A slow source counts as a long one. */
const MANY = 16;
const PATIENCE_MS = 150;

async function inThisThread({ model, ...options }: CorpusOptions): Promise<Crew> {
  const extractor = await loadExtractor(model, options);
  return { capacity: 1, run: (job) => perform(extractor, job), close: () => extractor.release() };
}

async function crewFor(options: CorpusOptions, isMany: Promise<boolean>): Promise<Crew> {
  const { redis, workers } = options;
  if (redis) return (await import("./redis.js")).openQueue({ ...options, redis });
  const isShared = workers ? workers > 1 : await Promise.race([isMany, setTimeout(PATIENCE_MS, true, { ref: false })]);
  return isShared ? (await import("./pool.js")).openPool(options) : inThisThread(options);
}

/** Extracts from any number of documents, on every core or on other machines. Results come in the input's order. */
export async function* extractCorpus<Input extends string | DocumentInput>(
  inputs: Iterable<Input> | AsyncIterable<Input>,
  options: CorpusOptions = {},
): AsyncGenerator<CorpusResult<Input>> {
  const { model = "news", given, core, minScore } = options;
  checkOptions((await findModel(model)).config, options);
  const { promise: isMany, resolve: settle } = Promise.withResolvers<boolean>();
  async function* counted(): AsyncGenerator<Input> {
    let count = 0;
    for await (const input of inputs) {
      if (++count === MANY) settle(true);
      yield input as Input;
    }
    settle(false);
  }
  const waiting = Readable.from(counted(), { highWaterMark: MANY });
  let crew: Crew | undefined;
  try {
    await once(waiting, "readable");
    // An error in reading is thrown when its turn comes.
    waiting.on("error", () => settle(false));
    crew = await crewFor(options, isMany);
    const { run, capacity } = crew;
    const resultOf = async (input: Input): Promise<CorpusResult<Input>> => {
      const isJson = typeof input !== "string";
      const outcome = await run({ body: isJson ? JSON.stringify(input) : input, isJson, given, core, minScore }).catch(
        ({ message }: Error) => ({ error: `extraction failed (${message}). Leave it out, or report this as a bug.` }),
      );
      return "json" in outcome
        ? { input, document: JSON.parse(outcome.json) }
        : { input, error: new InputError(outcome.error) };
    };
    yield* waiting.map(resultOf, { concurrency: capacity });
  } finally {
    waiting.destroy();
    await crew?.close();
  }
}
