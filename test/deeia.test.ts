import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadBackbone } from "../src/backbones/checkpoint.js";
import { mentionsOf } from "../src/document/document.js";
import { parseDocument } from "../src/document/parse.js";
import { inferSchema } from "../src/document/schema.js";
import { argumentNetwork } from "../src/models/argument-networks.js";
import { deeiaConfigFor } from "../src/models/deeia/config.js";
import { chooseArguments, decodeWords, splitAtEntities } from "../src/models/deeia/decode.js";
import { deeiaFeeds } from "../src/models/deeia/feeds.js";
import { layOut } from "../src/models/deeia/layout.js";
import { matchingFeeds, matchingLoss } from "../src/models/deeia/matching.js";
import { argumentsObjective } from "../src/models/deeia/objective.js";
import { promptsFor, typeLabel } from "../src/models/deeia/prompts.js";
import { argumentsOfAll, dealOut } from "../src/models/deeia/twins.js";
import { cutWindows } from "../src/models/deeia/windows.js";
import { wordTargets } from "../src/models/deeia/word-feeds.js";
import { Passage } from "../src/models/passage.js";
import { seeded } from "../src/random.js";
import { Parameters, uniform } from "../src/tensor/parameters.js";
import { input } from "../src/tensor/tensor.js";
import { checkGradients, largestGap, TINY_ROBERTA, valuesOf } from "./helpers.js";
import { STORIES } from "./stories.js";

const backbone = await loadBackbone(TINY_ROBERTA);
const examples = STORIES.map((story) => ({
  document: parseDocument(story, ""),
  passage: new Passage(story.text, backbone.tokenizer),
}));
const schema = inferSchema(examples.map(({ document }) => document));
const config = deeiaConfigFor(schema, backbone.config, examples);
const prompts = promptsFor(schema, config, backbone.tokenizer);

const networkWith = (changes) =>
  argumentNetwork({ schema, backbone: backbone.config, config: { ...config, ...changes } });

function windowOf({ document, passage }) {
  const queries = mentionsOf(document).map((mention) => ({
    trigger: passage.rangeOf(mention.trigger),
    prompt: prompts.get(mention.type),
    twins: 1,
    arguments: mention.arguments.map((argument) => ({ role: argument.role, ...passage.rangeOf(argument) })),
  }));
  return cutWindows(passage, queries, { ...config, promptTokens: 200, contextTokens: 100 })[0];
}
const layoutOf = (example, changes = {}) => layOut(example.passage, windowOf(example), { ...config, ...changes });

test("slot counts and the longest span come from the data, and templates from role names", () => {
  expect(schema.eventTypes[2]).toEqual({ name: "Die", roles: ["Place", "Victim"], template: "{Place}, {Victim}" });
  expect(config.slots[2]).toEqual([1, 2]);
  expect(config.maxSpanWords).toBe(2);
  expect(typeLabel("Justice.ArrestJailDetain.Unspecified")).toBe("arrest jail detain");
});

test.each(["shared", "cross"])("the whole loss passes a numerical check with the %s decoder", async (decoder) => {
  // A large gamma lifts the dependency weights' gradients above the noise.
  const objective = argumentsObjective(examples, networkWith({ decoder, gamma: 3 }), config, prompts);
  const weights = structuredClone(backbone.weights);
  objective.loss(new Parameters(weights, { random: seeded(1) }));
  for (const [name, { shape, data }] of weights) {
    if (data.every((value) => value === 0)) weights.set(name, uniform(0.1)(shape, seeded(2)));
  }
  const feeds = objective.batches(seeded(3), 2000)[0].feeds(0, seeded(4));
  const checked = await checkGradients(objective.loss, weights, feeds, { step: 4e-3, tolerance: 0.02, floor: 2e-3 });
  expect(checked.sort()).toEqual([...weights.keys()].sort());
  expect(checked).toContain("deeia.dependency0.inter.weight");
});

const NETWORKS = [{}, { decoder: "cross" }, { network: "paie" }, { network: "tabeae" }, { network: "qa" }];
test.each(NETWORKS)("a window scores the same alone as in a padded batch: %j", async (changes) => {
  const weights = structuredClone(backbone.weights);
  const network = networkWith(changes);
  const scores = (padded, layouts) =>
    valuesOf(network.score(new Parameters(weights, { random: seeded(1) }), padded).start, network.feeds(layouts));
  const [long, short] = [examples[0], examples[2]].map(
    (example) => network.layOut(example.passage, windowOf(example))[0],
  );
  const alone = await scores(false, [short]);
  const together = await scores(true, [short, long]);
  const [, slots, answers] = alone.shape;
  for (let slot = 0; slot < slots; slot++) {
    const row = ({ shape, data }) => data.subarray(slot * shape[2], slot * shape[2] + answers);
    expect(largestGap(row(alone), row(together))).toBeLessThan(1e-4);
  }
});

