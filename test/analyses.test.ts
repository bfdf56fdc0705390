import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sumBy } from "../src/collections.js";
import { mentionsOf } from "../src/document/document.js";
import { parseDocument } from "../src/document/parse.js";
import { evaluatePredictions } from "../src/extractor/evaluate.js";
import { explanationPage, loadExtractor, score } from "../src/index.js";
import { countErrors } from "../src/metrics/errors.js";
import { scoreByEventCount } from "../src/metrics/event-counts.js";
import { docevents, jsonl, scratchFolder } from "./helpers.js";
import { STORIES, story } from "./stories.js";

const scratch = scratchFolder();
const TEXT = "Rebels from the north attacked the old town hall with rockets in Kano on Monday.";
const attack = (roles) => parseDocument(story("attack", TEXT, [["Attack", "attacked", roles]]), "");

test("each mistake falls in one of the five classes", () => {
  const gold = attack({ Attacker: "Rebels", Target: "old town", Weapon: "rockets", Place: "Kano", Time: "Monday" });
  const found = attack({
    Attacker: "Rebels from the north",
    Target: "town hall",
    Place: ["north", "hall"],
    Time: "Monday",
  });
  expect(countErrors([found], [gold])).toEqual({
    "wrong span": 1,
    partial: 1,
    overlap: 1,
    "over-extraction": 1,
    "under-extraction": 1,
  });
});

test("the classes account for every argument that is not right", async () => {
  const spans = fc.subarray(["Rebels", "the north", "north", "old town", "town hall", "Kano"]);
  const document = fc.record({ Attacker: spans, Place: spans }).map(attack);
  await fc.assert(
    fc.property(document, document, (found, gold) => {
      const errors = countErrors([found], [gold]);
      const paired = errors["wrong span"] + errors.partial + errors.overlap;
      const counts = score([found], [{ ...gold, annotated: ["arguments"] }])["Arg-C"];
      expect(counts.right + paired + errors["over-extraction"]).toBe(counts.predicted);
      expect(counts.right + paired + errors["under-extraction"]).toBe(counts.gold);
    }),
  );
});

test("events are grouped by how many share their sentence", () => {
  const gold = STORIES.map((given) => parseDocument(given, ""));
  const found = structuredClone(gold);
  for (const mention of mentionsOf(found[1])) mention.arguments = [];
  expect(
    scoreByEventCount(found, gold).map(({ events, triggers, right, gold }) => [events, triggers, right, gold]),
  ).toEqual([
    ["1", 2, 4, 4],
    ["2", 2, 4, 4],
    ["3", 3, 0, 5],
    ["2 or more", 5, 4, 9],
  ]);
});

test("a document whose arguments are not labelled is left out of both", () => {
  const found = attack({ Place: "Kano" });
  const gold = [found, { ...attack({}), annotated: ["events"] }];
  const { errors, byEventCount } = evaluatePredictions([found, found], gold, { analysis: true });
  expect([errors["over-extraction"], byEventCount[0].triggers]).toEqual([0, 1]);
});

test("evaluate --analysis prints both", () => {
  const [gold, found] = ["Kano", "north"].map((Place) => scratch(`${Place}.jsonl`, jsonl([attack({ Place })])));
  const { stdout } = docevents(["evaluate", "--gold", gold, "--predictions", found, "--analysis"]);
  expect(stdout).toMatch(/events in the sentence: 1 \(1 triggers\)[\s\S]*wrong span +1 /);
});

const NEWS = "Gunmen killed two <b>guards</b> in Kano, and police arrested a mechanic.";

test("every argument gets weights that sum to 1, and every guided layer a bias of each kind", async () => {
  const extractor = await loadExtractor("news", { threads: 1 });
  const explanation = await extractor.explain(NEWS);
  const found = mentionsOf(explanation.document).flatMap((mention) => mention.arguments);
  expect(found.length).toBeGreaterThan(2);
  expect(new Set(explanation.arguments.map(({ argument }) => argument))).toEqual(new Set(found));
  for (const { words, prompts, markers } of explanation.arguments.map(({ aggregation }) => aggregation)) {
    expect(words.map(({ text }) => text).join("")).toBe(NEWS.replaceAll(" ", ""));
    expect(markers + sumBy([...words, ...prompts.flat()], ({ weight }) => weight)).toBeCloseTo(1, 3);
  }
  const [one, another] = explanation.arguments.map(({ aggregation }) => aggregation.words);
  expect(one).not.toEqual(another);
  expect(explanation.biases).toHaveLength(2 * extractor.config.deeia.encoderLayers);

  const page = explanationPage([{ ...explanation, document: { ...explanation.document, id: "<script>" } }]);
  expect(page.match(/<details/g)).toHaveLength(found.length);
  expect(page).not.toContain("<script");
});

test("explain writes its page, but not over its input, and refuses too much text", () => {
  const input = scratch("news.txt", NEWS);
  expect(docevents(["explain", input, "--out", scratch("page.html")]).status).toBe(0);
  expect(readFileSync(scratch("page.html"), "utf8")).toContain("within an event");
  expect(docevents(["explain", input, "--out", input]).stderr).toContain("is also an input");
  expect(docevents(["explain"], "word ".repeat(60_000)).stderr).toContain("explain takes 250000");
});
