import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { text } from "node:stream/consumers";
import { Worker } from "bullmq";
import { Redis } from "ioredis";
import { afterAll, test as always, expect, vi } from "vitest";
import { briefs, docevents, jsonl, MAIN, scratchFolder } from "./helpers.js";

const isInstalled = !spawnSync("redis-server", ["--version"]).error;
const test = always.runIf(isInstalled);
const scratch = scratchFolder();
const children = [];

function run(command, ...args) {
  const child = spawn(command, args, { cwd: scratch("") });
  children.push(child);
  return child;
}

async function says(stream, words) {
  let said = "";
  stream.on("data", (chunk) => {
    said += chunk;
  });
  await vi.waitFor(() => expect(said).toContain(words), { timeout: 60_000 });
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const command = (queue, ...args) => run(process.execPath, MAIN, ...args, "--redis", url, "--queue", queue);

async function worker(queue) {
  const child = command(queue, "worker", "--workers", "1", "--threads", "1");
  await says(child.stderr, "Taking documents");
  return child;
}

async function finished(child) {
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return { stdout, stderr, status };
}

const port = await freePort();
if (isInstalled) {
  const server = run(
    "redis-server",
    "--bind",
    "127.0.0.1",
    "--port",
    String(port),
    "--save",
    "",
    "--requirepass",
    "sesame",
  );
  await says(server.stdout, "Ready to accept");
}
const url = `redis://:sesame@127.0.0.1:${port}`;
const redis = new Redis(url, { maxRetriesPerRequest: null, lazyConnect: !isInstalled });
afterAll(() => {
  redis.disconnect();
  for (const child of children) child.kill("SIGKILL");
});

test.concurrent("with a worker killed mid-run, the output is an undisturbed run's, and no text stays in Redis", async () => {
  const corpus = scratch("corpus.jsonl", jsonl(briefs(60)));
  const doomed = await worker("killed");
  const result = finished(command("killed", "extract", corpus));
  await vi.waitFor(async () => expect(await redis.llen("docevents:killed:active")).toBe(2), {
    timeout: 60_000,
    interval: 2,
  });
  doomed.kill("SIGKILL");
  const survivor = await worker("killed");
  expect(await result).toMatchObject({
    status: 0,
    stdout: (await finished(run(process.execPath, MAIN, "extract", corpus))).stdout,
  });

  expect(await redis.keys("docevents:killed:*-*-*")).toEqual([]);
  expect(await redis.xlen("docevents:killed:events")).toBe(0);
  survivor.kill("SIGTERM");
  expect(await once(survivor, "exit")).toEqual([0, null]);
});

test.concurrent("a document that always fails is tried three times and reported, and the rest go on", async () => {
  let tries = 0;
  const process = async ({ data: { body } }) => {
    if (!body.includes("poison")) return { json: body };
    tries++;
    throw new Error("out of memory");
  };
  const mock = new Worker("failing", process, { connection: redis, prefix: "docevents" });
  const corpus = scratch("three.jsonl", jsonl(["first", "poison", "last"].map((text) => ({ text }))));
  const { status, stdout, stderr } = await finished(command("failing", "extract", corpus));
  await mock.close();
  expect([status, tries, stdout.match(/first|poison"|last/g)]).toEqual([2, 3, ["first", "last"]]);
  expect(stderr).toMatch(/three.jsonl:2: it failed on every worker .*out of memory/);
});

test.concurrent("a worker or a run with another model is refused", async () => {
  await worker("held");
  for (const args of [["worker"], ["extract", scratch("story.txt", "Text.")]]) {
    const { status, stderr } = await finished(command("held", ...args, "--model", "news-base"));
    expect([status, stderr]).toEqual([1, expect.stringContaining("in use with another model")]);
  }
});

test("an absent server or a wrong password is told without the password", async () => {
  for (const address of [`redis://:secret@127.0.0.1:${await freePort()}`, url.replace("sesame", "secret")]) {
    const { status, stderr } = docevents(["extract", "--redis", address], "Text.");
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^docevents: cannot use Redis at 127.0.0.1:\d+ .*\n$/)]);
    expect(stderr).not.toContain("secret");
  }
});
