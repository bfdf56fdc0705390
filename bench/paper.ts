// WikiEvents' test split with gold triggers, beside the encoder passes of DEEIA's own recipe.
import { join } from "node:path";
import { sumBy } from "../src/collections.js";
import { type Document, mentionsOf } from "../src/document/document.js";
import type { Extractor } from "../src/extractor/extractor.js";
import { prepareModel } from "../src/extractor/load.js";
import { readDocuments } from "../src/index.js";
import { commandSeconds, median, report, timed } from "./measure.js";
import { encoderSeconds, PRECISIONS } from "./pytorch.js";
import { argumentStage } from "./watch.js";

const LARGE = { layers: 24, width: 1024, heads: 16, feedForwardWidth: 4096 };

const secondsFor = (extractor: Extractor, documents: readonly Document[]): Promise<number> =>
  timed(async () => {
    for (const document of documents) await extractor.extract(document, { given: "triggers" });
  });

/** The paper's Figure 2 and Table 3. */
async function byNumberOfEvents(together: Extractor, windows: readonly Document[]): Promise<void> {
  const singly = await argumentStage("news-base", { eventsPerWindow: 1 });
  await secondsFor(singly, windows.slice(0, 1));
  const groups = [...Map.groupBy(windows, (window) => Math.min(5, mentionsOf(window).length))].sort(
    ([a], [b]) => a - b,
  );
  const rows: { events: string; windows: number; one: number; all: number }[] = [];
  for (const [events, group] of groups) {
    const [one, all] = [await secondsFor(singly, group), await secondsFor(together, group)];
    rows.push({ events: events === 5 ? "5 or more" : `${events}`, windows: group.length, one, all });
  }
  const total = (part: "one" | "all"): number => sumBy(rows, (row) => row[part]);
  report(
    "news-base's argument stage on the authors' windows: milliseconds a window",
    [...rows, { events: "any", windows: windows.length, one: total("one"), all: total("all") }].map(
      ({ one, all, ...row }) => ({
        ...row,
        "one event a pass": (1000 * one) / row.windows,
        "all at once": (1000 * all) / row.windows,
      }),
    ),
  );
  await singly.release();
}

export async function paper(data: string): Promise<void> {
  const path = join(data, "wikievents/test.jsonl");
  const documents = await readDocuments(path);
  const windows = await readDocuments(join(data, "wikievents/windows/test.jsonl"));
  const base = await prepareModel("news-base", {});
  const tokenizer = await base.tokenizer();
  // The text alone: PyTorch is not charged for the authors' markers, prompts and decoder.
  const lengths = windows.map(({ text }) => 2 + sumBy(text.split(" "), (word) => tokenizer.ids(word).length));

  const sameSize = PRECISIONS.map((precision) => encoderSeconds(base.config.backbone, precision, [lengths])[0]);
  const [recipe] = encoderSeconds(LARGE, "fp32", [windows.map(() => 512)], { batches: [4] });
  const stage = await argumentStage("news-base");
  await secondsFor(stage, documents.slice(0, 1));
  const whole = (model: string): Promise<number> =>
    commandSeconds(3, "extract", path, "--given", "triggers", "--model", model);
  const times = {
    "PyTorch, RoBERTa-large, fp32, 512 tokens a window": recipe,
    ...Object.fromEntries(
      PRECISIONS.map((name, index) => [`PyTorch, base size, ${name}, no padding`, sameSize[index]]),
    ),
    "news-base, argument stage": await median(3, () => secondsFor(stage, documents)),
    "news-base, whole command": await whole("news-base"),
    "news, whole command": await whole("news"),
  };
  report(
    `WikiEvents test with gold triggers: ${windows.length} windows for PyTorch, ${documents.length} documents for us`,
    Object.entries(times).map(([name, seconds]) => ({
      ...{ "": name, seconds },
      "x PyTorch's best at base size": Math.min(...sameSize) / seconds,
      "x the paper's recipe": recipe / seconds,
    })),
  );
  await byNumberOfEvents(stage, windows);
  await stage.release();
}
