import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { MAIN } from "./measure.js";

/** Starts a command that runs until it is stopped, and gives its first message. */
export async function startCommand(...args: string[]): Promise<{ said: string; stop(): Promise<unknown> }> {
  const child = spawn(process.execPath, [MAIN, ...args], { stdio: ["ignore", "ignore", "pipe"] });
  const [said] = await once(createInterface(child.stderr), "line");
  return { said, stop: async () => child.kill() && once(child, "exit") };
}

export async function startServer(): Promise<{ url: string; stop(): Promise<unknown> }> {
  const { said, stop } = await startCommand("serve", "--port", "0");
  return { url: said.replace("Listening on ", ""), stop };
}

/** Sends each text once, from so many clients at a time, and gives the statuses. */
export function post(url: string, texts: readonly string[], clients: number): Promise<number[]> {
  const send = async (body: string): Promise<number> => {
    const response = await fetch(`${url}/extract`, { method: "POST", body, headers: { "content-type": "text/plain" } });
    await response.arrayBuffer();
    return response.status;
  };
  return Readable.from(texts)
    .map(send, { concurrency: clients, highWaterMark: texts.length } as { concurrency: number })
    .toArray();
}
