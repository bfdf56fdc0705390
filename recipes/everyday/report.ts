// Scores predictions for a split of labels/everyday as an analyst would, and shows how well their scores are calibrated.
//   tsx recipes/everyday/report.ts GOLD PREDICTIONS
import { sumBy } from "../../src/collections.js";
import { type Document, readDocuments } from "../../src/index.js";
import { outcomesOf } from "../../src/training/calibrate-scores.js";
import { measure } from "./measures.js";

const [gold, found] = await Promise.all(process.argv.slice(2, 4).map((path) => readDocuments(path)));
const byId = new Map(found.map((document) => [document.id, document]));
const predictedFor = ({ id }: Document): Document => byId.get(id) as Document;

const parts = {
  all: gold,
  real: gold.filter(({ id }) => id.includes("/")),
  written: gold.filter(({ id }) => !id.includes("/")),
};
const table: Record<string, Record<string, number>> = {};
for (const [part, documents] of Object.entries(parts)) {
  for (const [name, value = NaN] of Object.entries(measure(documents.map(predictedFor), documents))) {
    table[name] = { ...table[name], [part]: Number(value.toFixed(value < 10 ? 2 : 1)) };
  }
}
console.table(table);

const outcomes = gold.map((document) => outcomesOf(predictedFor(document), document));
for (const kind of ["triggers", "arguments", "salience"] as const) {
  const all = outcomes.flatMap((ofDocument) => ofDocument[kind]);
  const bins = [...Map.groupBy(all, ({ score }) => Math.min(4, Math.floor(5 * score)))].sort(([a], [b]) => a - b);
  const lines = bins.map(([, members]) => {
    const percent = (value: (member: (typeof all)[number]) => number): string =>
      ((100 * sumBy(members, value)) / members.length).toFixed(0);
    return `${percent(({ score }) => score)}% said, ${percent(({ right }) => Number(right))}% right (${members.length})`;
  });
  console.log(`${kind}: ${lines.join("; ")}`);
}
