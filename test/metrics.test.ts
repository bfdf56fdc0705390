import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseDocument } from "../src/document/parse.js";
import { readDocuments, score } from "../src/index.js";
import { story } from "./stories.js";

const TEXT = "Rebels and bandits attacked Kano, killing two.";
const documentWith = (...events) => parseDocument(story("d", TEXT, events), "");
const counts = ({ right, predicted, gold }) => [right, predicted, gold];

test("Arg-I needs the span, Arg-C the role too, and both the right trigger", () => {
  const gold = documentWith(
    ["Attack", "attacked", { Attacker: ["Rebels", "bandits"], Place: "Kano" }],
    ["Die", "killing", { Victim: "two" }],
  );
  const predicted = documentWith(
    ["Attack", "attacked", { Attacker: "Rebels", Target: "Kano" }],
    ["Injure", "killing", { Victim: "two" }],
  );
  const scores = score([predicted], [gold]);
  expect(Object.keys(scores)).toEqual(["Tri-C", "Arg-I", "Arg-C"]);
  expect(Object.values(scores).map(counts)).toEqual([[1, 2, 2], [2, 3, 4], [1, 3, 4]]);
  expect(scores["Arg-C"].f1).toBeCloseTo(200 / 7);
});

test("predictions are de-duplicated and gold is not", () => {
  const twice = documentWith(["Attack", "attacked", { Place: ["Kano", "Kano"], Target: "Kano" }]);
  const scores = score([twice], [twice]);
  expect([scores["Arg-C"], scores["Arg-I"]].map(counts)).toEqual([[2, 2, 3], [1, 1, 1]]);
});

test("a trigger found in a document with no gold events is wrong", () => {
  const found = documentWith(["Attack", "attacked", {}]);
  expect(counts(score([found, found], [found, { ...documentWith(), annotated: [] }])["Tri-C"])).toEqual([1, 2, 1]);
});

const data = process.env.DOCEVENTS_DATA;
describe.runIf(data)("on the public data", () => {
  const read = (path) => readDocuments(join(data, path));

  test.each([
    ["wikievents/train.jsonl", { "Tri-C": 3241, "Arg-C": 4542 }],
    ["wikievents/dev.jsonl", { "Tri-C": 345, "Arg-C": 428, "Arg-I": 428 }],
    ["wikievents/test.jsonl", { "Tri-C": 365, "Arg-C": 566, "Arg-I": 565 }],
    ["rams/test.jsonlines", { "Arg-C": 2023, "Arg-I": 1897 }],
    ["mlee/windows/test.jsonl", { "Arg-C": 2764 }],
  ])("the gold counts of %s", async (path, expected) => {
    const gold = await read(path);
    const scores = score(gold, gold);
    for (const [name, count] of Object.entries(expected)) expect(scores[name].gold, name).toBe(count);
  });

  test("BART-Gen's score on RAMS", async () => {
    const scores = score(await read("peer-predictions/rams-test.jsonl"), await read("rams/test.jsonlines"));
    expect(counts(scores["Arg-C"])).toEqual([983, 1931, 2023]);
    expect(scores["Arg-C"].f1.toFixed(2)).toBe("49.72");
  });
});
