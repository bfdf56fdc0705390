import { existsSync, readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { score } from "../src/index.js";
import { docevents, inRepo, jsonl, scratchFolder, TINY_BERT } from "./helpers.js";
import { LINKED_STORIES } from "./stories.js";

const scratch = scratchFolder();
/** A GPU in software, from Debian's chromium-common: good for results, not for timing. */
const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";
vi.stubEnv("VK_ICD_FILENAMES", SWIFTSHADER);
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
