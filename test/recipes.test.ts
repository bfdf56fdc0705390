import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { create } from "tar";
import { afterAll, expect, test } from "vitest";
import { readDataSet } from "../recipes/papers/data-sets.js";
import { compactStages, paperStages } from "../recipes/papers/stages.js";
import { checkEvents, schemaShape } from "../src/document/schema.js";
import { resolveSettings } from "../src/training/settings.js";
import { SYSTEM_NAMES } from "../src/training/systems.js";
import { inRepo, jsonl, scratchFolder } from "./helpers.js";
import { WIKIEVENTS_RECORD } from "./stories.js";

const scratch = scratchFolder();
function put(path, content) {
  mkdirSync(dirname(scratch(path)), { recursive: true });
  writeFileSync(scratch(path), content);
}

const server = createServer(({ url }, response) => {
  const path = scratch(`served${url}`);
  if (existsSync(path)) response.end(readFileSync(path));
  else response.writeHead(404).end();
}).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => server.close());

const fetchInto = (data, path = "") =>
  promisify(execFile)(
    process.execPath,
    ["--import", "tsx", inRepo("recipes/papers/fetch.ts"), "--data", data].concat([
      "--mirror",
      `http://127.0.0.1:${server.address().port}${path}`,
    ]),
  );

test("fetch lays the three data sets out as the recipes read them", async () => {
  const rams = {
    doc_key: "r",
    sentences: [["Rebels", "fled"]],
    evt_triggers: [[1, 1, [["flee", 1]]]],
    gold_evt_links: [],
  };
  for (const split of ["train", "dev", "test"]) {
    put(`served/wikievents/data/${split}.jsonl`, jsonl([WIKIEVENTS_RECORD]));
    put(`served/wikievents/data/coref/${split}.jsonlines`, "");
    put(`RAMS_1.0c/data/${split}.jsonlines`, jsonl([rams]));
  }
  for (const name of ["test/train/PMID-1", "test/train/PMID-2", "test/test/PMID-3", "development/test/PMID-2"]) {
    put(`MLEE-1.0.2-rev1/standoff/${name}.txt`, "Cells grow.");
    put(`MLEE-1.0.2-rev1/standoff/${name}.a1`, "T1\tCell 0 5\tCells\n");
    put(`MLEE-1.0.2-rev1/standoff/${name}.a2`, "T2\tGrowth 6 10\tgrow\nE1\tGrowth:T2 Theme:T1\n");
  }
  for (const [folder, name] of Object.entries({ rams: "RAMS_1.0c", MLEE: "MLEE-1.0.2-rev1" })) {
    mkdirSync(scratch(`served/${folder}`));
    await create({ gzip: true, cwd: scratch(""), file: scratch(`served/${folder}/${name}.tar.gz`) }, [name]);
  }

  await fetchInto(scratch("data"));
  expect(readdirSync(scratch("data"))).toEqual(["mlee", "rams", "wikievents"]);
  const ids = async (name) => {
    const { train, dev, test } = await readDataSet(name, scratch("data"));
    return [train, dev, test].map((split) => String(split.map(({ id }) => id)));
  };
  expect(await ids("mlee")).toEqual(["PMID-1", "PMID-2", "PMID-3"]);
  expect(await ids("rams")).toEqual(["r", "r", "r"]);
  expect(await ids("wikievents")).toEqual(Array(3).fill(WIKIEVENTS_RECORD.doc_id));
  expect(existsSync(scratch("data/wikievents/event-links/test.jsonl"))).toBe(true);
});

test("a failed fetch names the address, and leaves nothing", async () => {
  await expect(fetchInto(scratch("nothing"), "/absent")).rejects.toThrow(/cannot get wikievents from .*absent.*404/);
  expect(readdirSync(scratch("nothing"))).toEqual([]);
});

test("every system has valid settings of both sizes, and its ablation survives the paper's", () => {
  for (const system of SYSTEM_NAMES) {
    for (const stages of [compactStages(system), paperStages(system, "rams")]) {
      expect(stages.map(({ settings }) => resolveSettings(settings)).at(-1).system).toBe(system);
    }
  }
  const last = (system) => resolveSettings(paperStages(system, "rams").at(-1).settings);
  expect(["deeia", "deeia-no-de"].map((system) => last(system).deeia.gamma)).toEqual([0.01, 0]);
  expect(["extractive-doc", "extractive-no-global"].map((system) => last(system).links.layers)).toEqual([4, 0]);
});

const data = process.env.DOCEVENTS_DATA;
test.each([["ace05-sample", "ace05"], ...(data ? ["mlee", "rams"].map((name) => [name, name]) : [])])(
  "our templates cover every type and role of %s",
  async (name, corpus) => {
    const schema = schemaShape.parse(JSON.parse(readFileSync(inRepo(`schemas/${corpus}.json`), "utf8")));
    const { train, dev, test } = await readDataSet(name, data);
    expect(Math.min(train.length, dev.length, test.length)).toBeGreaterThan(0);
    for (const document of [...train, ...dev, ...test]) expect(() => checkEvents(document, schema)).not.toThrow();
  },
);
