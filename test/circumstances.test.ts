import * as fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { withLayers } from "../src/document/document.js";
import { parseDocument } from "../src/document/parse.js";
import { Extractor } from "../src/extractor/extractor.js";
import { evaluate, formatDocuments, loadExtractor, score } from "../src/index.js";
import { fitScaling, scaled } from "../src/models/calibration.js";
import { markUnknownRoles } from "../src/models/objective.js";
import { openModel, readModel } from "../src/models/store.js";
import { seeded } from "../src/random.js";
import { train } from "../src/training/index.js";
import { docevents, scratchFolder, TINY_BERT } from "./helpers.js";
import { story } from "./stories.js";

const scratch = scratchFolder();

/** A story of one event, whose arguments are written as phrases with their heads in brackets. */
function told(text, type, trigger, modality, time, phrases, entities) {
  const span = (words) => ({ start: text.indexOf(words), end: text.indexOf(words) + words.length });
  const heads = Object.entries(phrases).map(([role, phrase]) => [role, /\[(.*)\]/.exec(phrase)[1]]);
  const document = story(trigger, text, [[type, trigger, Object.fromEntries(heads)]], entities);
  const [mention] = document.events[0].mentions;
  Object.assign(mention, { modality, time: time && span(time) });
  for (const argument of mention.arguments) argument.phrase = span(phrases[argument.role].replace(/[[\]]/g, ""));
  return document;
}

const TOLD = [
  told(
    "A bomb killed at least 14 people on Tuesday.",
    "Die",
    "killed",
    "actual",
    "on Tuesday",
    { Victim: "at least 14 [people]" },
    { people: "PER" },
  ),
  told(
    "No children died at the market.",
    "Die",
    "died",
    "negated",
    undefined,
    { Victim: "No [children]", Place: "the [market]" },
    { children: "PER", market: "FAC" },
  ),
  told(
    "On Wednesday police may arrest two workers.",
    "Arrest",
    "arrest",
    "possible",
    "On Wednesday",
    { Detainee: "two [workers]" },
    { workers: "PER" },
  ),
];
const gold = TOLD.map((document) => parseDocument(document, ""));
const model = scratch("model");

beforeAll(async () => {
  const settings = { backbone: TINY_BERT, epochs: 300, dropout: 0, evaluations: 1, learningRate: 0.01 };
  await train({ train: TOLD, dev: TOLD, out: model, settings, threads: 1 });
});

test("phrases, times and modality are learned, saved and scored", async () => {
  const { rawText, goldTriggers } = await evaluate(await loadExtractor(model), gold);
  for (const { scores } of [rawText, goldTriggers]) {
    expect(["Arg-C", "Phrase", "Time", "Modality", "Unreal"].map((name) => scores[name].f1)).toEqual(
      Array(5).fill(100),
    );
  }
  expect(rawText.scores.Unreal.gold).toBe(2);
});

test("a wrong modality counts against the right trigger", () => {
  const certain = gold.map((document) =>
    parseDocument(JSON.parse(JSON.stringify(document).replaceAll("negated", "actual")), ""),
  );
  expect(score(certain, gold)).toMatchObject({
    Modality: { right: 2, gold: 3 },
    Unreal: { right: 1, predicted: 1, gold: 2 },
  });
});

test("the brief and the table show an event that did not happen as such", () => {
  const brief = (text) => docevents(["extract", "--model", model, "--format", "pretty"], text).stdout;
  expect(brief(TOLD[1].text)).toMatch(/DID NOT HAPPEN: Die \(died\)\n {2}Victim +No children/);
  expect(brief(TOLD[0].text)).toMatch(/\nDie \(killed\)\n {2}Victim +at least 14 people\n {2}When +on Tuesday/);
  expect(formatDocuments(gold, "csv").content).toMatch(/died,v1,Die,negated,.*Victim,children,No children,/);
});

test("minScore keeps exactly what scores that much", async () => {
  const extractor = await loadExtractor();
  const text = "Rebels attacked a convoy near Gao, and two drivers who fled were hurt. Mali's army urged calm.";
  const scoresAt = async (minScore) =>
    (await extractor.extract(text, { minScore })).events
      .flatMap(({ mentions }) => mentions)
      .flatMap(({ score, arguments: given }) => [[score], ...given.map((argument) => [score, argument.score])])
      .sort();
  const all = await scoresAt(0);
  for (const least of new Set(all.flat())) {
    expect(await scoresAt(least)).toEqual(all.filter((scores) => Math.min(...scores) >= least));
  }
  expect(new Set(all.flat()).size).toBeGreaterThan(3);
  await expect(scoresAt(50)).rejects.toThrow("from 0 to 1");
});

test("a role takes no entity of a type that the schema rules out", async () => {
  const loaded = await readModel(await openModel(model));
  const die = loaded.config.schema.eventTypes.find(({ name }) => name === "Die");
  die.accepts = { Victim: ["PER"], Place: ["GPE"] };
  const { events } = await new Extractor(loaded).extract(TOLD[1].text);
  expect(events[0].arguments.map(({ role }) => role)).toEqual(["Victim"]);
});

test("a role that only another data set labels is unknown, not empty", () => {
  const plain = story("plain", "Two men died.", [["Die", "died", { Victim: "men" }]]);
  const examples = [...withLayers(gold), ...withLayers([parseDocument(plain, "")])].map((document) => ({ document }));
  markUnknownRoles(examples);
  expect(examples.map(({ unknownRoles }) => unknownRoles)).toEqual([[], [], [], ["Place", "Detainee"]]);
});

test("calibration finds the true chances behind scores that are too sure or too shy", async () => {
  const truth = fc.record({
    slope: fc.integer({ min: 4, max: 20 }).map((tenths) => tenths / 10),
    offset: fc.integer({ min: -2, max: 2 }),
  });
  await fc.assert(
    fc.property(truth, (scaling) => {
      const random = seeded(1);
      const outcomes = Array.from({ length: 3000 }, random).map((score) => ({
        score,
        right: random() < scaled(score, scaling),
      }));
      const fitted = fitScaling(outcomes);
      return [0.2, 0.5, 0.9].every((score) => Math.abs(scaled(score, fitted) - scaled(score, scaling)) < 0.05);
    }),
    { numRuns: 6 },
  );
});
