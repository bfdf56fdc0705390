import { once } from "node:events";

/** Resolves at the first Ctrl-C or SIGTERM. A second ends the process at once. */
export async function stopSignal(): Promise<void> {
  const listening = new AbortController();
  await Promise.race(["SIGTERM", "SIGINT"].map((name) => once(process, name, listening)));
  listening.abort();
}
