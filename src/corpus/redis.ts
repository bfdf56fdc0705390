// The end of a queue that hands out documents.
import { randomUUID } from "node:crypto";
import { Queue, type Job as Queued, QueueEvents } from "bullmq";
import type { Crew, Job, Outcome } from "./job.js";
import { type Order, openLink, type QueueOptions } from "./redis-link.js";

/** Enough to keep a hundred cores busy. */
const OPEN_JOBS = 512;
const ATTEMPTS = 3;
/** How often a job is looked up, in case the news of it was missed or Redis has lost it. */
const LOOK_UP_MS = 5000;
/** Results are removed as they are fetched. Those of a run that was killed go after this. */
const KEPT = { age: 3600 };

export async function openQueue(options: QueueOptions): Promise<Crew> {
  const link = await openLink(options);
  // Results travel in the queue's events, so few of those are kept.
  const queue = new Queue<Order, Outcome>(link.queue, {
    ...link.settings,
    streams: { events: { maxLen: 4 * OPEN_JOBS } },
  });
  const events = new QueueEvents(link.queue, link.settings);
  queue.setMaxListeners(0).on("error", link.onError);
  events.on("error", link.onError);
  await events.waitUntilReady();
  if ((await queue.getWorkersCount()) === 0)
    options.onNote?.("waiting for a worker. Start one with: docevents worker --redis URL");

  const open = new Set<Queued<Order, Outcome>>();
  let closed = false;
  const submit = (job: Job, jobId: string): Promise<Queued<Order, Outcome>> =>
    queue.add(
      "extract",
      { ...job, model: link.model },
      { jobId, attempts: ATTEMPTS, removeOnComplete: KEPT, removeOnFail: KEPT },
    );

  async function outcomeOf(queued: Queued<Order, Outcome>, job: Job, id: string): Promise<Outcome> {
    while (!closed) {
      const outcome = await queued.waitUntilFinished(events, LOOK_UP_MS).catch(() => undefined);
      if (outcome) return outcome;
      const state = closed ? undefined : await queued.getState();
      if (state === "unknown") await submit(job, id);
      if (state === "failed") {
        const reason = (await queue.getJob(id))?.failedReason;
        return {
          error: `it failed on every worker that tried it (${reason}). Run it alone, without --redis, to see why.`,
        };
      }
    }
    return { error: "the run was stopped." };
  }

  return {
    capacity: OPEN_JOBS,
    async run(job) {
      const id = randomUUID();
      const queued = await submit(job, id);
      open.add(queued);
      const outcome = await outcomeOf(queued, job, id);
      open.delete(queued);
      await queue.remove(id);
      return outcome;
    },
    async close() {
      closed = true;
      if (link.settings.connection.status === "ready") {
        await Promise.all([...open].map(({ id }) => queue.remove(id as string)));
        if ((await queue.getJobCountByTypes("waiting", "active")) === 0) await queue.trimEvents(0);
      }
      await Promise.all([events.close(), queue.close()]);
      link.close();
    },
  };
}
