// The end of a queue that does the work.
import { Worker } from "bullmq";
import type { Outcome } from "./job.js";
import { openPool } from "./pool.js";
import { type Order, openLink, type QueueOptions } from "./redis-link.js";

export interface QueueWorker {
  /** Takes no new documents, and resolves once those in hand are done. */
  close(): Promise<void>;
}

/** A worker that is silent for this long has died, and its documents go to the others. */
const LOCK_MS = 10_000;
/** A document is given up when this many workers more have died with it in hand. */
const DEATHS = 2;

/** Extracts from the documents that `extractCorpus` puts in a Redis queue, until it is closed. */
export async function startWorker(options: QueueOptions): Promise<QueueWorker> {
  const link = await openLink(options);
  const pool = await openPool(options).catch((error) => {
    link.close();
    throw error;
  });
  const worker = new Worker<Order, Outcome>(
    link.queue,
    async ({ data: { model, ...job } }) => {
      if (model !== link.model) throw new Error(`it is for the model ${model}, and this worker has ${link.model}`);
      return pool.run(job);
    },
    // One more than the threads, so that none waits for Redis between documents.
    {
      ...link.settings,
      concurrency: pool.workers + 1,
      lockDuration: LOCK_MS,
      stalledInterval: LOCK_MS / 4,
      maxStalledCount: DEATHS,
    },
  );
  worker.on("error", link.onError);
  await worker.waitUntilReady();
  return {
    async close() {
      await worker.close(link.settings.connection.status !== "ready");
      await pool.close();
      link.close();
    },
  };
}
