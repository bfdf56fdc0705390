import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseDocument } from "../src/document/parse.js";
import { evaluate, loadExtractor } from "../src/index.js";
import { openModel } from "../src/models/store.js";
import { AdamW } from "../src/training/adamw.js";
import { readCheckpoint } from "../src/training/checkpoint.js";
import { train } from "../src/training/index.js";
import { docevents, jsonl, MAIN, scratchFolder, TINY_BERT, TINY_ROBERTA } from "./helpers.js";
import { STORIES, story } from "./stories.js";

const scratch = scratchFolder();
const gold = STORIES.map((story) => parseDocument(story, ""));
const QUICK = { backbone: TINY_BERT, epochs: 4, evaluations: 2 };
const configOf = (folder) => JSON.parse(readFileSync(join(folder, "config.json"), "utf8"));

test.each([
  ["lora", "int8", TINY_ROBERTA, "shared"],
  ["lora", "adapters", TINY_BERT, "cross"],
  ["full", "fp32", TINY_BERT, "shared"],
])(
  "%s training overfits a few documents, saves as %s, reloads and scores",
  async (method, storage, backbone, decoder) => {
    const out = scratch(`${method}-${storage}`);
    const rates = { learningRate: 0.01, backboneLearningRate: 0.003 };
    const settings = { backbone, method, epochs: 300, dropout: 0, evaluations: 3, deeia: { decoder }, ...rates };
    await train({ train: STORIES, dev: STORIES, out, storage, settings, threads: 1 });
    for (const precision of ["int8", "fp32"]) {
      const { rawText, goldTriggers } = await evaluate(await loadExtractor(out, { precision, threads: 1 }), gold);
      const scores = [...Object.values(rawText.scores), ...Object.values(goldTriggers.scores)];
      expect(scores.map(({ f1 }) => f1)).toEqual([100, 100, 100, 100, 100, 100]);
    }
  },
);

test("a killed run resumes with the same command, and ends as an undisturbed one does", async () => {
  const data = scratch("stories.jsonl", jsonl(STORIES));
  const settings = scratch("settings.json", JSON.stringify({ backbone: TINY_BERT, epochs: 50, evaluations: 10 }));
  const command = (out) => [
    "train",
    "--train",
    data,
    "--dev",
    data,
    "--settings",
    settings,
    "--threads",
    "1",
    "--out",
    out,
  ];

  const child = spawn(process.execPath, [MAIN, ...command(scratch("killed"))]);
  child.stderr.on("data", (line) => String(line).includes("dev F1") && child.kill("SIGKILL"));
  await once(child, "exit");
  const { position } = await readCheckpoint(scratch("killed"));
  expect(position.done).toBeLessThan(1);

  const resumed = docevents(command(scratch("killed")));
  expect(resumed.stderr).toMatch(new RegExp(`step ${position.step + 1} \\| loss: .* tokens/s \\| \\d+:\\d\\d left`));
  expect(docevents(command(scratch("undisturbed"))).status).toBe(0);
  expect(configOf(scratch("killed")).weightsSha256).toBe(configOf(scratch("undisturbed")).weightsSha256);
});

test("another seed gives another model", async () => {
  for (const seed of [1, 2]) await train({ train: STORIES, out: scratch(`seed${seed}`), settings: { ...QUICK, seed } });
  expect(configOf(scratch("seed1")).weightsSha256).not.toBe(configOf(scratch("seed2")).weightsSha256);
});

test("a time limit ends the schedule, whatever the epochs", async () => {
  const reports = [];
  const settings = { ...QUICK, epochs: 1e9, maxMinutes: 0.005 };
  await train({
    train: STORIES,
    dev: STORIES,
    out: scratch("timed"),
    settings,
    onProgress: (now) => reports.push(now),
  });
  expect(reports.at(-1)).toMatchObject({ done: 1, secondsLeft: 0, dev: { score: expect.any(Number) } });
});

test("training never writes over other files or another run", async () => {
  mkdirSync(scratch("taken"));
  scratch("taken/notes.txt", "mine");
  await expect(train({ train: STORIES, out: scratch("taken"), settings: QUICK })).rejects.toThrow(
    "not an empty folder",
  );
  expect(readdirSync(scratch("taken"))).toEqual(["notes.txt"]);

  const out = scratch("first");
  await train({ train: STORIES, out, settings: QUICK });
  await expect(train({ train: STORIES, out, settings: { ...QUICK, seed: 5 } })).rejects.toThrow("seed is 1, not 5");
  await expect(train({ train: STORIES, out, settings: { ...QUICK, layers: 2 } })).rejects.toThrow("whose layers is");
  await expect(train({ train: STORIES.slice(1), out, settings: QUICK })).rejects.toThrow("whose train is");
});

