import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadBackbone } from "../src/backbones/checkpoint.js";
import { parseDocument } from "../src/document/parse.js";
import { schemaShape } from "../src/document/schema.js";
import { evaluatePredictions } from "../src/extractor/evaluate.js";
import { findModel } from "../src/extractor/load.js";
import { evaluate, formatDocuments, loadExtractor } from "../src/index.js";
import { decide, mergeRepeats } from "../src/models/generative/decode.js";
import { teach } from "../src/models/generative/lessons.js";
import { partOver } from "../src/models/generative/parts.js";
import { templatesFor } from "../src/models/generative/templates.js";
import { allOptions, Writer } from "../src/models/generative/writer.js";
import { Passage } from "../src/models/passage.js";
import { train } from "../src/training/index.js";
import { scratchFolder, TINY_BART, TINY_BERT } from "./helpers.js";
import { LINKED_STORIES, STORIES } from "./stories.js";

const scratch = scratchFolder();
const { tokenizer, config: backbone } = await loadBackbone(TINY_BART);
const schema = schemaShape.parse({
  eventTypes: [
    { name: "Attack", template: "{Attacker} attacked in {Place}" },
    { name: "Attack.Unspecified", roles: [] },
    { name: "Arrest", roles: ["Detainee"] },
  ],
});
const config = {
  maxEvents: 9,
  maxArguments: 9,
  maxArgumentTokens: 12,
  modality: true,
};
const templates = templatesFor(schema, config, tokenizer);
const writerOver = (passage) =>
  new Writer(templates, partOver(passage, { start: 0, end: passage.words.length }), config, backbone.maxTokens);

describe("the grammar", () => {
  test("any choices give events of the schema, with whole words of the text, within the decoder's positions", async () => {
    const word = fc.constantFrom("bomb", "Kano", "the", ";", "]", ".", "\n\n", "Zyxwvutsrqponmlkjihgfedcba", "東");
    const picks = fc.array(fc.nat(), { minLength: 50, maxLength: 50 });
    await fc.assert(
      fc.property(fc.array(word, { minLength: 1, maxLength: 12 }), picks, (words, picked) => {
        const passage = new Passage(`Start ${words.join(" ")}`, tokenizer);
        const writer = writerOver(passage);
        const writing = writer.events(config.maxEvents);
        let step = writing.next();
        for (let turn = 0; !step.done; turn++) {
          const options = allOptions(step.value);
          step = writing.next({ option: options[picked[turn % 50] % options.length], probability: 1 });
        }
        expect(writer.written.length).toBeLessThanOrEqual(backbone.maxTokens);
        for (const { type, arguments: given } of step.value) {
          for (const { role, start, end } of given) {
            expect(schema.eventTypes.find(({ name }) => name === type).roles).toContain(role);
            const ids = passage.pieces.slice(start, end).flatMap((pieces) => pieces.ids);
            expect(`,${writer.written},`).toContain(`,${[...ids, templates.endOfArgument]},`);
          }
        }
      }),
    );
  });

  test("a gold event is written as its filled template, with each argument by its name", () => {
    const document = parseDocument(LINKED_STORIES[0], "");
    const passage = new Passage(document.text, tokenizer);
    const writer = writerOver(passage);
    teach(writer, { document, passage }, document.events.slice(1), 1);
    const ids = (text) => text.split(" ").flatMap((word) => tokenizer.ids(word));
    const mark = (text) => tokenizer.ids(text).at(-1);
    expect(writer.written.slice(2, -1)).toEqual([
      ...[...ids("arrest"), mark(":"), ...ids("detainee [ mechanic"), mark(";"), mark("]"), ...ids(". actual")],
    ]);
  });

  test("types whose names read the same get labels of their own", () => {
    expect(String(templates.types[0].label)).not.toBe(String(templates.types[1].label));
  });
});

test("a token's places add up, and an argument needs only its threshold", () => {
  const logits = Float32Array.from([0.2, 0.15, 0.25, 0.4], Math.log);
  const choose = (kind) => decide({ kind, options: [0, 1, 2], stop: 3 }, logits, [7, 7, 8, 9], 0.25);
  expect(choose("argument")).toEqual({ option: 0, probability: expect.closeTo(0.35) });
  expect(choose("span").option).toBe(3);
  expect(choose("event").option).toBe(0);
});

test("an event that is written twice is stated once, and one in another place stays apart", () => {
  const passage = new Passage("Kano rebels Kano Jos", tokenizer);
  const at = (role, start) => ({ role, start, end: start + 1 });
  const attacks = [[at("Place", 0)], [at("Attacker", 1), at("Place", 2)], [at("Place", 3)]];
  const merged = mergeRepeats(
    attacks.map((given, index) => ({ type: "Attack", score: index, arguments: given })),
    passage,
  );
  expect(merged[0].score).toBe(1);
  expect(merged.map((event) => event.arguments)).toEqual([[at("Place", 0), at("Attacker", 1)], [at("Place", 3)]]);
});

