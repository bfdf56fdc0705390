import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { docevents, inRepo, jsonl, scratchFolder } from "./helpers.js";
import { LINKED_STORIES, STORIES, story } from "./stories.js";

const scratch = scratchFolder();
const STORY = inRepo("examples/story.txt");
const ARREST = story("a", "Police arrested a man.", [
  ["Justice.ArrestJailDetain.Unspecified", "arrested", { Jailer: "Police", Detainee: "man" }],
]);
const linesOf = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

test("extract prints JSONL in a pipe, from files and standard input, in order", () => {
  const result = docevents(["extract", STORY, "-", "--core"], jsonl([{ text: "", url: "u" }]));
  const [first, second] = linesOf(result);
  expect(result.status).toBe(0);
  expect(new Set(first.events.map(({ core }) => core))).toEqual(new Set([true]));
  expect(second).toEqual({ id: "stdin-1", text: "", meta: { url: "u" }, entities: [], events: [] });
});

test("the brief has the type, the participants and the sentence, and no terminal commands", () => {
  const { stdout } = docevents(["extract", "--format", "pretty"], "Police arrested a man.\x1b[2J");
  expect(stdout).toMatch(
    /CORE\n\nJustice.ArrestJailDetain \(arrested\)\n {2}Jailer +Police\n {2}Detainee +a man\n {2}\| Police \[arrested\] a man/,
  );
  expect(stdout).not.toContain("\x1b");
});

test("evaluate scores a model, and its predictions the same", () => {
  const gold = scratch("gold.jsonl", jsonl([ARREST]));
  expect(docevents(["evaluate", "--gold", gold]).stdout).toMatch(
    /With gold triggers[\s\S]*Arg-C +100.00 .* exact span and role/,
  );
  docevents(["extract", gold, "--given", "triggers", "--out", scratch("found.jsonl")]);
  const { predictions } = JSON.parse(
    docevents(["evaluate", "--gold", gold, "--predictions", scratch("found.jsonl"), "--json"]).stdout,
  );
  expect(predictions.scores["Arg-C"]).toMatchObject({ right: 2, predicted: 2, gold: 2 });
});

test("predictions with only offsets take the gold text, and are scored on the layers that they name", () => {
  const gold = scratch("whole.jsonl", jsonl([ARREST]));
  const bare = JSON.parse(JSON.stringify(ARREST, (key, value) => (key === "text" ? undefined : value)));
  const evaluate = (record) =>
    docevents(["evaluate", "--json", "--gold", gold, "--predictions", scratch("offsets.jsonl", jsonl([record]))]);
  const { scores } = JSON.parse(evaluate({ ...bare, annotated: ["arguments"] }).stdout).predictions;
  expect(scores).toMatchObject({ "Arg-I": { f1: 100 }, "Arg-C": { f1: 100, gold: 2 } });
  expect(scores["Tri-C"]).toBeUndefined();
  expect(evaluate({ ...bare, id: "other" }).stderr).toMatch(/offsets.jsonl:1: no gold document has the id "other"/);
});

test("a gold role that the model lacks counts as missed", () => {
  const gold = story("r", ARREST.text, [[ARREST.events[0].type, "arrested", { Jailer: "Police", Suspect: "man" }]]);
  const { goldTriggers } = JSON.parse(
    docevents(["evaluate", "--json", "--gold", scratch("role.jsonl", jsonl([gold]))]).stdout,
  );
  expect(goldTriggers.scores["Arg-C"]).toMatchObject({ right: 1, gold: 2 });
});

test("convert writes a brat folder that reads back", () => {
  const source = scratch("linked.jsonl", jsonl(LINKED_STORIES));
  expect(docevents(["convert", source, "--format", "brat", "--out", scratch("brat")]).stderr).toBe("");
  expect(readdirSync(scratch("brat"))).toContain("annotation.conf");
  const { predictions } = JSON.parse(
    docevents(["evaluate", "--gold", source, "--predictions", scratch("brat"), "--json"]).stdout,
  );
  expect(new Set(Object.values(predictions.scores).map(({ f1 }) => f1))).toEqual(new Set([100]));
});

