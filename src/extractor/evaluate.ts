import { type Document, withLayers } from "../document/document.js";
import { type Scores, score } from "../metrics/score.js";
import type { ExtractOptions, Extractor } from "./extractor.js";

export interface Evaluation {
  scores: Scores;
  /** Tokens sent through the backbone. */
  tokens: number;
}

export interface Evaluations {
  /** From the text alone. */
  rawText?: Evaluation;
  /** With the gold triggers and their types given, as papers on argument extraction score. */
  goldTriggers?: Evaluation;
}

/** Scores a model in each setting that it and the gold data allow, or only with `given` triggers. */
export async function evaluate(
  extractor: Extractor,
  gold: readonly Document[],
  { given }: ExtractOptions = {},
): Promise<Evaluations> {
  const run = async (options: ExtractOptions): Promise<Evaluation> => {
    const before = extractor.tokensRead;
    const predicted: Document[] = [];
    for (const document of gold) predicted.push(await extractor.extract(document, options));
    const scores = score(predicted, gold, options.given && ["Arg-I", "Arg-C"]);
    return { scores, tokens: extractor.tokensRead - before };
  };
  const layers = new Set(withLayers(gold).flatMap(({ annotated }) => annotated));
  const { tagger, deeia } = extractor.config;
  const evaluations: Evaluations = {};
  if (!given && tagger && (layers.has("events") || layers.has("entities"))) evaluations.rawText = await run({});
  if (deeia && layers.has("arguments")) evaluations.goldTriggers = await run({ given: "triggers" });
  return evaluations;
}