test("the bundled model opens, and its weights match their checksum", async () => {
  const stored = await findModel("news-generative");
  expect([stored.storage, stored.config.provenance.backbone]).toEqual(["adapters", "facebook/bart-base"]);
  expect((await stored.weights()).get("generative.choices").shape[0]).toBeGreaterThan(
    stored.config.schema.eventTypes.length,
  );
});

describe("a trained model", async () => {
  const quiet = { ...STORIES[3], text: `${STORIES[3].text} `.repeat(6) };
  // The second story has no triggers, as this model's own output has none.
  const [first, second] = LINKED_STORIES.map((story) => parseDocument(story, ""));
  const stories = [
    first,
    { ...second, events: second.events.map((event) => ({ ...event, modality: "possible", mentions: [] })) },
    quiet,
  ];
  const settings = { system: "generative", backbone: TINY_BART, learningRate: 0.01, epochs: 250, dropout: 0 };
  await train({
    train: stories,
    out: scratch("model"),
    settings: { ...settings, generative: { partTokens: 48 } },
    threads: 1,
  });
  const extractor = await loadExtractor(scratch("model"), { threads: 1 });

  test("overfits, and gives core events with no triggers", async () => {
    const { events, entities } = await extractor.extract(second.text);
    expect(entities).toEqual([]);
    expect(events).toEqual([
      {
        ...{ id: "v1", type: "Arrest", core: true, modality: "possible", salience: expect.closeTo(1, 1), mentions: [] },
        arguments: [{ role: "Detainee", start: 14, end: 26, text: "Musa Danjuma", score: expect.closeTo(1, 1) }],
      },
    ]);
    const { rawText, goldTriggers } = await evaluate(extractor, [first, second]);
    expect([rawText.scores.Coref.f1, rawText.scores.Infor.f1, goldTriggers]).toEqual([100, 100, undefined]);
  });

  test("finds an event far beyond the backbone's last position", async () => {
    const text = `${quiet.text.repeat(20)}\n\n${second.text}`;
    const { events } = await extractor.extract(text);
    expect(events.flatMap((event) => event.arguments)).toContainEqual(
      expect.objectContaining({ role: "Detainee", start: text.indexOf("Musa") }),
    );
    expect((await extractor.extract(" ")).events).toEqual([]);
  });

  test("its events reach a spreadsheet, and a format that needs triggers says what it loses", async () => {
    const document = await extractor.extract(second.text);
    expect(formatDocuments([document], "csv").content).toContain("Musa Danjuma");
    expect(String(formatDocuments([document], "brat").losses)).toContain("events without triggers");
  });

  test("its output is training data for itself, whose schema and head it keeps, and for no other task", async () => {
    const output = [
      {
        ...(await extractor.extract(second.text)),
        entities: second.entities.map((entity) => ({ ...entity, type: "NEW" })),
      },
    ];
    const onward = { from: scratch("model"), system: "generative", steps: 1, learningRate: 1e-6 };
    await train({ train: output, out: scratch("onward"), settings: onward, threads: 1 });
    const { events } = await (await loadExtractor(scratch("onward"))).extract(first.text);
    expect(events.map(({ type }) => type)).toEqual(["Attack"]);
    expect(Object.keys(evaluatePredictions(output, output).scores)).toEqual(["Coref", "Infor"]);
    const refused = (settings) => expect(train({ train: output, out: scratch("other"), settings })).rejects;
    await refused({ backbone: TINY_BERT }).toThrow("have no triggers");
    await refused({ from: scratch("model") }).toThrow("--task generative");
  });

  test("learns an event's own type and arguments where its mention has others", async () => {
    const [event] = second.events;
    const data = [
      { ...second, events: [{ ...event, mentions: [{ ...event.mentions[0], type: "Arrest.Detain", arguments: [] }] }] },
    ];
    const notes = [];
    await train({
      train: data,
      out: scratch("own"),
      settings: { ...settings, epochs: 1 },
      onNote: (note) => notes.push(note),
    });
    expect((await loadExtractor(scratch("own"))).schema.eventTypes[0]).toMatchObject({
      name: "Arrest",
      roles: ["Detainee"],
    });
    expect(notes).toEqual([]);
  });

  test("refuses given triggers, and a backbone with no decoder", async () => {
    await expect(extractor.extract(first, { given: "triggers" })).rejects.toThrow("takes no triggers");
    const settings = { task: "generative", backbone: TINY_BERT };
    await expect(train({ train: stories, out: scratch("bert"), settings })).rejects.toThrow("give a BART checkpoint");
  });
});
