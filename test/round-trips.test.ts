import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MODALITIES, mentionsOf } from "../src/document/document.js";
import { parseDocument } from "../src/document/parse.js";
import { splitWords } from "../src/document/words.js";
import { fromBrat } from "../src/formats/brat-read.js";
import { fromJson } from "../src/formats/json.js";
import { toLabelStudio } from "../src/formats/label-studio-write.js";
import { formatDocuments, readDocuments } from "../src/index.js";
import { scratchFolder } from "./helpers.js";
import { LINKED_STORIES, QUALIFIED_STORY, story } from "./stories.js";

const scratch = scratchFolder();
const linked = LINKED_STORIES.map((item) => parseDocument(item, ""));
const qualified = parseDocument(QUALIFIED_STORY, "");
const readJson = (content, onNote = undefined) => fromJson(content, { name: "in", id: "in", onNote })[0].document;
const EMOJI = parseDocument(
  story("party", "🎉🎉 Rebels attacked", [["Attack", "attacked", { Attacker: "Rebels" }]]),
  "",
);

const TEXT = "🎉 Rebels & José\r\nraided 東京 , then 👩‍🚀 <b> fled north again today";
const WORDS = splitWords(TEXT);
const name = fc.constantFrom("Attack", "Life.Die", "Life_Die", "Two words", "a:b", "Arg1", "Time", "Modality");
const span = fc.nat(WORDS.length - 1).map((index) => WORDS[index]);
const mention = fc.record({
  trigger: span,
  modality: fc.constantFrom(undefined, ...MODALITIES),
  time: fc.option(span, { nil: undefined }),
  arguments: fc.array(
    fc.tuple(name, span).map(([role, at]) => ({ role, ...at })),
    { maxLength: 4 },
  ),
});
const anyDocument = fc
  .record({
    entities: fc.uniqueArray(fc.tuple(name, span), { selector: ([, { start }]) => start, maxLength: 6 }),
    events: fc.array(
      fc.record({ type: name, core: fc.boolean(), mentions: fc.array(mention, { minLength: 1, maxLength: 3 }) }),
      { maxLength: 4 },
    ),
  })
  .map(({ entities, events }) => {
    const spans = entities.map(([type, at]) => ({ ...at, type }));
    const clusters = [spans.slice(0, 3), ...spans.slice(3).map((one) => [one])].filter(({ length }) => length > 0);
    return parseDocument({ id: "d", text: TEXT, events, entities: clusters.map((mentions) => ({ mentions })) }, "");
  });

test.each(["brat", "label-studio"])("%s holds every layer of any document without phrases", async (format) => {
  await fc.assert(
    fc.property(anyDocument, (document) => void expect(formatDocuments([document], format).losses).toEqual([])),
  );
});

test("TextEE holds the mentions of any document, and what it cannot hold is reported", async () => {
  await fc.assert(
    fc.property(anyDocument, (document) => {
      expect(formatDocuments([document], "textee").losses.filter((loss) => !/clusters|core flags/.test(loss))).toEqual(
        [],
      );
    }),
  );
  expect(formatDocuments(linked, "textee").losses).toEqual([
    "entity clusters (3)",
    "event clusters (2)",
    "core flags (2)",
  ]);
  expect(formatDocuments([{ ...EMOJI, meta: { url: "u" } }], "brat").losses).toEqual(["meta fields (1)"]);
});

test.each(["brat", "label-studio", "textee"])("%s keeps modality and time, and reports phrases", async (format) => {
  const { content, losses } = formatDocuments([qualified], format);
  if (format === "brat") for (const [file, lines] of content) scratch(file, lines);
  const [copy] = await readDocuments(format === "brat" ? scratch("rumour.txt") : scratch("rumour.json", content));
  expect(copy.events.map(({ modality, time, arguments: given }) => [modality, time?.text, given.length])).toEqual([
    ["actual", "on Monday", 1],
    ["negated", undefined, 1],
    ["possible", "today", 0],
    ["generic", undefined, 0],
  ]);
  expect([copy.entities, losses]).toEqual([[], ["phrases (1)"]]);
});

test("an event's modality or time that its mentions contradict is reported", () => {
  const events = [{ ...qualified.events[0], modality: "negated", time: qualified.events[2].time }];
  expect(formatDocuments([{ ...qualified, events }], "brat").losses).toEqual([
    "modalities (1)",
    "times (1)",
    "phrases (1)",
  ]);
});

