import { spawn } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { createApp } from "../src/server/app.js";
import { serve } from "../src/server/index.js";
import { MAIN } from "./helpers.js";

const server = await serve({ port: 0, workers: 1, threads: 1, maxBodyBytes: 100_000 });
afterAll(() => server.close());
const JSON_TYPE = { "content-type": "application/json" };
const LONG = "Police arrested a man after the attack. ".repeat(400);

/** Node's own client, since fetch will not send a Host header of ours. */
function open(url, headers, method = "POST") {
  const sent = request(url, { method, headers, agent: false });
  const answer = once(sent, "response").then(async ([response]) => ({
    status: response.statusCode,
    body: JSON.parse(await text(response)),
  }));
  return { sent, answer };
}
function call(path, body, headers = {}) {
  const { sent, answer } = open(server.url + path, { ...JSON_TYPE, ...headers }, body === undefined ? "GET" : "POST");
  sent.end(body);
  return answer;
}

test("POST /extract takes a document or plain text", async () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  const asJson = await call("/extract?core=true", JSON.stringify({ text: "Police arrested José." }));
  expect(asJson.body.events[0].arguments).toMatchObject([{ role: "Jailer" }, { text: "José" }]);
  expect(await call("/extract", "Police arrested José.", { "content-type": "text/plain; charset=utf-8" })).toEqual(
    asJson,
  );
});

test.each([
  [400, "/extract", "{broken", {}, "broken JSON"],
  [400, "/extract", "{}", {}, '"text"'],
  [400, "/extract?given=all", '{"text":""}', {}, "given"],
  [403, "/extract", '{"text":""}', { host: "example.org" }, "Host"],
  [403, "/extract", '{"text":""}', { origin: "http://localhost.example.org" }, "Origin"],
  [403, "/extract", '{"text":""}', { origin: "null" }, "Origin"],
  [404, "/other", undefined, {}, "POST /extract"],
  [413, "/extract", "x".repeat(100_001), {}, "100000 bytes"],
  [413, "/extract", "x".repeat(100_001), { "transfer-encoding": "chunked" }, "100000 bytes"],
  [415, "/extract", "a=b", { "content-type": "application/x-www-form-urlencoded" }, "Content-Type"],
])("%i for a bad request to %s (%#)", async (status, path, body, headers, cause) => {
  expect(await call(path, body, headers)).toEqual({ status, body: { error: expect.stringContaining(cause) } });
});

test("it describes itself, and answers while it computes", async () => {
  let finished = false;
  const slow = call("/extract", JSON.stringify({ text: LONG })).finally(() => {
    finished = true;
  });
  const { body } = await call("/openapi.json");
  expect(body.components.schemas.Document.required).toEqual(["text"]);
  for (let check = 0; check < 10; check++) expect((await call("/health")).body).toEqual({ status: "ok" });
  expect(finished).toBe(false);
  expect((await slow).status).toBe(200);
});

test("a full queue gets 429, and off loopback a token is needed", async () => {
  await expect(serve({ host: "0.0.0.0" })).rejects.toThrow("needs a token");
  let release = () => {};
  const outcome = new Promise((resolve) => {
    release = () => resolve({ json: "{}" });
  });
  const app = createApp(() => outcome, { onLoopback: false, token: "secret", maxBodyBytes: 99, maxQueue: 2 });
  const post = (token) =>
    app.request("/extract", {
      method: "POST",
      body: "{}",
      headers: { ...JSON_TYPE, authorization: `Bearer ${token}` },
    });
  expect((await post("guess")).status).toBe(401);
  const waiting = [post("secret"), post("secret")];
  expect((await post("secret")).status).toBe(429);
  release();
  expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([200, 200]);
  expect((await post("secret")).status).toBe(200);
});

test("on SIGTERM it finishes its work and then exits", async () => {
  const child = spawn(process.execPath, [MAIN, "serve", "--port", "0", "--workers", "1"]);
  const [url] = String(await once(child.stderr, "data")).match(/http\S+/);
  const { sent, answer } = open(`${url}/extract`, { ...JSON_TYPE, expect: "100-continue" });
  await once(sent, "continue");
  child.kill("SIGTERM");
  sent.end(JSON.stringify({ text: LONG }));
  const [{ status, body }, exit] = await Promise.all([answer, once(child, "exit")]);
  expect([status, body.text, exit]).toEqual([200, LONG, [0, null]]);
});
