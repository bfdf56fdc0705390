import { existsSync, readdirSync } from "node:fs";
import * as fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { loadBackbone } from "../src/backbones/checkpoint.js";
import { withLayers } from "../src/document/document.js";
import { parseDocument } from "../src/document/parse.js";
import { inferSchema } from "../src/document/schema.js";
import { evaluate, loadExtractor } from "../src/index.js";
import { cluster } from "../src/models/extractive/clustering.js";
import { entityAntecedents, nameConflicts } from "../src/models/extractive/entity-pairs.js";
import { goldSpans } from "../src/models/extractive/gold.js";
import { linksConfigFor } from "../src/models/extractive/links-config.js";
import { describeMentions, mostInformative } from "../src/models/extractive/mentions.js";
import { jointObjective } from "../src/models/extractive/objectives.js";
import { taggerConfigFor } from "../src/models/extractive/tagger-config.js";
import { thoroughnessOf } from "../src/models/extractive/thoroughness.js";
import { Passage } from "../src/models/passage.js";
import { seeded } from "../src/random.js";
import { floats } from "../src/tensor/array.js";
import { Parameters, uniform } from "../src/tensor/parameters.js";
import { train } from "../src/training/index.js";
import { checkGradients, scratchFolder, TINY_BERT } from "./helpers.js";
import { LINKED_STORIES } from "./stories.js";

const scratch = scratchFolder();
const backbone = await loadBackbone(TINY_BERT);
const gold = withLayers(LINKED_STORIES.map((story) => parseDocument(story, "")));
const schema = inferSchema(gold);
const examples = gold.map((document) => ({ document, passage: new Passage(document.text, backbone.tokenizer) }));
const SMALL = { layers: 1, width: 16, pairWidth: 8 };

function objectiveWith(sampling) {
  const setup = { config: { ...linksConfigFor(gold), ...SMALL }, schema, reach: 0, sampling };
  return jointObjective(examples.slice(0, 1), backbone.config, taggerConfigFor(backbone.config), setup);
}

test("the joint loss passes a numerical check", async () => {
  const objective = objectiveWith(0);
  const weights = structuredClone(backbone.weights);
  objective.loss(new Parameters(weights, { random: seeded(1) }), () => {});
  for (const [name, { shape, data }] of weights) {
    if (data.every((value) => value === 0)) weights.set(name, uniform(0.1)(shape, seeded(2)));
  }
  const feeds = objective.batches(seeded(3))[0].feeds(0, seeded(4));
  const checked = await checkGradients(objective.loss, weights, feeds, { step: 1e-3, tolerance: 0.03, floor: 1e-2 });
  expect(checked.sort()).toEqual([...weights.keys()].sort());
});

test("scheduled sampling turns from the gold spans to those that the last pass found", () => {
  const [batch] = objectiveWith(1).batches(seeded(3));
  const words = examples[0].passage.words.length;
  const tagging = (types, labelAt) => {
    const probabilities = floats([words, 1 + 2 * types]);
    for (let word = 0; word < words; word++) probabilities.data[word * (1 + 2 * types) + labelAt(word)] = 1;
    return probabilities;
  };
  batch.observe({ triggers: tagging(2, (word) => Number(word === 2)), entities: tagging(3, () => 0) });
  const spansAt = (done) => batch.feeds(done, seeded(1)).spanTypes.shape[0];
  expect([spansAt(0), spansAt(1)]).toEqual([8, 1]);
});

test("a tagger fills in partly labelled entities, and gives the marked ones their types", () => {
  const { document, passage } = examples[0];
  const partial = { ...document, annotated: ["events"], entities: [{ ...document.entities[1], type: undefined }] };
  const entities = [
    { start: 4, end: 5, type: 0 },
    { start: 6, end: 7, type: 2 },
  ];
  expect(goldSpans({ document: partial, passage, tagged: { entities } }, schema).entities).toEqual([
    { ...entities[0], entity: partial.entities[0] },
    entities[1],
  ]);
});

test("a document whose labeller missed the usual triggers is found out", () => {
  const text = "killed ".repeat(10);
  const marking = (count) => {
    const mentions = Array.from({ length: count }, (_, index) => ({
      trigger: { start: 7 * index, end: 7 * index + 6 },
    }));
    const document = parseDocument({ text, annotated: ["events"], events: [{ type: "Die", mentions }] }, "");
    return { document, passage: new Passage(text, backbone.tokenizer) };
  };
  expect(thoroughnessOf([10, 10, 10, 1].map(marking))).toEqual([1, 1, 1, expect.closeTo(0.25)]);
});