test("with no dev part, one is held out, and a schema is inferred from events without entities", async () => {
  const many = Array.from({ length: 24 }, (_, index) => ({
    ...STORIES[index % 3],
    entities: [],
    text: `${STORIES[index % 3].text} ${index}`,
  }));
  const notes = [];
  await train({ train: many, out: scratch("held"), settings: QUICK, onNote: (note) => notes.push(note) });
  const { schema, links, provenance } = configOf(scratch("held"));
  expect(notes).toContain("2 of 24 documents are held out as dev");
  expect(provenance.stages).toMatchObject([{ data: { documents: 22 }, dev: [{}, {}] }]);
  expect([schema.entityTypes, schema.eventTypes.map(({ name }) => name), links]).toEqual([
    [],
    ["Arrest", "Attack", "Die"],
    undefined,
  ]);
});

test("a model goes on from the bundled one with a schema of its own, and is checked against a typed schema", async () => {
  await train({ train: STORIES, out: scratch("onward"), settings: { from: "news", epochs: 25 } });
  const { schema } = configOf(scratch("onward"));
  const extractor = await loadExtractor(scratch("onward"), { schema });
  expect((await evaluate(extractor, gold)).rawText.scores["Arg-C"].f1).toBeGreaterThan(80);
  await expect(loadExtractor("news", { schema })).rejects.toThrow("which the given schema lacks");
});

test("a model with word roles goes on to a schema with longer arguments, but keeps its layers", async () => {
  const from = scratch("short-spans");
  await train({ train: STORIES, out: from, settings: { ...QUICK, task: "arguments" } });
  const deal = story("d", "Norvik bought the old fish farm.", [["Buy", "bought", { Thing: "the old fish farm" }]]);
  await train({ train: [deal], out: scratch("long-spans"), settings: { from, steps: 2, task: "arguments" } });
  expect([from, scratch("long-spans")].map((folder) => configOf(folder).deeia.maxSpanWords)).toEqual([2, 4]);
  await expect(train({ train: [deal], out: scratch("cut"), settings: { from, layers: 2 } })).rejects.toThrow(
    "layers is 2",
  );
});

test("a model for arguments alone asks for triggers", async () => {
  await train({ train: STORIES, out: scratch("arguments"), settings: { ...QUICK, task: "arguments" } });
  const extractor = await loadExtractor(scratch("arguments"));
  await expect(extractor.extract("Text.")).rejects.toThrow("--given triggers");
  expect((await extractor.extract(STORIES[0], { given: "triggers" })).events).toHaveLength(3);
});

test("events with one trigger and type each get an argument of their own, above frozen layers", async () => {
  const both = story("both", "Police arrested Ade and Bola.", [
    ["Arrest", "arrested", { Jailer: "Police", Detainee: "Ade" }],
    ["Arrest", "arrested", { Jailer: "Police", Detainee: "Bola" }],
  ]);
  const settings = { backbone: TINY_BERT, task: "arguments", frozenLayers: 1, epochs: 120, dropout: 0 };
  const out = scratch("twins");
  await train({
    train: [both],
    out,
    storage: "adapters",
    settings: { ...settings, learningRate: 0.004, adapterBoost: 4 },
  });
  const { events } = await (await loadExtractor(out)).extract(both, { given: "triggers" });
  expect(events.map((event) => String(event.arguments.map(({ text }) => text)))).toEqual(["Police,Ade", "Police,Bola"]);

  const adapters = [...(await (await openModel(out)).weights()).keys()].filter((name) => name.endsWith(".up"));
  expect(new Set(adapters.map((name) => name.split(".")[1]))).toEqual(new Set(["layer1", "layer2"]));
  await expect(
    train({ train: [both], out: scratch("all-frozen"), settings: { ...settings, frozenLayers: 3 } }),
  ).rejects.toThrow("leaves none of 3 layers");
});

test("AdamW's first step moves each used weight by the rate, and sums a table's repeated rows", () => {
  const table = { shape: [3, 1], data: new Float32Array(3) };
  const gradient = { name: "table", values: Float32Array.of(30, 40, -60), rows: Int32Array.of(2, 0, 2) };
  expect(new AdamW(new Map([["table", table]])).step([gradient], () => 0.1)).toBe(50);
  expect([...table.data].map((value) => value.toFixed(4))).toEqual(["-0.1000", "0.0000", "0.1000"]);
});