test("a word's roles score the same alone as in a padded batch, above frozen layers too", async () => {
  const weights = structuredClone(backbone.weights);
  const network = argumentNetwork({ schema, backbone: { ...backbone.config, frozenLayers: 1 }, config });
  const votesOf = async (padded, layouts) => {
    const { roles } = network.score(new Parameters(weights, { random: seeded(1) }), padded);
    const { shape, data } = await valuesOf(roles, network.feeds(layouts));
    const [{ words, queries }] = layouts;
    return words.flatMap((_, place) => [
      ...data.subarray((place + 1) * shape[3]).slice(0, 1 + queries[0].prompt.roles.length),
    ]);
  };
  const [long, short] = [examples[0], examples[2]].map((example) => layoutOf(example));
  expect(largestGap(await votesOf(false, [short]), await votesOf(true, [short, long]))).toBeLessThan(1e-4);
});

test("the words' targets decode to the gold arguments", () => {
  for (const layout of examples.filter(({ document }) => document.events.length > 0).map((one) => layoutOf(one))) {
    const certain = ({ shape, data }) => ({ shape, data: data.map((weight) => (weight > 0 ? 0 : -99)) });
    const { roleTargets, lengthTargets } = wordTargets([layout], config.maxSpanWords);
    const votes = decodeWords(layout, { roles: certain(roleTargets), lengths: certain(lengthTargets) });
    for (const query of layout.queries) {
      const own = votes.filter((vote) => vote.query === query).map(({ role, start, end }) => ({ role, start, end }));
      expect(new Set(own)).toEqual(new Set(query.arguments));
    }
  }
});

test("word dropout masks the text's tokens, but no trigger, marker or prompt", () => {
  const idsWith = (wordDropout) => {
    const objective = argumentsObjective([examples[2]], networkWith({}), { ...config, wordDropout }, prompts);
    return [...objective.batches(seeded(3), 2000)[0].feeds().ids.data];
  };
  const [plain, masked] = [0, 0.9].map(idsWith);
  const linked = layoutOf(examples[2]).links.length;
  expect(masked.slice(0, linked)).toEqual(plain.slice(0, linked));
  expect(new Set(masked.filter((id, row) => id !== plain[row]))).toEqual(new Set([backbone.tokenizer.mask]));
});

describe("events with one trigger and type", () => {
  const at = (role, start) => ({ role, start, end: start + 1 });
  const starts = (hands) => hands.map((hand) => hand.map(({ start }) => start).join(""));

  test("share a role's lone argument, and take every combination where that fits", () => {
    expect(starts(dealOut([at("Cause", 0), at("Theme", 2), at("Theme", 4)], 2))).toEqual(["02", "04"]);
    const twoOfEach = [at("Cause", 0), at("Cause", 1), at("Theme", 2), at("Theme", 4)];
    expect(starts(dealOut(twoOfEach, 4))).toEqual(["02", "04", "12", "14"]);
    expect(starts(dealOut(twoOfEach, 2))).toEqual(["02", "14"]);
  });

  test("lose no argument, and each get every role", async () => {
    await fc.assert(
      fc.property(fc.array(fc.constantFrom("A", "B", "C")), fc.integer({ min: 1, max: 9 }), (roles, count) => {
        const found = roles.map(at);
        const hands = dealOut(found, count);
        expect(hands.map((hand) => new Set(hand.map(({ role }) => role)))).toEqual(Array(count).fill(new Set(roles)));
        expect(new Set(argumentsOfAll(hands.map((hand) => ({ arguments: hand }))))).toEqual(new Set(found));
      }),
    );
  });
});

test("dependencies link a trigger with its own prompt, and with the others, but not with a trigger", () => {
  const layout = layoutOf(examples[0]);
  const { intra, inter } = deeiaFeeds([layout]);
  const kind = (from, to) => [intra, inter].map(({ data }) => data[from * layout.links.length + to]);
  const [attack, arrest] = [layout.slots[0], layout.slots.at(-1)];
  expect(kind(attack.triggerRows[0], attack.roleRows[0])).toEqual([1, 0]);
  expect(kind(attack.roleRows[0], attack.roleRows[0])).toEqual([1, 0]);
  expect(kind(attack.triggerRows[0], arrest.roleRows[0])).toEqual([0, 1]);
  expect(kind(attack.roleRows[0], arrest.roleRows[0])).toEqual([0, 1]);
  expect(kind(attack.triggerRows[0], arrest.triggerRows[0])).toEqual([0, 0]);
});

