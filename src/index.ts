export { type CorpusOptions, type CorpusResult, extractCorpus } from "./corpus/extract.js";
export type {
  Argument,
  Document,
  Entity,
  EntityMention,
  Event,
  EventMention,
  Layer,
  Modality,
  Span,
} from "./document/document.js";
export type { DocumentInput } from "./document/parse.js";
export type { EventType, Schema } from "./document/schema.js";
export { defineSchema, type SchemaInput, type TypedDocument, type TypedEvent } from "./document/typed.js";
export { InputError } from "./errors.js";
export { type EvaluateOptions, type Evaluation, type Evaluations, evaluate } from "./extractor/evaluate.js";
export type { Aggregation, Bias, Explanation } from "./extractor/explain.js";
export type { ExtractOptions, Extractor } from "./extractor/extractor.js";
export { type LoadOptions, loadExtractor } from "./extractor/load.js";
export { readDocuments, streamDocuments } from "./formats/read.js";
export type { ReadOptions } from "./formats/source.js";
export { type Format, formatDocuments, type Written } from "./formats/write.js";
export { type MetricName, type Score, type Scores, score } from "./metrics/score.js";
export { explanationPage } from "./viewer/explanation.js";
export { viewerPage } from "./viewer/page.js";
