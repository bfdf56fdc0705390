import { availableParallelism, totalmem } from "node:os";
import { Piscina } from "piscina";
import type { EncoderConfig } from "../backbones/encoder.js";
import { InputError } from "../errors.js";
import { type LoadOptions, precisionOf, prepareModel } from "../extractor/load.js";
import { usesInt8 } from "../tensor/devices.js";
import { defaultThreads } from "../tensor/runtime.js";
import type { Crew, Job, Outcome } from "./job.js";

export interface PoolOptions extends Omit<LoadOptions, "schema"> {
  model?: string;
  /** Documents read at once, each with its own copy of the model. The default is one a core, as far as memory goes, or one on a GPU. */
  workers?: number;
}

/** With this many jobs open for each worker, one long document does not leave the others idle. */
const JOBS_EACH = 16;
const HOUR_MS = 3_600_000;

/** One a core, as far as half of the memory goes. A worker holds its weights about five times: stored, and packed for each graph. */
function defaultWorkers(
  { layers, decoderLayers = 0, width, vocabulary }: EncoderConfig,
  precision: "int8" | "fp32",
): number {
  const weightBytes =
    ((12 * layers + 16 * decoderLayers) * width + vocabulary) * width * (precision === "int8" ? 1 : 4);
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(memory / 2 / (100e6 + 5 * weightBytes))));
}

/** Models run in worker threads, since a run blocks the thread that it is on. */
export async function openPool(options: PoolOptions): Promise<Crew & { workers: number }> {
  const { model = "news", precision, device } = options;
  const { config } = await prepareModel(model, options);
  const { workers = usesInt8(options) ? defaultWorkers(config.backbone, precisionOf(options)) : 1 } = options;
  const { threads = Math.max(1, Math.floor(defaultThreads() / workers)) } = options;
  const pool = new Piscina<Job | undefined, Outcome>({
    filename: new URL("../../dist/corpus/thread.js", import.meta.url).href,
    workerData: { model, options: { precision, threads, device } },
    minThreads: workers,
    maxThreads: workers,
    closeTimeout: HOUR_MS,
  });
  const loaded = await pool.run(undefined);
  if ("error" in loaded) {
    await pool.close();
    throw new InputError(loaded.error);
  }
  // A thread that is stopped inside the runtime takes the process down, so running jobs are waited for.
  return {
    workers,
    capacity: JOBS_EACH * workers,
    run: (job) => pool.run(job),
    close: () => pool.close({ force: true }),
  };
}