test("events of one type share a prompt, but not in DEEIA_M; and without enhancement it has no type", () => {
  const rolesOfDeaths = (changes) =>
    layoutOf(examples[1], changes)
      .slots.filter(({ role, rank }) => role === "Victim" && rank === 0)
      .map(({ roleRows }) => String(roleRows));
  expect([{}, { promptPerEvent: true }].map((changes) => new Set(rolesOfDeaths(changes)).size)).toEqual([1, 2]);
  const promptOf = (changes) => [
    ...new Set(layoutOf(examples[2], changes).links.map(({ promptWord }) => promptWord?.text)),
  ];
  expect(promptOf({})).toContain("arrest");
  expect(promptOf({ typeLabels: false })).not.toContain("arrest");
});

test.each([
  [{}, ["dependency0.intra", "dependency1.inter", "distance"], ["dependency2"]],
  [{ dependencies: ["inter"] }, ["inter"], ["intra"]],
  [{ guidedDecoder: true }, ["dependency2.intra"], []],
  [{ gamma: 0, triggerCues: false, wordRoles: false }, [], ["dependency", "distance", "deeia.words"]],
])("the variant %j has only its own weights", (changes, present, absent) => {
  const weights = new Map(backbone.weights);
  networkWith(changes).score(new Parameters(weights, { random: seeded(1) }), true);
  const names = String([...weights.keys()]);
  expect([...present, ...absent].filter((part) => names.includes(part))).toEqual(present);
});

test("the loss takes the likeliest assignment of a role's arguments to its slots", async () => {
  const layout = layoutOf(examples[0]);
  const shape = [1, layout.slots.length, layout.answers.length];
  const [start, end] = ["start", "end"].map((name) => input(name, ["batch", "slots", "answers"]));
  const lossWhen = async (victimOrder) => {
    const [starts, ends] = [0, 1].map(() => ({ shape, data: new Float32Array(shape[1] * shape[2]).fill(-9) }));
    for (const [slot, { query, role, rank }] of layout.slots.entries()) {
      const gold = query.arguments.filter((given) => given.role === role)[role === "Victim" ? victimOrder[rank] : rank];
      starts.data[slot * shape[2] + (gold ? gold.start + 1 : 0)] = 0;
      ends.data[slot * shape[2] + (gold ? gold.end : 0)] = 0;
    }
    return (await valuesOf(matchingLoss({ start, end }), { start: starts, end: ends, ...matchingFeeds([layout]) }))
      .data[0];
  };
  expect(await lossWhen([0, 1])).toBeCloseTo(0);
  expect(await lossWhen([1, 0])).toBeCloseTo(0);
  expect(await lossWhen([0, 0])).toBeCloseTo(18 / 3);
});

test("votes add up, a word gets one role, and a vote that bridges two entities goes to both", () => {
  const vote = (role, start, end, score) => ({ role, start, end, score });
  const entityAt = new Map([1, 3].map((start) => [start, { start, end: start + 1 }]));
  const votes = [
    vote("Victim", 1, 4, 0.25),
    vote("Victim", 3, 4, 0.5),
    vote("Place", 3, 4, 0.625),
    vote("Place", 6, 8, 0.5),
  ];
  expect(
    chooseArguments(
      votes.flatMap((one) => splitAtEntities(one, entityAt)),
      0.4,
    ),
  ).toEqual([vote("Victim", 3, 4, 0.75), votes[3]]);
});

describe("dynamic windows", () => {
  const word = fc.constantFrom("bomb", "Kano", "the", ".", ",", "\n\n", "Zyxwvutsrqponmlkjihgfedcba");
  const event = fc.tuple(fc.nat(), fc.constantFrom(1, 1, 2, 90), fc.constantFrom(...prompts.values()));

  test("no length of text or number of events loses an event or overfills a window", async () => {
    const sized = { size: "max", maxLength: 300 };
    await fc.assert(
      fc.property(fc.array(word, sized), fc.array(event, sized), fc.nat(2), (words, events, contextSentences) => {
        const passage = new Passage(`Start ${words.join(" ")}`, backbone.tokenizer);
        const queries = events.map(([place, length, prompt]) => {
          const start = place % passage.words.length;
          return { trigger: { start, end: Math.min(passage.words.length, start + length) }, prompt };
        });
        const windows = cutWindows(passage, queries, { ...config, contextSentences });
        const placed = windows.flatMap((window) => window.queries);
        expect(placed).toHaveLength(queries.length);
        expect(new Set(placed).size).toBe(queries.length);
        for (const window of windows) {
          const { tokens, slots } = layOut(passage, window, config);
          expect(tokens.length).toBeLessThanOrEqual(backbone.config.maxTokens);
          expect(window.queries.every(({ trigger }) => window.words.includes(trigger.start))).toBe(true);
          expect(slots.every(({ roleRows, triggerRows }) => roleRows.length > 0 && triggerRows.length > 1)).toBe(true);
        }
      }),
    );
  });
});
