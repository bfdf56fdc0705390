import type { QueueOptions } from "../corpus/redis-link.js";
import { startWorker } from "../corpus/redis-worker.js";
import { stopSignal } from "./signals.js";
import { note, showDownload, showNote } from "./terminal.js";

export async function workerCommand(flags: QueueOptions): Promise<void> {
  const worker = await startWorker({ ...flags, onDownload: showDownload, onNote: showNote });
  const stopped = stopSignal();
  note(`Taking documents from ${new URL(flags.redis).host}`);
  await stopped;
  note("Finishing the documents in hand");
  await worker.close();
}
