import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { createInterface } from "node:readline";
import { beforeAll, expect, test, vi } from "vitest";
import { extractCorpus, loadExtractor, streamDocuments } from "../src/index.js";
import { briefs, docevents, jsonl, MAIN, scratchFolder } from "./helpers.js";

const scratch = scratchFolder();
const RECORDS = briefs(40);
let corpus = "";
let undisturbed = "";
beforeAll(() => {
  corpus = scratch("corpus.jsonl", jsonl(RECORDS));
  undisturbed = docevents(["extract", corpus, "--workers", "1"]).stdout;
});

const start = (...args) => spawn(process.execPath, [MAIN, "extract", ...args]);
const sizeOf = (path) => (existsSync(path) ? statSync(path).size : 0);
const leftovers = (out) => [".partial", ".journal"].filter((extension) => existsSync(out + extension));

/** Starts a run that cannot end, since its input stays open, and gives it once it has done `count` documents. */
async function runningUpTo(count, out) {
  const child = start("--out", out, "--workers", "1");
  child.stdin.write(jsonl(RECORDS.slice(0, count)));
  const done = () => readFileSync(`${out}.journal`, "utf8").split("\n").length - 2;
  await vi.waitFor(() => expect(done()).toBe(count), { timeout: 60_000 });
  return child;
}

async function stoppedAfter(count, out, signal = "SIGKILL") {
  const child = await runningUpTo(count, out);
  child.kill(signal);
  await once(child, "exit");
}

test("workers give one thread's results, in the input's order", async () => {
  const found = [];
  for await (const { document } of extractCorpus(streamDocuments(corpus), { workers: 2 })) found.push(document);
  expect(jsonl(found)).toBe(undisturbed);
  expect(found[7]).toEqual(await (await loadExtractor()).extract(RECORDS[7]));
});

test("the library reads only a little ahead, and hands over a bad document's error", async () => {
  let taken = 0;
  function* endless() {
    for (;;) yield ++taken === 2 ? { text: 7 } : "Police arrested a man.";
  }
  const results = [];
  for await (const result of extractCorpus(endless(), { workers: 2 })) if (results.push(result) === 3) break;
  expect(results.map(({ error }) => error?.message)).toEqual([
    undefined,
    expect.stringContaining("text is 7"),
    undefined,
  ]);
  expect(taken).toBeLessThan(100);
});

test("bad records are reported with their places, the rest go on, and the status says so", () => {
  const lines = ["{broken\n", jsonl(RECORDS.slice(0, 2)), '{"body":"x"}\n', jsonl(RECORDS.slice(2, 3))];
  const { status, stdout, stderr } = docevents([
    "extract",
    scratch("bad.jsonl", lines.join("")),
    scratch("a.txt", "%PDF-1"),
  ]);
  expect(stdout).toBe(`${undisturbed.split("\n").slice(0, 3).join("\n")}\n`);
  expect(stderr).toMatch(
    /bad.jsonl:1: broken JSON.*\n.*bad.jsonl:4: no field "text".*\n.*a.txt: this is a PDF.*\n(\d+ done \|.*\n)*.* 3 failed/,
  );
  expect(status).toBe(2);
});

test("a run in which everything fails leaves an earlier result alone", () => {
  const out = scratch("earlier.jsonl", "Mine.");
  expect(docevents(["extract", "--out", out], '{"body":"x"}').status).toBe(1);
  expect([readFileSync(out, "utf8"), ...leftovers(out)]).toEqual(["Mine."]);
});

test.each(["SIGINT", "SIGKILL"])("after %s the same command goes on, and loses and repeats nothing", async (signal) => {
  const out = scratch(`${signal}.jsonl`);
  await stoppedAfter(17, out, signal);
  expect(existsSync(out)).toBe(false);
  const { stderr } = docevents(["extract", "--out", out], jsonl(RECORDS));
  expect(stderr).toContain("40, 17 of them by the run that was stopped");
  expect([readFileSync(out, "utf8"), ...leftovers(out)]).toEqual([undisturbed]);
});

test("a result that was cut short, and all from a changed document on, are done again", async () => {
  const [cut, changed] = ["cut.jsonl", "changed.csv"].map((name) => scratch(name));
  await Promise.all([stoppedAfter(20, cut), stoppedAfter(20, changed)]);
  truncateSync(`${cut}.partial`, sizeOf(`${cut}.partial`) - 5);
  expect(docevents(["extract", corpus, "--out", cut]).stderr).toContain("19 of them");
  expect(readFileSync(cut, "utf8")).toBe(undisturbed);

  const edited = jsonl(RECORDS.slice(0, 12).with(9, { id: "new", text: "Rebels attacked the town.", page: 3 }));
  expect(docevents(["extract", "--out", changed], edited).stderr).toContain("12, 9 of them");
  expect(readFileSync(changed, "utf8")).toBe(`\uFEFF${docevents(["extract", "--format", "csv"], edited).stdout}`);
});

test("a second run cannot write where one is writing", async () => {
  const out = scratch("busy.jsonl");
  const child = await runningUpTo(1, out);
  expect(docevents(["extract", corpus, "--out", out]).stderr).toContain("another run is writing");
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

test("when the disk takes no more, the run stops with the cause, and goes on later", () => {
  const out = scratch("full.jsonl");
  const args = [process.execPath, MAIN, "extract", corpus, "--out", out];
  const { status, stderr } = spawnSync("bash", ["-c", 'ulimit -f 20; exec "$@"', "bash", ...args], {
    encoding: "utf8",
  });
  expect([status, sizeOf(`${out}.partial`)]).toEqual([1, 20 * 1024]);
  expect(stderr).toMatch(/Run the same command to go on.\ndocevents: EFBIG/);
  expect(docevents(args.slice(2)).stderr).toContain("by the run that was stopped");
  expect(readFileSync(out, "utf8")).toBe(undisturbed);
});

test("each line of a pipe is answered before the next comes, and a closed pipe ends quietly", async () => {
  const child = start();
  const errors = child.stderr.toArray();
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  for (const record of RECORDS.slice(0, 2)) {
    child.stdin.write(jsonl([record]));
    expect(JSON.parse((await answers.next()).value).id).toBe(record.id);
  }
  child.stdout.destroy();
  child.stdin.write(jsonl(RECORDS));
  expect(await once(child, "exit")).toEqual([0, null]);
  expect((await errors).join("")).not.toMatch(/docevents:|Error/);
});
