import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { decodeNext, memoryCache, ownCacheFeeds } from "../src/backbones/cached-decoder.js";
import { loadBackbone } from "../src/backbones/checkpoint.js";
import { decode, decoderFeeds, decoderInputs, shiftedRight } from "../src/backbones/decoder.js";
import { encode } from "../src/backbones/encoder.js";
import { addAdapters, mergeAdapters } from "../src/backbones/lora.js";
import { tokenFeeds, tokenInputs } from "../src/backbones/token-batch.js";
import { Passage } from "../src/models/passage.js";
import { seeded } from "../src/random.js";
import { Parameters, uniform } from "../src/tensor/parameters.js";
import { compile } from "../src/tensor/program.js";
import { largestGap, scratchFolder, TINY_BART, TINY_BERT, TINY_ROBERTA, valuesOf } from "./helpers.js";

const scratch = scratchFolder();
const idsOf = (text, tokenizer) => new Passage(text, tokenizer).pieces.flatMap(({ ids }) => ids);
const tokensOf = (ids) => ids.map((id, position) => ({ id, position, tag: 0 }));
const hiddenStates = ({ config, weights }, sequences) =>
  valuesOf(encode(new Parameters(weights), config, tokenInputs(true)), tokenFeeds(sequences.map(tokensOf)));

const checkpoints = [TINY_BERT, TINY_ROBERTA, TINY_BART].map((folder) => [folder, join(folder, "expected.json")]);
// "NAME=FILE" adds a real checkpoint, whose outputs fixtures/reference.py has recorded.
if (process.env.DOCEVENTS_PARITY) checkpoints.push(process.env.DOCEVENTS_PARITY.split("="));

describe.each(checkpoints)("%s", async (name, recorded) => {
  const backbone = await loadBackbone(name, { decoder: true });
  const { tokenizer } = backbone;
  const cases = JSON.parse(readFileSync(recorded, "utf8"));

  test("token ids agree with Python's on accents, emoji and CJK", () => {
    for (const { text, ids } of cases)
      expect([tokenizer.first, ...idsOf(text, tokenizer), tokenizer.separator]).toEqual(ids);
  });

  test("hidden states agree with Python's within 1e-4, in a padded batch", async () => {
    const { shape, data } = await hiddenStates(
      backbone,
      cases.map(({ ids }) => ids),
    );
    for (const [index, { hidden }] of cases.entries()) {
      const start = index * shape[1] * shape[2];
      expect(largestGap(data.subarray(start, start + hidden.length), hidden)).toBeLessThan(1e-4);
    }
  });

  describe.runIf(backbone.config.decoderLayers)("its decoder", () => {
    const { config, weights } = backbone;
    const texts = cases.map(({ ids }) => tokensOf(ids));

    test("agrees with Python's within 1e-4, in a padded batch", async () => {
      const [p, tokens] = [new Parameters(weights), tokenInputs(true)];
      const memory = { memory: encode(p, config, tokens), memoryMask: tokens.mask };
      const feeds = { ...tokenFeeds(texts), ...decoderFeeds(texts.map(shiftedRight), "copy") };
      const { shape, data } = await valuesOf(decode(p, config, decoderInputs("copy"), memory), feeds);
      for (const [index, { decoded }] of cases.entries()) {
        const start = index * shape[1] * shape[2];
        expect(largestGap(data.subarray(start, start + decoded.length), decoded)).toBeLessThan(1e-4);
      }
    });

    test("gives the same from its cache, a few tokens at a time, each run ending in a wrong guess", async () => {
      const p = new Parameters(weights);
      const encoder = await compile(memoryCache(p, config, encode(p, config, tokenInputs(false))), { threads: 1 });
      const { hidden, cache } = decodeNext(p, config, "copy");
      const decoder = await compile({ hidden, ...cache }, { threads: 1 });
      const [memory, tokens] = [await encoder.run(tokenFeeds([texts[0]])), shiftedRight(texts[0])];
      const states = [];
      let last = null;
      for (let start = 0, count = 1; start < tokens.length; start += count, count = (count % 3) + 1) {
        const next = decoderFeeds(
          [[...tokens.slice(start, start + count), { id: 5, position: start + count, tag: 0 }]],
          "copy",
        );
        last = await decoder.run({ ...memory, ...ownCacheFeeds(config, start, last), ...next });
        states.push(...last.hidden.data.subarray(0, -config.width));
      }
      expect(largestGap(states, cases[0].decoded)).toBeLessThan(1e-4);
    });
  });

  test("spacing, curly quotes and decomposed accents do not change the ids", () => {
    expect(idsOf("Lt. Gen. Jose\u0301’s “aide”", tokenizer)).toEqual(idsOf(`Lt . Gen . José ' s " aide "`, tokenizer));
  });
});

