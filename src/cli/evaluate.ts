import type { Document } from "../document/document.js";
import { checkEvents } from "../document/schema.js";
import { at, InputError, quote } from "../errors.js";
import { evaluate } from "../extractor/evaluate.js";
import type { ExtractOptions } from "../extractor/extractor.js";
import { type LoadOptions, loadExtractor } from "../extractor/load.js";
import { type Located, readLocated } from "../formats/read.js";
import { METRICS, type MetricName, type Scores, score } from "../metrics/score.js";
import { showDownload } from "./terminal.js";

interface Flags extends ExtractOptions, LoadOptions {
  gold: string;
  model: string;
  predictions?: string;
  json?: boolean;
}

const TITLES = { rawText: "From raw text", goldTriggers: "With gold triggers", predictions: "Predictions" };
type Report = Partial<Record<keyof typeof TITLES, { scores: Scores; tokens?: number }>>;

function byId(documents: readonly Located[]): Map<string, Located> {
  const found = new Map<string, Located>();
  for (const item of documents) {
    const { id } = item.document;
    const twin = found.get(id);
    if (twin) throw new InputError(`${item.place}: the id ${quote(id)} is also at ${twin.place}. Make ids unique.`);
    found.set(id, item);
  }
  return found;
}

/** The prediction for each gold document. */
function align(gold: readonly Located[], predictions: readonly Located[]): Document[] {
  const [goldById, predictedById] = [gold, predictions].map(byId);
  for (const { document, place } of predictions) {
    const match = goldById.get(document.id);
    if (!match) throw new InputError(`${place}: no gold document has the id ${quote(document.id)}. Check the files.`);
    if (match.document.text !== document.text) {
      throw new InputError(`${place}: the text differs from that at ${match.place}. Predict on the gold file's text.`);
    }
  }
  return gold.map(({ document: { id }, place }) => {
    const match = predictedById.get(id);
    if (!match) throw new InputError(`${place}: ${quote(id)} has no prediction. Add one, even if it has no events.`);
    return match.document;
  });
}

function table(title: string, { scores, tokens }: NonNullable<Report["rawText"]>): string {
  const row = (name: string, cells: readonly (string | number)[], note: string): string =>
    `  ${name.padEnd(9)}${cells.map((cell) => String(cell).padStart(7)).join("")}  ${note}`;
  const rows = Object.entries(scores).map(([name, { precision, recall, f1, right, predicted, gold }]) =>
    row(
      name,
      [...[precision, recall, f1].map((value) => value.toFixed(2)), right, predicted, gold],
      METRICS[name as MetricName].counts,
    ),
  );
  const heading =
    tokens === undefined ? title : `${title} (${tokens.toLocaleString("en")} tokens through the backbone)`;
  return [heading, row("", ["P", "R", "F1", "right", "found", "gold"], "counts"), ...rows].join("\n");
}

export async function evaluateCommand(flags: Flags): Promise<void> {
  const located = await readLocated(flags.gold);
  const gold = located.map(({ document }) => document);
  let report: Report;
  if (flags.predictions) {
    report = { predictions: { scores: score(align(located, await readLocated(flags.predictions)), gold) } };
  } else {
    const extractor = await loadExtractor(flags.model, { ...flags, onDownload: showDownload });
    for (const { document, place } of located) at(place, () => checkEvents(document, extractor.schema));
    report = await evaluate(extractor, gold, flags);
  }

  const parts = Object.entries(report).filter(([, { scores }]) => Object.keys(scores).length > 0);
  if (parts.length === 0) throw new InputError(`${flags.gold}: nothing to score. Give documents with labelled events.`);
  const tables = parts.map(([setting, part]) => table(TITLES[setting as keyof Report], part));
  console.log(flags.json ? JSON.stringify(report, null, 2) : tables.join("\n\n"));
}
