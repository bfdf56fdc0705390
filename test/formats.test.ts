import { mkdirSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withLayers } from "../src/document/document.js";
import { parseDocument } from "../src/document/parse.js";
import { schemaShape } from "../src/document/schema.js";
import { InputError } from "../src/errors.js";
import { readJson } from "../src/files.js";
import { fromJson } from "../src/formats/json.js";
import { withPaieTemplates } from "../src/formats/paie.js";
import { readDocuments } from "../src/formats/read.js";
import { validate } from "../src/validation.js";
import { inRepo, jsonl, scratchFolder } from "./helpers.js";
import { FOREIGN_RECORDS, QUALIFIED_STORY, STORIES, WIKIEVENTS_RECORD } from "./stories.js";

const scratch = scratchFolder();
const read = (...records) => fromJson(jsonl(records), { name: "in.jsonl", id: "in" }).map(({ document }) => document);

test("only the text is required, and other fields go to meta", () => {
  expect(read({ text: "Hi", url: "u", context: "c" })).toEqual([
    { id: "in-1", text: "Hi", meta: { url: "u", context: "c" }, entities: [], events: [] },
  ]);
});

test("a document that was read reads back the same", () => {
  const documents = read(...STORIES, QUALIFIED_STORY);
  expect(read(...documents)).toEqual(documents);
  expect(documents[0].events[0].mentions[0].type).toBe("Attack");
});

test("a byte order mark, CRLF and blank lines change nothing", async () => {
  const saved = scratch("saved.JSONL", `\uFEFF${jsonl(STORIES).replaceAll("\n", "\r\n\r\n")}`);
  expect(await readDocuments(saved)).toEqual(read(...STORIES));
});

test("a layer is labelled when the data set shows it anywhere", () => {
  expect(withLayers(read(...STORIES))[3].annotated).toEqual(["entities", "events", "arguments"]);
  expect(withLayers(read({ ...STORIES[0], annotated: ["events"] }))[0].annotated).toEqual(["events"]);
  expect(withLayers(read(QUALIFIED_STORY))[0].annotated).toEqual([
    "events",
    "arguments",
    "phrases",
    "time",
    "modality",
  ]);
});

test("WikiEvents' text is rebuilt from its sentences", () => {
  const [{ text, events, annotated }] = read(WIKIEVENTS_RECORD);
  expect(text).toBe("Rebels attack\n\nThey raided Kano.");
  expect(events[1].mentions[0].trigger).toEqual({ start: 20, end: 26, text: "raided" });
  expect(events[1].mentions[0].arguments[1]).toMatchObject({ role: "Place", start: 27, text: "Kano" });
  expect(annotated).toEqual(["entities", "events", "arguments"]);
});

test("WikiEvents' partly labelled documents do not count as negatives", () => {
  expect(read({ ...WIKIEVENTS_RECORD, reconstruction: { entities: "partial" } })[0].annotated).not.toContain(
    "entities",
  );
  expect(read({ ...WIKIEVENTS_RECORD, event_mentions: [] })[0].annotated).toEqual(["entities"]);
});

test("WikiEvents' coref and event-links files beside it are read too", async () => {
  for (const folder of ["coref", "event-links"]) mkdirSync(scratch(folder));
  scratch(
    "coref/dev.jsonlines",
    jsonl([{ doc_key: "raid", clusters: [["T2", "T1"]], informative_mentions: ["Rebels"] }]),
  );
  const mentions = [1, 3].map((start) => [start, start + 1, "Conflict.Attack.Unspecified"]);
  scratch("event-links/dev.jsonl", jsonl([{ doc_id: "raid", events: [{ core: true, mentions }] }]));
  const [{ entities, events, meta }] = await readDocuments(scratch("dev.jsonl", jsonl([WIKIEVENTS_RECORD])));
  expect(entities[0]).toMatchObject({ type: "ORG", mentions: [{ text: "Rebels" }, { text: "They", type: "PER" }] });
  expect(events).toMatchObject([{ core: true, arguments: [{ text: "Rebels" }, { text: "Kano" }] }]);
  expect(meta).toEqual({ modelLabelled: ["event-coreference", "core"] });
});

test.each(Object.entries(FOREIGN_RECORDS))("%s's offsets are converted", (_, record) => {
  const [{ text, events }] = read(record);
  expect(text).toBe("Armed rebels attacked");
  expect(events[0].mentions).toMatchObject([
    {
      type: "attack",
      trigger: { start: 13, end: 21, text: "attacked" },
      arguments: [{ role: "attacker", start: 0, end: 12, text: "Armed rebels" }],
    },
  ]);
});

