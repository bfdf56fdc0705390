import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Piscina } from "piscina";
import { InputError } from "../errors.js";
import { type LoadOptions, loadExtractor } from "../extractor/load.js";
import { defaultThreads } from "../tensor/runtime.js";
import { createApp } from "./app.js";
import { isLoopback } from "./guards.js";
import type { Job, Outcome } from "./worker.js";

export interface ServeOptions extends Omit<LoadOptions, "schema"> {
  model?: string;
  /** Any host but loopback needs a `token`. */
  host?: string;
  port?: number;
  token?: string;
  /** Each holds its own copy of the model. */
  workers?: number;
  maxBodyBytes?: number;
  maxQueue?: number;
}

export interface Server {
  url: string;
  /** Takes no new requests, and resolves once the open ones are answered. */
  close(): Promise<void>;
}

/** Serves extraction over HTTP. Models run in worker threads, since a run blocks the thread that it is on. */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  const { model, precision, token, host = "127.0.0.1", port = 8080, maxBodyBytes = 1_000_000, maxQueue = 64 } = options;
  const { workers = Math.min(4, defaultThreads()), threads = Math.max(1, Math.floor(defaultThreads() / workers)) } =
    options;
  const onLoopback = isLoopback(host);
  if (!onLoopback && !token) {
    throw new InputError(
      `${host} is open to other machines, so it needs a token. Set DOCEVENTS_TOKEN, or drop --host.`,
    );
  }
  // Loading it here first downloads it once, and reports a bad model as itself and not as a failed worker.
  await loadExtractor(model, options);

  const pool = new Piscina<Job, Outcome>({
    filename: new URL("../../dist/server/worker.js", import.meta.url).href,
    workerData: { model, options: { precision, threads } },
    minThreads: workers,
    maxThreads: workers,
  });
  const app = createApp((job) => pool.run(job), { onLoopback, token, maxBodyBytes, maxQueue });
  const server = createServer({ requestTimeout: 60_000 }, getRequestListener(app.fetch));
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    await pool.close();
    throw new InputError(
      `cannot listen on ${host}:${port} (${(error as Error).message}). Choose another --port or --host.`,
    );
  }

  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      // A kept-alive connection would otherwise hold the server open after its last answer.
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(sweep);
      await pool.close();
    },
  };
}
