import { type Document, LAYERS, mentionsOf, withLayers } from "../document/document.js";
import { countErrors, type ErrorClass } from "../metrics/errors.js";
import { type GroupScore, scoreByEventCount } from "../metrics/event-counts.js";
import { isScored, METRICS, type MetricName, type Scores, score, scoreByType } from "../metrics/score.js";
import { BASELINES } from "../models/baselines/rules.js";
import { givesOnlyCore, layersOf } from "../models/model.js";
import type { Extractor } from "./extractor.js";

export interface Evaluation {
  scores: Scores;
  /** Simple rules in place of the event links and the core flags. */
  baselines: Record<string, Scores>;
  byType?: Record<string, Scores>;
  /** Arg-C by the number of gold triggers in a sentence, and the arguments' mistakes by class. */
  byEventCount?: GroupScore[];
  errors?: Record<ErrorClass, number>;
  /** Tokens sent through the backbone. */
  tokens?: number;
}

export interface Evaluations {
  /** From the text alone. */
  rawText?: Evaluation;
  /** With the gold triggers and their types given, as papers on argument extraction score. */
  goldTriggers?: Evaluation;
}

export interface EvaluateOptions {
  /** Score only with the gold triggers given. */
  given?: "triggers";
  byType?: boolean;
  /** Add `byEventCount` and `errors`. */
  analysis?: boolean;
}

const ALL_METRICS = Object.keys(METRICS) as MetricName[];
/** All that can be scored of a model that gives only core events. */
export const CORE_ARGUMENT_METRICS = ["Coref", "Infor"] as const;

function lacksTriggers(documents: readonly Document[]): boolean {
  return documents.some(({ events }) => events.length > 0) && documents.flatMap(mentionsOf).length === 0;
}

/** Predictions that name their layers, in `annotated`, are scored on those alone. */
function metricsFor(predicted: readonly Document[], gold: readonly Document[]): MetricName[] {
  if (lacksTriggers(gold) || lacksTriggers(predicted)) return [...CORE_ARGUMENT_METRICS];
  const layers = new Set(predicted.flatMap(({ annotated = LAYERS }) => annotated));
  return ALL_METRICS.filter((name) => METRICS[name].layers.every((layer) => layers.has(layer)));
}

function analyse(
  predicted: readonly Document[],
  gold: readonly Document[],
): Pick<Evaluation, "byEventCount" | "errors"> {
  const labelled = withLayers(gold);
  const [found, wanted] = [predicted, labelled].map((documents) =>
    documents.filter((_, index) => isScored(labelled[index], ["arguments"])),
  );
  return { byEventCount: scoreByEventCount(found, wanted), errors: countErrors(found, wanted) };
}

export function evaluatePredictions(
  predicted: readonly Document[],
  gold: readonly Document[],
  { byType, analysis }: EvaluateOptions = {},
  names: readonly MetricName[] = metricsFor(predicted, gold),
): Evaluation {
  const scores = score(predicted, gold, names);
  const baselines = Object.entries(BASELINES)
    .filter(([, { metric }]) => metric in scores)
    .map(([name, { metric, apply }]) => [name, score(predicted.map(apply), gold, [metric])]);
  return {
    scores,
    baselines: Object.fromEntries(baselines),
    ...(byType && { byType: scoreByType(predicted, gold, names) }),
    ...(analysis && "Arg-C" in scores && analyse(predicted, gold)),
  };
}

/** Scores a model in each setting, and on each layer, that it and the gold data allow. */
export async function evaluate(
  extractor: Pick<Extractor, "config" | "extract" | "tokensRead">,
  gold: readonly Document[],
  options: EvaluateOptions = {},
): Promise<Evaluations> {
  const predicts = layersOf(extractor.config);
  const labelled = withLayers(gold).flatMap(({ annotated }) => annotated);
  const possible = ALL_METRICS.filter((name) =>
    METRICS[name].layers.every((layer) => predicts.includes(layer) && labelled.includes(layer)),
  );
  const run = async (names: MetricName[], given?: "triggers"): Promise<Evaluation> => {
    const before = extractor.tokensRead;
    const predicted: Document[] = [];
    for (const document of gold) predicted.push(await extractor.extract(document, { given }));
    return { ...evaluatePredictions(predicted, gold, options, names), tokens: extractor.tokensRead - before };
  };

  if (givesOnlyCore(extractor.config)) {
    return {
      rawText: await run(
        CORE_ARGUMENT_METRICS.filter((name) => possible.includes(name)),
        options.given,
      ),
    };
  }
  const evaluations: Evaluations = {};
  const canTag = possible.includes("Tri-C") || possible.includes("Entity-C");
  if (!options.given && canTag) evaluations.rawText = await run(possible);
  const afterTriggers = possible.filter((name) => name !== "Tri-C" && !name.startsWith("Entity"));
  if (afterTriggers.length > 0) evaluations.goldTriggers = await run(afterTriggers, "triggers");
  return evaluations;
}
