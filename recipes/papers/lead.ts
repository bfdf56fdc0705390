// Prints the first table of docs/papers.md from the stored test predictions: each row's F1, beside DEEIA's.
//   tsx recipes/papers/lead.ts DATA_FOLDER
import { sumBy } from "../../src/collections.js";
import { type Document, readDocuments } from "../../src/index.js";
import { type Counts, ratesOf, total } from "../../src/metrics/counts.js";
import { bootstrap, METRICS } from "../../src/metrics/score.js";
import { type Corpus, inRepository, readDataSet, textId } from "./data-sets.js";
import { DEEIA_TABLE_1 } from "./figures.js";

const ROWS: [title: string, corpus: keyof typeof DEEIA_TABLE_1 & Corpus, runs: string[]][] = [
  ["WikiEvents, `--large`, mean of three seeds", "wikievents", ["large-seed1", "large-seed2", "large-seed3"]],
  ["WikiEvents, `news-base`", "wikievents", ["news-base"]],
  ["MLEE, `--large`", "mlee", ["large-seed1"]],
];

/** The mean F1 of some runs, and its range when whole texts are redrawn, the same ones for each run. */
function cell(metric: "Arg-I" | "Arg-C", runs: readonly Document[][], test: readonly Document[]): string {
  const texts = [...Map.groupBy(test.keys(), (index) => textId(test[index])).values()].map((indices) =>
    runs.map((run) => total(indices.map((index) => METRICS[metric].count(run[index], test[index])))),
  );
  const meanF1 = (drawn: readonly Counts[][]): number =>
    sumBy(runs.keys(), (run) => ratesOf(total(drawn.map((counts) => counts[run]))).f1) / runs.length;
  const [low, high] = bootstrap(texts, meanF1);
  return `${meanF1(texts).toFixed(1)} (${low.toFixed(1)} to ${high.toFixed(1)})`;
}

console.log("| | Arg-I | paper | Arg-C | paper |\n| --- | --- | --- | --- | --- |");
for (const [title, corpus, names] of ROWS) {
  const { test } = await readDataSet(corpus, process.argv[2]);
  const texts = new Map(test.map(({ id, text }) => [id, text]));
  const runs = await Promise.all(
    names.map((name) =>
      readDocuments(inRepository(`results/predictions/${corpus}-${name}.jsonl`), {
        textOf: (id) => texts.get(id) ?? "",
      }),
    ),
  );
  const cells = (["Arg-I", "Arg-C"] as const).flatMap((metric) => [
    cell(metric, runs, test),
    DEEIA_TABLE_1[corpus][metric].toFixed(1),
  ]);
  console.log(`| ${[title, ...cells].join(" | ")} |`);
}