test("check lists every bad record, uneven spans, rare types and leaks", () => {
  const uneven = story("u", "Police rearrested him.", [["Arrest", "arrested", {}]]);
  const train = scratch("train.jsonl", `{broken\n${jsonl([...STORIES, uneven, { text: 1 }])}`);
  const { status, stdout } = docevents(["check", train, scratch("dev.jsonl", jsonl([STORIES[1]]))]);
  expect(status).toBe(1);
  expect(stdout).toContain("Arrest 3 (rare): Jailer 2, Detainee 2");
  expect(stdout).toMatch(/train.jsonl:6: "arrested" at 9-17 is learned as the whole words "rearrested"/);
  expect(stdout).toMatch(/dev.jsonl:1: 100% of its text is also at .*train.jsonl:3/);
  expect(stdout).toContain("2 errors, 1 leaks, 1 warnings.");
});

test("schema lists a model's types and roles", () => {
  expect(docevents(["schema"]).stdout).toContain("Conflict.Attack.Unspecified: Attacker, Target, Instrument, Place");
});

describe("a mistake gives one line with its place, and a failing status", () => {
  const withEvent = (type, start, end) =>
    jsonl([{ text: "ok" }, { text: "They fled.", events: [{ type, mentions: [{ trigger: { start, end } }] }] }]);
  const damaged = (name, file, change) => {
    cpSync(inRepo("models/news"), scratch(name), { recursive: true });
    scratch(`${name}/${file}`, change(readFileSync(scratch(`${name}/${file}`))));
    return ["extract", STORY, "--model", scratch(name)];
  };
  const reconfigured = (name, from, to) => damaged(name, "config.json", (file) => String(file).replace(from, to));

  test.each([
    ["a missing file", () => ["extract", scratch("absent.txt")], /absent.txt: no such file/],
    ["broken JSON", () => ["convert", scratch("b.jsonl", '{"text":"a"}\n\n{"text":')], /b.jsonl:3: broken JSON/],
    [
      "an unknown type",
      () => ["extract", "--given", "triggers", scratch("t.jsonl", withEvent("Life.Dye", 5, 9).replace(/.*/, ""))],
      /t.jsonl:2: unknown event type "Life.Dye".*Life.Die/,
    ],
    [
      "an unknown type in gold",
      () => ["evaluate", "--gold", scratch("g.jsonl", withEvent("Flee", 5, 9))],
      /g.jsonl:2: unknown event type/,
    ],
    [
      "an offset outside the text",
      () => ["train", "--out", scratch("no"), "--train", scratch("o.jsonl", withEvent("Flee", 5, 99))],
      /o.jsonl:2: .* from 5 to 99/,
    ],
    [
      "a changed weight",
      () => damaged("flipped", "weights.safetensors", (file) => file.fill(7, 1e6, 1e6 + 4)),
      /weights.safetensors: damaged/,
    ],
    [
      "a cut tokenizer",
      () => damaged("cut", "tokenizer.json", (file) => file.subarray(0, 900)),
      /tokenizer.json: damaged/,
    ],
    [
      "a config that does not fit",
      () => reconfigured("wide", /"feedForwardWidth": \d+/, '"feedForwardWidth": 9'),
      /config.json needs \[9, 384\]/,
    ],
    [
      "a model from the future",
      () => reconfigured("later", '"formatVersion": 1', '"formatVersion": 99'),
      /config.json: .*upgrade/,
    ],
    ["an unknown model", () => ["extract", STORY, "--model", "nws"], /no model "nws"/],
  ])("%s", (_, args, message) => {
    const { status, stdout, stderr } = docevents(args());
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toMatch(/^docevents: .*\n$/);
    expect(stderr).toMatch(message);
  });
});

test("--out never overwrites an input, under any name, and a failed run leaves nothing", () => {
  const input = scratch("only-copy.txt", "Mine.");
  symlinkSync(input, scratch("link.txt"));
  for (const [path, out] of [
    [input, input],
    [input, scratch("link.txt")],
    [scratch(""), input],
  ]) {
    expect(docevents(["extract", path, "--out", out]).stderr).toContain("is also an input");
  }
  expect(docevents(["convert", input, "--format", "brat", "--out", scratch("")]).stderr).toContain(
    "not an empty folder",
  );
  expect(readFileSync(input, "utf8")).toBe("Mine.");
  expect(docevents(["extract", input, scratch("absent.txt"), "--out", scratch("half.jsonl")]).status).toBe(1);
  expect(existsSync(scratch("half.jsonl"))).toBe(false);
});
