import { type Document, LAYERS } from "../document/document.js";
import { checkEventTypes } from "../document/schema.js";
import { at, InputError, quote } from "../errors.js";
import { type EvaluateOptions, evaluate, evaluatePredictions } from "../extractor/evaluate.js";
import { type LoadOptions, loadExtractor } from "../extractor/load.js";
import { documentsOf, type Located, type ReadOptions } from "../formats/source.js";
import { readInputs } from "./input.js";
import { type Report, scoreTables } from "./score-tables.js";
import { showDownload } from "./terminal.js";

interface Flags extends EvaluateOptions, LoadOptions, ReadOptions {
  gold: string;
  model: string;
  predictions?: string;
  json?: boolean;
}

function byId(documents: readonly Located[]): Map<string, Located> {
  const found = new Map<string, Located>();
  for (const item of documents) {
    const { id } = item.document;
    const earlier = found.get(id);
    if (earlier)
      throw new InputError(`${item.place}: the id ${quote(id)} is also at ${earlier.place}. Make ids unique.`);
    found.set(id, item);
  }
  return found;
}

/** The prediction for each gold document. One that has only offsets takes the gold document's text. */
async function readPredictions(path: string, gold: readonly Located[], options: ReadOptions): Promise<Document[]> {
  const goldById = byId(gold);
  const goldOf = (id: string): Located => {
    const match = goldById.get(id);
    if (!match) throw new InputError(`no gold document has the id ${quote(id)}. Check the files.`);
    return match;
  };
  const predictions = await readInputs([path], { ...options, textOf: (id) => goldOf(id).document.text });
  const predictedById = byId(predictions);
  for (const { document, place } of predictions) {
    const match = at(place, () => goldOf(document.id));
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

export async function evaluateCommand(flags: Flags): Promise<void> {
  const located = await readInputs([flags.gold], flags);
  const gold = documentsOf(located);
  let report: Report;
  if (flags.predictions) {
    report = {
      predictions: evaluatePredictions(await readPredictions(flags.predictions, located, flags), gold, flags),
    };
  } else {
    const extractor = await loadExtractor(flags.model, { ...flags, onDownload: showDownload });
    // A role that the model never saw is no mistake in the data: its arguments count as missed.
    for (const { document, place } of located) at(place, () => checkEventTypes(document, extractor.schema));
    report = await evaluate(extractor, gold, flags);
  }

  if (Object.values(report).every(({ scores }) => Object.keys(scores).length === 0)) {
    throw new InputError(`${flags.gold}: nothing to score. Give documents with labelled events.`);
  }
  const modelLabelled = LAYERS.filter((layer) => gold.some(({ meta }) => [meta?.modelLabelled].flat().includes(layer)));
  console.log(flags.json ? JSON.stringify({ ...report, modelLabelled }, null, 2) : scoreTables(report, modelLabelled));
}
