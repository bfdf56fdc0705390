import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { openPool, type PoolOptions } from "../corpus/pool.js";
import { InputError } from "../errors.js";
import { createApp } from "./app.js";
import { isLoopback } from "./guards.js";

export interface ServeOptions extends PoolOptions {
  /** Any host but loopback needs a `token`. */
  host?: string;
  port?: number;
  token?: string;
  maxBodyBytes?: number;
  maxQueue?: number;
}

export interface Server {
  url: string;
  /** Takes no new requests, and resolves once the open ones are answered. */
  close(): Promise<void>;
}

/** Serves extraction over HTTP. */
export async function serve(options: ServeOptions = {}): Promise<Server> {
  const { token, host = "127.0.0.1", port = 8080, maxBodyBytes = 1_000_000, maxQueue = 64 } = options;
  const onLoopback = isLoopback(host);
  if (!onLoopback && !token) {
    throw new InputError(
      `${host} is open to other machines, so it needs a token. Set DOCEVENTS_TOKEN, or drop --host.`,
    );
  }
  const pool = await openPool(options);
  const app = createApp(pool.run, { onLoopback, token, maxBodyBytes, maxQueue });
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