test("PAIE's prompts become templates that name each role once", () => {
  const types = [
    { name: "Trade:Sale", roles: ["Buyer", "Buyer agent", "Price"], template: "" },
    { name: "Hire", roles: [], template: "" },
  ];
  const file = "Trade:Sale:prompt start, Buyer ( and Buyer ) paid through Buyer agent for Buyer ,end\r\n";
  const { eventTypes, unmatched } = withPaieTemplates(types, file);
  expect(eventTypes[0].template).toBe("{Buyer} paid through {Buyer agent} for Buyer, {Price}");
  expect(unmatched).toEqual(["Hire"]);
  expect(() => withPaieTemplates(types, "a,b")).toThrow("no line begins with");
});

test("a span whose text is not at its offsets is refused", () => {
  const events = [{ type: "A", mentions: [{ trigger: { start: 2, end: 5, text: "hit" } }] }];
  expect(() => parseDocument({ text: "🎉 hit", events }, "")).toThrow(
    'events[0].mentions[0].trigger says "hit", but the text from 2 to 5 is " hi"',
  );
});

const TEXT = "Two men fled on Monday, or they ran today";
const at = (word) => ({ start: TEXT.indexOf(word), end: TEXT.indexOf(word) + word.length });
const parseEvent = (event, entities = []) =>
  parseDocument({ text: TEXT, entities, events: [{ type: "Flee", ...event }] }, "").events[0];

test("a mention takes its event's modality, unless it has its own", () => {
  const mentions = [{ trigger: at("fled") }, { trigger: at("ran"), modality: "possible" }];
  expect(parseEvent({ modality: "negated", mentions })).toMatchObject({
    modality: "negated",
    mentions: [{ modality: "negated" }, { modality: "possible" }],
  });
  expect(() => parseEvent({ modality: "maybe", mentions })).toThrow("events[0].modality");
});

test("an event takes its mentions' commonest modality and first time, unless it has its own", () => {
  const mentions = [
    { trigger: at("fled"), modality: "actual" },
    { trigger: at("or"), modality: "possible", time: at("Monday") },
    { trigger: at("ran"), modality: "possible", time: at("today") },
  ];
  expect(parseEvent({ mentions })).toMatchObject({ modality: "possible", time: { text: "Monday" } });
  expect(parseEvent({ mentions, time: at("today") }).time.text).toBe("today");
  expect(() => parseEvent({ mentions, time: { start: 0, end: 99 } })).toThrow("events[0].time runs from 0 to 99");
});

test("a phrase that does not hold its argument is refused", () => {
  const mentions = [{ trigger: at("fled"), arguments: [{ role: "Agent", ...at("men"), phrase: at("Two") }] }];
  expect(() => parseEvent({ mentions })).toThrow(
    'events[0].mentions[0].arguments[0].phrase is "Two", which does not hold "men"',
  );
});

test("a merged argument has the phrase of its entity's name, and no other mention's", () => {
  const entities = [{ mentions: [at("men"), at("they")] }];
  const mentions = [
    { trigger: at("ran"), arguments: [{ role: "Agent", ...at("they"), phrase: at("or they"), score: 0.9 }] },
    { trigger: at("fled"), arguments: [{ role: "Agent", ...at("men"), phrase: at("Two men"), score: 0.6 }] },
  ];
  expect(parseEvent({ mentions }, entities).arguments).toMatchObject([
    { text: "men", phrase: { text: "Two men" }, score: 0.9 },
  ]);
  expect(parseEvent({ mentions: [mentions[0]] }, entities).arguments[0]).not.toHaveProperty("phrase");
});

test("a record with any field replaced gives a document or an error with its line", async () => {
  const replaceSomewhere = (value, path, replacement) => {
    const keys = typeof value === "object" && path.length > 0 ? Object.keys(value) : [];
    if (keys.length === 0) return replacement;
    const key = keys[path[0] % keys.length];
    return Object.assign(structuredClone(value), { [key]: replaceSomewhere(value[key], path.slice(1), replacement) });
  };
  const record = fc.constantFrom(STORIES[0], QUALIFIED_STORY, WIKIEVENTS_RECORD, ...Object.values(FOREIGN_RECORDS));
  await fc.assert(
    fc.property(record, fc.array(fc.nat(), { maxLength: 7 }), fc.oneof(fc.integer(), fc.jsonValue()), (...change) => {
      try {
        expect(read(STORIES[1], replaceSomewhere(...change))).toHaveLength(2);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        expect(error.message).toMatch(/^in\.jsonl:2: /);
      }
    }),
    { numRuns: 3000 },
  );
});

test("the WikiEvents schema has a template for each of its 56 types", async () => {
  const { eventTypes } = await readJson(inRepo("schemas/wikievents.json"), schemaShape);
  expect(eventTypes).toHaveLength(56);
  expect(eventTypes.find(({ name }) => name === "Conflict.Attack.Unspecified").roles).toContain("Attacker");
});

test("a template must name each role", () => {
  const eventTypes = [{ name: "Sale", roles: ["Buyer", "Seller"], template: "{Buyer} bought" }];
  expect(() => validate(schemaShape, { eventTypes })).toThrow(/eventTypes\[0\] .* must name each of the roles/);
});