test("an argument that only its event has is reported", () => {
  const [event] = linked[0].events;
  const events = [{ ...event, arguments: [{ role: "Extra", ...event.mentions[0].trigger }] }];
  expect(formatDocuments([{ ...linked[0], events }], "brat").losses).toContain(
    "arguments that an event has and its mentions lack (1)",
  );
});

test("plain text goes to Label Studio as a task still to do", () => {
  expect(JSON.parse(toLabelStudio([parseDocument({ text: "Calm." }, "a")]).tasks)[0].annotations).toEqual([]);
});

test("each tool is told how to show modality", () => {
  const { content: files } = formatDocuments([qualified], "brat");
  expect(files.get("rumour.ann")).toContain("\tModality E2 negated\n");
  expect(files.get("annotation.conf")).toContain("Modality\tArg:<EVENT>, Value:actual|possible|negated|generic\n");
  expect(files.get("annotation.conf")).toContain("Attack\tTime*:<ANY>");
  expect(files.get("visual.conf")).toContain("[drawing]\nModality\tglyph:[actual]|[possible]|[negated]|[generic]\n");
  const { content, companion } = formatDocuments([qualified], "label-studio");
  expect(JSON.parse(content)[0].annotations[0].result).toContainEqual(
    expect.objectContaining({
      id: "E2",
      from_name: "modality",
      value: expect.objectContaining({ choices: ["negated"] }),
    }),
  );
  expect(companion.content).toMatch(/<Choices name="modality" [^>]*perRegion="true">[\s\S]*<Choice value="negated"/);
});

test("a modality that is not ours is noted in Label Studio, and passed over in TextEE", () => {
  const changed = (format) => formatDocuments([qualified], format).content.replace('"negated"', '"Other"');
  const notes = [];
  expect(readJson(changed("label-studio"), (note) => notes.push(note)).events[1].modality).toBeUndefined();
  expect(notes).toEqual(["task rumour: left out 1 modality choice(s)"]);
  expect(readJson(changed("textee")).events[1].modality).toBeUndefined();
});

test("each format counts offsets in its own tool's unit", () => {
  expect(formatDocuments([EMOJI], "brat").content.get("party.ann")).toContain("Attack 10 18\tattacked");
  const { content, companion } = formatDocuments([EMOJI], "label-studio");
  expect(JSON.parse(content)[0].annotations[0].result[1].value).toMatchObject({ start: 10, end: 18, text: "attacked" });
  expect(companion.content).toContain('<Relation value="Attacker"/>');
  expect(JSON.parse(formatDocuments([EMOJI], "textee").content).event_mentions[0].trigger).toMatchObject({
    start: 3,
    end: 4,
  });
});

test("an id cannot lead a brat file out of its folder, or onto another", () => {
  const { content } = formatDocuments(
    ["../up", "Same", "same"].map((id) => ({ ...EMOJI, id })),
    "brat",
  );
  expect([...content.keys()].filter((file) => file.endsWith(".txt"))).toEqual(["_._up.txt", "Same.txt", "same-2_.txt"]);
  expect(content.get("annotation.conf")).toContain("[events]\nAttack\tAttacker*:<ANY>");
});

