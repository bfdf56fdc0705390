import { sumBy } from "../../src/collections.js";
import { withLayers } from "../../src/document/document.js";
import { CORE_ARGUMENT_METRICS, type Evaluation, evaluatePredictions } from "../../src/extractor/evaluate.js";
import { type Document, loadExtractor, type MetricName } from "../../src/index.js";
import { METRICS } from "../../src/metrics/score.js";
import { givesOnlyCore } from "../../src/models/model.js";
import type { SystemName } from "../../src/training/systems.js";
import type { DataSet, DataSetName } from "./data-sets.js";
import { givesTriggers } from "./stages.js";

export interface Run {
  dataSet: DataSetName;
  system: SystemName;
  seed: number;
}

/** A model's scores on a test split, and what it took. */
export interface Result extends Run, Omit<Evaluation, "baselines"> {
  source: string;
  backbone: string;
  trainingMinutes: number;
  /** For the whole split, on one thread, once the model is loaded. */
  seconds: number;
  /** Each document's right, found and gold counts, so that two systems can be compared on the same documents. */
  counts: Partial<Record<MetricName, [right: number, found: number, gold: number][]>>;
}

export async function scoreOnTest(
  folder: string,
  run: Run,
  { source, dev, test }: DataSet,
): Promise<{ result: Result; predicted: Document[] }> {
  const extractor = await loadExtractor(folder, { threads: 1 });
  const { backbone, provenance } = extractor.config;
  const given = givesTriggers(run.system) ? "triggers" : undefined;
  const spanMetrics: MetricName[] = givesOnlyCore(extractor.config) ? [] : ["Entity-C", "Tri-C", "DocTri", "DocArg"];
  const names: MetricName[] = given ? ["Arg-I", "Arg-C"] : [...spanMetrics, ...CORE_ARGUMENT_METRICS];

  for (const document of dev.slice(0, 3)) await extractor.extract(document, { given });
  const [started, tokensBefore] = [performance.now(), extractor.tokensRead];
  const predicted: Document[] = [];
  for (const document of test) predicted.push(await extractor.extract(document, { given }));
  const seconds = (performance.now() - started) / 1000;
  await extractor.release();

  const { baselines: _, ...evaluation } = evaluatePredictions(predicted, test, { analysis: true }, names);
  const countsOf = (name: MetricName): Result["counts"][MetricName] =>
    withLayers(test).map((gold, index) => {
      const counts = METRICS[name].count(predicted[index], gold);
      return [counts.right, counts.predicted, counts.gold];
    });
  const result = {
    ...{ ...run, source, seconds, tokens: extractor.tokensRead - tokensBefore },
    backbone: `${provenance.backbone}, ${backbone.layers + (backbone.decoderLayers ?? 0)} layers`,
    trainingMinutes: sumBy((provenance.stages ?? []) as { minutes: number }[], ({ minutes }) => minutes),
    ...evaluation,
    counts: Object.fromEntries(names.map((name) => [name, countsOf(name)])),
  };
  return { result, predicted };
}