describe("trained on a few documents", () => {
  const fitting = { backbone: TINY_BERT, epochs: 300, learningRate: 0.005, dropout: 0, evaluations: 1 };
  const links = { layers: 1, width: 32, pairWidth: 16 };
  afterEach(() => vi.unstubAllEnvs());

  async function expectAllRight(out) {
    const extractor = await loadExtractor(out, { threads: 1 });
    const { scores } = (await evaluate(extractor, gold)).rawText;
    expect(Object.keys(scores)).toHaveLength(17);
    for (const [name, { f1 }] of Object.entries(scores)) expect(f1, name).toBeCloseTo(100);
    return extractor;
  }

  test("the joint model states each event once, by its participants' names, core first", async () => {
    const out = scratch("joint");
    await train({ train: LINKED_STORIES, out, settings: { ...fitting, links }, threads: 1 });
    const extractor = await expectAllRight(out);
    const { events, entities } = await extractor.extract(gold[0].text);
    expect(events.map(({ type, core }) => [type, core])).toEqual([
      ["Attack", true],
      ["Arrest", false],
    ]);
    const attacker = events[0].arguments.find(({ role }) => role === "Attacker");
    expect(attacker.text).toBe("Boko Haram");
    expect(events[0].mentions[1].arguments).toMatchObject([{ text: "They", entity: attacker.entity }]);
    expect(entities.find(({ id }) => id === attacker.entity).mentions).toHaveLength(2);
    expect((await extractor.extract(gold[0].text, { core: true })).events).toEqual(events.slice(0, 1));
  });

  test("so does a pipeline with each of the paper's ablations, and its merged form is cached", async () => {
    vi.stubEnv("DOCEVENTS_CACHE", scratch("cache"));
    const [from, out] = [scratch("mentions"), scratch("pipeline")];
    const common = { train: LINKED_STORIES, storage: "adapters", threads: 1 };
    await train({ ...common, out: from, settings: { ...fitting, task: "mentions", tagger: { encoding: "sentence" } } });
    await train({
      ...common,
      out,
      settings: { ...fitting, from, task: "links", sampling: 0, links: { ...links, layers: 0 } },
    });
    expect(existsSync(scratch("cache"))).toBe(false);
    await expectAllRight(out);
    await expectAllRight(out);
    expect(readdirSync(scratch("cache/merged"))).toHaveLength(1);
  });
});

describe("clusters", () => {
  const clustering = { antecedentWeight: 0.3, threshold: 0.5 };
  const linksFor = (mentions, holds) =>
    mentions.map((mention, index) =>
      mentions
        .slice(0, index)
        .map((to) =>
          holds(mention, to) ? { to, probability: 0.95, antecedent: 5 } : { to, probability: 0.02, antecedent: -5 },
        ),
    );

  test("one wrong link, wherever it is, does not chain two clusters", async () => {
    await fc.assert(
      fc.property(
        fc.shuffledSubarray(["a1", "a2", "a3", "b1", "b2", "b3"], { minLength: 4 }),
        fc.nat(),
        fc.nat(),
        (rest, i, j) => {
          const mentions = ["a0", "b0", ...rest];
          const wrong = [rest[i % rest.length], mentions[j % mentions.length]];
          const links = linksFor(mentions, (a, b) => a[0] === b[0] || (a === wrong[0] && b === wrong[1]));
          const [first, second, ...others] = cluster(mentions, links, clustering);
          const misplaced = [
            ...first.filter(([kind]) => kind !== "a"),
            ...second.filter(([kind]) => kind !== "b"),
            ...others.flat(),
          ];
          expect(misplaced.filter((mention) => mention !== wrong[0])).toEqual([]);
        },
      ),
    );
  });

  test("a name comes before a noun, and a noun before a pronoun", () => {
    const passage = new Passage("Themselves . Insurgents met the Taliban and a man", backbone.tokenizer);
    const [pronoun, noun, name, short] = describeMentions(
      passage,
      [0, 2, 5, 8].map((start) => ({ start, end: start + 1, type: 0 })),
    );
    expect(mostInformative([pronoun, noun, name])).toBe(name);
    expect(mostInformative([pronoun, short])).toBe(short);
  });

  test("neither a title nor a headline's capital makes a name, and unlike names conflict", () => {
    const text = "Footballer Meets Leaders\n\nOn Monday Prime Minister Ana Diaz met Lee, and Diaz left.";
    const ranges = [
      [0, 1],
      [5, 7],
      [7, 9],
      [10, 11],
      [13, 14],
    ].map(([start, end]) => ({ start, end, type: 0 }));
    const mentions = describeMentions(new Passage(text, backbone.tokenizer), ranges);
    const [headline, title, full, other, surname] = mentions;
    expect(mostInformative([headline, title, full, surname])).toBe(full);
    const conflicts = nameConflicts(mentions);
    expect([other, surname, title].map((mention) => conflicts(mention, [full]))).toEqual([true, false, false]);
  });

  test("a mention's candidates do not grow with the document, and still reach its first namesake", () => {
    const passage = new Passage("Kano police ".repeat(2000), backbone.tokenizer);
    const mentions = describeMentions(
      passage,
      passage.words.map((_, start) => ({ start, end: start + 1, type: 0 })),
    );
    const candidates = entityAntecedents(mentions);
    expect(candidates[3998]).toHaveLength(candidates[198].length);
    expect(candidates[3998]).toContain(mentions[0]);
  });
});
