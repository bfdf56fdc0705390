// The generative model beside BART of the same size in PyTorch.
import { join } from "node:path";
import { loadExtractor, readDocuments } from "../src/index.js";
import { longText, SENTENCE, STORY } from "./inputs.js";
import { command, fileOf, median, report } from "./measure.js";
import { PRECISIONS, python } from "./pytorch.js";
import { type Pass, watch } from "./watch.js";

const MODEL = "news-generative";

/** For each part of the text, the encoder's tokens and those of each run of the decoder. */
function partsOf(passes: readonly Pass[]): { tokens: number; steps: Pass[] }[] {
  const parts: ReturnType<typeof partsOf> = [];
  for (const pass of passes) {
    if (pass.graph === "encoder") parts.push({ tokens: pass.tokens, steps: [] });
    else parts.at(-1)?.steps.push(pass);
  }
  return parts;
}

export async function generation(data: string): Promise<void> {
  const texts = (await readDocuments(join(data, "wikievents/test.jsonl"))).map(({ text }) => text);
  const extractor = await loadExtractor(MODEL);
  await extractor.extract(STORY);
  const run = (some: readonly string[]): ReturnType<typeof watch> =>
    watch(async () => {
      for (const text of some) await extractor.extract(text);
    });

  const { passes } = await run(texts);
  const seconds = await median(3, async () => (await run(texts)).seconds);
  const rows = PRECISIONS.flatMap((precision) => {
    const times = python<number[]>("generation.py", {
      ...extractor.config.backbone,
      precision,
      parts: partsOf(passes),
    });
    return ["generate", "our passes alone"].map(
      (way, index) => [`PyTorch, ${precision}, ${way}`, times[index]] as const,
    );
  });
  report(
    "WikiEvents' test split",
    [...rows, [MODEL, seconds] as const].map(([what, taken]) => ({
      "": what,
      seconds: taken,
      "times ours": taken / seconds,
    })),
  );

  const inputs = { "a sentence": SENTENCE, "a story": STORY, "60,000 words": await longText(data, 60_000) };
  const sized = [];
  for (const [input, text] of Object.entries(inputs)) {
    const library = (await run([text])).seconds;
    const { seconds: whole, megabytes } = await command("extract", "--model", MODEL, fileOf("generated", [text]));
    sized.push({ input, library, command: whole, "peak MB": megabytes });
  }
  await extractor.release();
  report(`${MODEL}, in seconds`, sized);
}