test.each([TINY_BERT, TINY_ROBERTA])(
  "a checkpoint with vocabulary files in place of tokenizer.json gives the same ids (%#)",
  async (source) => {
    const folder = `older-${basename(source)}`;
    cpSync(source, scratch(folder), { recursive: true, filter: (path) => !path.endsWith("tokenizer.json") });
    const { vocab, merges = [] } = JSON.parse(readFileSync(join(source, "tokenizer.json"), "utf8")).model;
    scratch(`${folder}/vocab.json`, JSON.stringify(vocab));
    scratch(`${folder}/merges.txt`, `#version: 0.2\n${merges.map((pair) => `${pair.join(" ")}\n`).join("")}`);
    scratch(
      `${folder}/vocab.txt`,
      Object.keys(vocab)
        .sort((a, b) => vocab[a] - vocab[b])
        .join("\n"),
    );
    scratch(`${folder}/tokenizer_config.json`, "{}");
    const { tokenizer } = await loadBackbone(scratch(folder));
    for (const { text, ids } of JSON.parse(readFileSync(join(source, "expected.json"), "utf8"))) {
      expect([tokenizer.first, ...idsOf(text, tokenizer), tokenizer.separator]).toEqual(ids);
    }
  },
);

test("merged adapters compute what separate ones do", async () => {
  const backbone = await loadBackbone(TINY_BERT);
  const run = async () => (await hiddenStates(backbone, [[2, 30, 40, 3]])).data;
  const plain = await run();
  addAdapters(backbone.weights, 4, seeded(1));
  expect(largestGap(await run(), plain)).toBeLessThan(1e-6);
  for (const [name, { shape }] of backbone.weights) {
    if (name.endsWith(".up")) backbone.weights.set(name, uniform(0.3)(shape, seeded(2)));
  }
  const adapted = await run();
  expect(largestGap(adapted, plain)).toBeGreaterThan(0.05);
  await mergeAdapters(backbone.weights);
  expect([...backbone.weights.keys()].filter((name) => name.endsWith(".up"))).toEqual([]);
  expect(largestGap(await run(), adapted)).toBeLessThan(1e-4);
});

describe("the hub", () => {
  afterEach(() => vi.unstubAllEnvs());

  async function startHub(cache) {
    const server = createServer(({ url }, response) => {
      if (url.startsWith("/absent/")) return response.writeHead(404).end();
      const file = readFileSync(join(TINY_BERT, basename(url)));
      response.writeHead(200, { "content-length": file.length });
      if (!url.startsWith("/flaky/")) return response.end(file);
      return response.write(file.subarray(0, 10), () => response.destroy());
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${server.address().port}`);
    vi.stubEnv("HF_HUB_OFFLINE", "");
    vi.stubEnv("DOCEVENTS_CACHE", scratch(cache));
    return () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  }

  test("a checkpoint is downloaded with progress, and then needs no network", async () => {
    const stop = await startHub("whole");
    const progress = [];
    const first = await loadBackbone("acme/tiny", { onDownload: (step) => progress.push(step) });
    await stop();
    const { length } = readFileSync(join(TINY_BERT, "model.safetensors"));
    expect(progress.at(-1)).toEqual({ file: "acme/tiny/model.safetensors", receivedBytes: length, totalBytes: length });
    expect((await loadBackbone("acme/tiny")).config).toEqual(first.config);
  });

  test("a failed download is explained and leaves nothing in the cache", async () => {
    const stop = await startHub("broken");
    await expect(loadBackbone("absent/tiny")).rejects.toThrow(/config.json of absent\/tiny: the hub answered 404/);
    await expect(loadBackbone("flaky/tiny")).rejects.toThrow("cannot download config.json of flaky/tiny");
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await expect(loadBackbone("acme/tiny")).rejects.toThrow("HF_HUB_OFFLINE is set");
    await stop();
    expect(readdirSync(scratch("broken/backbones/flaky--tiny"))).toEqual([]);
  });
});
