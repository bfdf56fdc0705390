import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseDocument } from "../src/document/parse.js";
import { evaluatePredictions } from "../src/extractor/evaluate.js";
import { readDocuments, score } from "../src/index.js";
import { bCubed, ceafE, muc } from "../src/metrics/coreference.js";
import { ratesOf } from "../src/metrics/counts.js";
import { inRepo, largestGap } from "./helpers.js";
import { LINKED_STORIES, story } from "./stories.js";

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
  expect(Object.values(scores).map(counts)).toEqual([
    [1, 2, 2],
    [2, 3, 4],
    [1, 3, 4],
  ]);
  expect(scores["Arg-C"].f1).toBeCloseTo(200 / 7);
});

test("predictions are de-duplicated and gold is not", () => {
  const twice = documentWith(["Attack", "attacked", { Place: ["Kano", "Kano"], Target: "Kano" }]);
  const scores = score([twice], [twice]);
  expect([scores["Arg-C"], scores["Arg-I"]].map(counts)).toEqual([
    [2, 2, 3],
    [1, 1, 1],
  ]);
});

test("a trigger found in a document with no gold events is wrong", () => {
  const found = documentWith(["Attack", "attacked", {}]);
  expect(counts(score([found, found], [found, { ...documentWith(), annotated: [] }])["Tri-C"])).toEqual([1, 2, 1]);
});

test("MUC, B-cubed and CEAF-e agree with the public scorer scorch", () => {
  for (const recorded of JSON.parse(readFileSync(inRepo("test/fixtures/coreference.json"), "utf8"))) {
    const [predicted, gold] = [recorded.predicted, recorded.gold].map((all) => all.map((cluster) => new Set(cluster)));
    for (const [name, count] of Object.entries({ muc, bCubed, ceafE })) {
      const { precision, recall } = ratesOf(count(predicted, gold));
      expect(largestGap([precision, recall], recorded[name]), name).toBeLessThan(1e-4);
    }
  }
});

describe("document-level scores", () => {
  const [claim] = LINKED_STORIES;
  const gold = parseDocument(claim, "");
  const scoresOf = (changes) => score([parseDocument({ ...claim, ...changes }, "")], [gold]);

  test("a split event gets the F1 of its better part, and loses its link", () => {
    const [attack, arrest] = claim.events;
    const halves = attack.mentions.map((mention) => ({ ...attack, mentions: [mention] }));
    const scores = scoresOf({ events: [...halves, arrest] });
    expect(scores.DocTri.right).toBeCloseTo(2 / 3 + 1);
    expect(counts(scores["Event links"])).toEqual([0, 0, 1]);
    expect(counts(scores.Core)).toEqual([1, 2, 1]);
    expect(counts(scores.Coref)).toEqual([1, 2, 2]);
  });

  test("a pronoun that is not linked to its name is right for Coref and wrong for Infor", () => {
    const scores = scoresOf({ entities: claim.entities.slice(1) });
    expect([scores.Coref, scores.Infor].map(counts)).toEqual([
      [2, 2, 2],
      [1, 2, 2],
    ]);
    expect(scores.DocArg.right).toBeCloseTo(2 + 2 / 3);
  });

  test("the interval spans what other draws of the documents would score", () => {
    const { f1, interval } = score([gold, { ...gold, events: [] }], [gold, gold])["Tri-C"];
    expect(f1).toBeCloseTo(200 / 3);
    expect(interval).toEqual([0, 100]);
  });

  test("baselines and scores by type stand beside them", () => {
    const charge = parseDocument(LINKED_STORIES[1], "");
    const { baselines, byType } = evaluatePredictions([gold, charge], [gold, charge], { byType: true });
    expect(counts(baselines["first event"].Core)).toEqual([2, 2, 2]);
    expect(counts(baselines["equal types"]["Event links"])).toEqual([2, 2, 2]);
    expect([byType.Arrest["Tri-C"], byType.GPE["Entity-C"]].map(counts)).toEqual([
      [3, 3, 3],
      [2, 2, 2],
    ]);
  });
});

const data = process.env.DOCEVENTS_DATA;
describe.runIf(data)("on the public data", () => {
  const read = (path) => readDocuments(join(data, path));
  // `npm run fetch` does not bring these.
  const has = (path) => data && existsSync(join(data, path));

  test.each([
    ["wikievents/train.jsonl", { "Tri-C": 3241, "Arg-C": 4542 }],
    ["wikievents/dev.jsonl", { "Tri-C": 345, "Arg-C": 428, "Arg-I": 428 }],
    ["wikievents/test.jsonl", { "Tri-C": 365, "Arg-C": 566, "Arg-I": 565 }],
    ["rams/test.jsonlines", { "Arg-C": 2023, "Arg-I": 1897 }],
    ...(has("mlee/windows") ? [["mlee/windows/test.jsonl", { "Arg-C": 2764 }]] : []),
  ])("the gold counts of %s", async (path, expected) => {
    const gold = await read(path);
    const scores = score(gold, gold);
    for (const [name, count] of Object.entries(expected)) expect(scores[name].gold, name).toBe(count);
  });

  test.runIf(has("peer-predictions"))("BART-Gen's score on RAMS", async () => {
    const scores = score(await read("peer-predictions/rams-test.jsonl"), await read("rams/test.jsonlines"));
    expect(counts(scores["Arg-C"])).toEqual([983, 1931, 2023]);
    expect(scores["Arg-C"].f1.toFixed(2)).toBe("49.72");
  });
});
