import { existsSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test, vi } from "vitest";
import { score } from "../src/index.js";
import { openModel } from "../src/models/store.js";
import { docevents, inRepo, jsonl, scratchFolder, TINY_BERT } from "./helpers.js";
import { LINKED_STORIES } from "./stories.js";

const scratch = scratchFolder();
/** A GPU in software, from Debian's chromium-common: good for results, not for timing. */
const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";
vi.stubEnv("VK_ICD_FILENAMES", SWIFTSHADER);
vi.stubEnv("LD_LIBRARY_PATH", dirname(SWIFTSHADER));
const onWebGpu = test.skipIf(!existsSync(SWIFTSHADER));

test.runIf(process.platform === "linux").each(["coreml", "dml"])(
  "%s is absent, and the message says what it needs",
  (device) => {
    const { status, stderr } = docevents(["extract", "--device", device], "Text.");
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(`^docevents: the device ${device} is not available.* It needs .*\n$`),
    ]);
  },
);

onWebGpu("WebGPU extracts what the CPU does", () => {
  const story = readFileSync(inRepo("examples/story.txt"), "utf8").split("\n\n").slice(0, 2).join("\n\n");
  const [gpu, cpu] = [
    ["--device", "webgpu"],
    ["--precision", "fp32"],
  ].map((flags) => JSON.parse(docevents(["extract", ...flags], story).stdout));
  const scores = score([gpu], [cpu], ["Entity-C", "Tri-C", "Arg-C", "DocTri", "Core"]);
  expect(Object.values(scores).map(({ f1 }) => f1)).toEqual([100, 100, 100, 100, 100]);
});

onWebGpu("WebGPU trains the weights that the CPU does", async () => {
  const train = scratch("train.jsonl", jsonl(LINKED_STORIES.slice(0, 2)));
  const [gpu, cpu] = await Promise.all(
    ["webgpu", "cpu"].map(async (device) => {
      const out = scratch(device);
      const flags = ["--backbone", TINY_BERT, "--method", "full", "--epochs", "2", "--storage", "fp32"];
      expect(docevents(["train", "--train", train, "--out", out, "--device", device, ...flags]).stderr).toContain(
        "Saved",
      );
      return (await openModel(out)).weights();
    }),
  );
  // Adam takes a whole step on the least gradient, so single weights may differ where that is rounding noise.
  const gaps = [...cpu].flatMap(([name, { data }]) =>
    Array.from(data, (value, at) => Math.abs(value - gpu.get(name).data[at])),
  );
  expect(gaps.filter((gap) => !(gap < 1e-4)).length / gaps.length).toBeLessThan(0.01);
});