describe("brat", () => {
  const read = (text, ...lines) => {
    const notes = [];
    const annotations = new Map([["a.ann", lines.join("\n")]]);
    return {
      notes,
      ...fromBrat({ text, annotations }, { name: "a.ann", id: "a", onNote: (note) => notes.push(note) }),
    };
  };

  test("events as arguments, Equiv, gaps and attributes are read, and the rest is reported", () => {
    const { notes, ...document } = read(
      "Zinc (Zn) blocks skin and bone growth",
      ...["E1\tBlock:T3 Cause:T1 Theme:E2", "T1\tDrug 0 4\tZinc", "T2\tDrug 6 8\tZn", "T3\tBlock 10 16\tblocks"],
      ...["T4\tGrowth 17 21;31 37\tskin growth", "T5\tTissue 26 30\tbone", "E2\tGrowth:T4 Theme:T5 Theme2:T2"],
      ...["*\tEquiv T1 T2", "M1\tNegation E2", "R1\tPart Arg1:T5 Arg2:T1"],
    );
    const [block, growth] = document.events;
    expect(document.entities[0].mentions.map(({ text }) => text)).toEqual(["Zinc", "Zn"]);
    expect(block.mentions[0].arguments[1]).toMatchObject({ role: "Theme", event: growth.id });
    expect(growth.mentions[0]).toMatchObject({
      attributes: { Negation: true },
      trigger: { text: "skin and bone growth", fragments: [{ end: 21 }, { start: 31 }] },
      arguments: [{ role: "Theme" }, { role: "Theme" }],
    });
    expect(notes).toEqual(["a.ann: left out 1 Part relation(s)"]);
    expect(formatDocuments([parseDocument(document, "")], "brat").losses).toEqual([]);
  });

  test("a corpus's own Negation, Modality and Time stay as they are, beside ours", () => {
    const { notes, ...document } = read(
      "No raid today",
      ...["T1\tAttack 3 7\traid", "T2\tDate 8 13\ttoday", "E1\tAttack:T1 Time:T2"],
      ...["A1\tNegation E1", "A2\tSpeculation E1", "A3\tModality E1 Other"],
    );
    const [mention] = mentionsOf(document);
    expect(mention).toMatchObject({
      attributes: { Negation: true, Speculation: true, Modality: "Other" },
      arguments: [{ role: "Time", entity: "e1" }],
    });
    expect([mention.modality, mention.time]).toEqual([undefined, undefined]);
    expect(formatDocuments([document], "brat").content.get("a.ann")).toContain("\tModality E1 Other\n");

    Object.assign(mention, { modality: "negated", time: document.entities[0].name });
    const { content, losses } = formatDocuments([document], "brat");
    expect([content.get("a.ann").match(/\tModality .*/g), losses]).toEqual([["\tModality E1 negated"], []]);
  });

  test("a text whose line ends became CRLF still fits, and wrong offsets are an error", () => {
    expect(read("a\r\nb\r\nKano", "T1\tGPE 4 8\tKano").entities[0].name).toEqual({ start: 6, end: 10, text: "Kano" });
    expect(() => read("In Kano", "", "T1\tGPE 2 6\tKano")).toThrow('a.ann:2: the span 2-6 is " Kan", not "Kano"');
    expect(() => read("In Kano", "T1\tGPE 3 60\tKano")).toThrow("is outside the text");
  });

  /** Each event as a tree, read straight off the lines, so that the check does not rest on our reader. */
  function eventTrees(content) {
    const bodies = new Map(content.split("\n").map((line) => line.split("\t").slice(0, 2)));
    const attributes = [...bodies].flatMap(([id, body]) => (/^[AM]/.test(id) ? [body.split(" ")] : []));
    const tree = (id) => {
      if (id.startsWith("T")) return bodies.get(id);
      const links = bodies
        .get(id)
        .trim()
        .split(" ")
        .map((link) => link.split(":"));
      const flags = attributes.flatMap(([flag, target]) => (target === id ? flag : []));
      return `(${[...links.map(([role, target]) => `${role.replace(/\d+$/, "")}=${tree(target)}`), ...flags].sort()})`;
    };
    return [...bodies.keys()]
      .filter((id) => id.startsWith("E"))
      .map(tree)
      .sort();
  }

  test.runIf(process.env.DOCEVENTS_DATA)(
    "all 262 MLEE abstracts go to JSONL and back with their events intact",
    async () => {
      let abstracts = 0;
      for (const split of ["train", "test"]) {
        const folder = join(process.env.DOCEVENTS_DATA, "mlee/standoff", split);
        const lines = formatDocuments(await readDocuments(folder, { onNote: () => {} }), "jsonl").content;
        const { content, losses } = formatDocuments(await readDocuments(scratch("mlee.jsonl", lines)), "brat");
        expect(losses).toEqual([]);
        for (const stem of readdirSync(folder).flatMap((file) => file.match(/.*(?=\.txt$)/) ?? [])) {
          const original = ["a1", "a2"]
            .map((extension) => readFileSync(join(folder, `${stem}.${extension}`), "utf8"))
            .join("\n");
          expect(eventTrees(content.get(`${stem}.ann`)), stem).toEqual(eventTrees(original));
          abstracts++;
        }
      }
      expect(abstracts).toBe(262);
    },
  );
});

test("CSV has one row an argument, and a cell that begins with = stays text", () => {
  const risky = story("=1+1", "=cmd attacked", [["Attack", "attacked", { Attacker: "=cmd" }]]);
  const documents = [linked[0], parseDocument({ ...risky, source: "@sum(A1)" }, "")];
  const rows = parse(formatDocuments(documents, "csv").content, { columns: true });
  expect(rows.map(({ argument }) => argument)).toEqual(["Kano", "Boko Haram", "mechanic", "'=cmd"]);
  expect(rows[1]).toMatchObject({
    type: "Attack",
    core: "true",
    entity_type: "ORG",
    sentence: "A bomb exploded in Kano.",
  });
  expect(rows[3]).toMatchObject({ document: "'=1+1", source: "'@sum(A1)", sentence: "'=cmd attacked" });
});
