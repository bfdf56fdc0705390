import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { loadBackbone } from "../src/backbones/checkpoint.js";
import { parseDocument } from "../src/document/parse.js";
import { evaluate, loadExtractor } from "../src/index.js";
import { train } from "../src/training/index.js";
import { resolveSettings } from "../src/training/settings.js";
import { SYSTEM_NAMES, SYSTEMS } from "../src/training/systems.js";
import { docevents, jsonl, scratchFolder, TINY_BART, TINY_BERT } from "./helpers.js";
import { LINKED_STORIES, STORIES } from "./stories.js";

const scratch = scratchFolder();
const QUICK = { backbone: TINY_BERT, learningRate: 0.015, epochs: 120, dropout: 0 };

async function overfit(name, stories, settings) {
  const out = scratch(name);
  await train({ train: stories, out, storage: "adapters", settings: { ...QUICK, ...settings }, threads: 1 });
  const extractor = await loadExtractor(out, { threads: 1, precision: "fp32" });
  const gold = stories.map((story) => parseDocument(story, ""));
  return { ...(await evaluate(extractor, gold)), config: extractor.config };
}

const withTask = (task) => SYSTEM_NAMES.filter((name) => SYSTEMS[name].task === task);

describe("each system overfits a few documents", () => {
  test.each(withTask("arguments"))("%s", async (system) => {
    // Events of one sentence that share a prompt cannot be told apart by every system.
    const { goldTriggers, config } = await overfit(system, [STORIES[0], STORIES[2]], { system });
    expect(goldTriggers.scores["Arg-C"].f1).toBe(100);
    expect(config.deeia).toMatchObject(SYSTEMS[system].deeia ?? {});
  });

  test("paie on BART, through its own decoder", async () => {
    const { goldTriggers, config } = await overfit("paie-bart", STORIES, { system: "paie", backbone: TINY_BART });
    expect([goldTriggers.scores["Arg-C"].f1, config.backbone.decoderLayers]).toEqual([100, 2]);
  });

  test.each(withTask("mentions"))("%s, as far as its context reaches", async (system) => {
    const { rawText } = await overfit(system, LINKED_STORIES, { system });
    // One of the three arguments is named two sentences after its event's first trigger.
    const right = system.endsWith("-sent") ? 2 : 3;
    expect(rawText.scores).toEqual({
      Coref: expect.objectContaining({ right, predicted: right, gold: 3 }),
      Infor: expect.objectContaining({ right }),
    });
  });

  test.each([...withTask("extractive"), ...withTask("links")])("%s", async (system) => {
    const settings = { system, learningRate: 0.006, links: { width: 32, pairWidth: 24 } };
    if (system === "extractive-no-multitask") {
      await overfit("spans", LINKED_STORIES, { task: "spans" });
      settings.from = scratch("spans");
    }
    const { rawText, config } = await overfit(system, LINKED_STORIES, settings);
    expect(["DocTri", "DocArg", "Coref"].map((name) => rawText.scores[name].f1)).toEqual([100, 100, 100]);
    expect(config.deeia).toBeUndefined();
  });
});

test("a stated setting overrides its system's, and leaves the rest", () => {
  const { deeia, task, sampling } = resolveSettings({ system: "paie", deeia: { eventsPerWindow: 3 } });
  expect([task, sampling, deeia.network, deeia.eventsPerWindow]).toEqual(["arguments", 0.5, "paie", 3]);
  expect(resolveSettings({ system: "extractive-no-sampling", sampling: undefined }).sampling).toBe(0);
  expect(resolveSettings({ task: "generative" }).backbone).toBe("facebook/bart-base");
});

test("--system works beside a settings file, and `steps` ends the run", () => {
  const settings = scratch("few.json", JSON.stringify({ backbone: TINY_BERT, steps: 3 }));
  const data = scratch("few.jsonl", jsonl(STORIES));
  const out = scratch("by-command");
  expect(
    docevents(["train", "--train", data, "--system", "deeia-b", "--settings", settings, "--out", out]).status,
  ).toBe(0);
  const { deeia, tagger, provenance } = JSON.parse(readFileSync(`${out}/config.json`, "utf8"));
  expect([deeia.guidedDecoder, tagger, provenance.stages[0].steps]).toEqual([true, undefined, 3]);
});

test("a system that goes on from another takes its backbone, and not its head", async () => {
  const settings = { system: "qa-sent", from: scratch("by-command"), steps: 2 };
  await train({ train: LINKED_STORIES, out: scratch("onward"), settings, threads: 1 });
  const { deeia } = (await loadExtractor(scratch("onward"))).config;
  expect([deeia.network, deeia.guidedDecoder]).toEqual(["qa", false]);
});

test("only a model that decodes keeps BART's decoder", async () => {
  const { config, weights } = await loadBackbone(TINY_BART);
  expect(config.decoderLayers).toBeUndefined();
  expect([...weights.keys()].filter((name) => name.includes("decoder"))).toEqual([]);
});
