import { loadBackbone } from "../backbones/checkpoint.js";
import type { DownloadOptions } from "../backbones/hub.js";
import { addAdapters, isPretrained } from "../backbones/lora.js";
import { calibrate, withInt8Backbone } from "../backbones/quantize.js";
import { type Document, mentionsOf, withLayers } from "../document/document.js";
import { type DocumentInput, parseDocument } from "../document/parse.js";
import {
  checkEvents,
  entityTypesIn,
  inferSchema,
  type Schema,
  type SchemaInput,
  schemaShape,
} from "../document/schema.js";
import { at, InputError } from "../errors.js";
import { evaluate } from "../extractor/evaluate.js";
import { Extractor } from "../extractor/extractor.js";
import { validate } from "../files.js";
import { cutTaggerWindows } from "../models/extractive/windows.js";
import type { Model } from "../models/model.js";
import { Passage } from "../models/passage.js";
import { type Storage, saveModel } from "../models/store.js";
import { seeded, shuffled } from "../random.js";
import type { RuntimeOptions } from "../tensor/program.js";
import { type Progress, runLoop } from "./loop.js";
import { planTraining } from "./prepare.js";
import { checkFolder, claimFolder, fingerprint } from "./run-folder.js";
import { type SettingsInput, settingsShape } from "./settings.js";

const CALIBRATION_WINDOWS = 12;

export interface TrainOptions extends RuntimeOptions, DownloadOptions {
  train: readonly DocumentInput[];
  /** The best checkpoint on these documents is kept. Without them, the last one is. */
  dev?: readonly DocumentInput[];
  /** A new or empty folder, or that of a run to resume. */
  out: string;
  /** The default is the types and roles of the data. */
  schema?: SchemaInput;
  settings?: SettingsInput;
  storage?: Storage;
  onProgress?(progress: Progress): void;
  /** Told of labels that training cannot use. */
  onNote?(note: string): void;
}

function schemaFor(given: SchemaInput | undefined, train: readonly Document[], dev: readonly Document[]): Schema {
  const schema = given ? validate(schemaShape, given) : inferSchema([...train, ...dev]);
  for (const document of [...train, ...dev]) at(document.id, () => checkEvents(document, schema));
  return { ...schema, entityTypes: [...new Set([...schema.entityTypes, ...entityTypesIn(train)])] };
}

/** The mean of the F1 scores that the model is chosen by. */
async function scoreDev(extractor: Extractor, dev: readonly Document[]): Promise<Omit<Progress["dev"] & {}, "best">> {
  const { rawText, goldTriggers } = await evaluate(extractor, dev);
  const details: Record<string, number> = {};
  for (const [name, score] of [
    ["Entity-C", rawText?.scores["Entity-C"]],
    ["Tri-C", rawText?.scores["Tri-C"]],
    ["Arg-C", goldTriggers?.scores["Arg-C"]],
  ] as const) {
    if (score) details[name] = score.f1;
  }
  const values = Object.values(details);
  return { score: values.reduce((total, value) => total + value / values.length, 0), details };
}

/** Trains a model and writes it to `out`. */
export async function train(options: TrainOptions): Promise<void> {
  const { out, storage = "int8" } = options;
  const settings = validate(settingsShape, options.settings ?? {});
  if (storage === "adapters" && settings.method === "full") {
    throw new InputError("full fine-tuning has no adapters to store. Store it as int8 or fp32.");
  }
  const [training, dev] = (["train", "dev"] as const).map((split) =>
    withLayers(
      (options[split] ?? []).map((input, index) => at(`${split}[${index}]`, () => parseDocument(input, `${index}`))),
    ),
  );
  const schema = schemaFor(options.schema, training, dev);
  const run = { ...settings, train: fingerprint(training), dev: fingerprint(dev), schema: fingerprint(schema) };
  await checkFolder(out, run);

  const backbone = await loadBackbone(settings.backbone, { ...options, layers: settings.layers });
  const { weights, tokenizer } = backbone;
  const examples = training.map((document) => ({ document, passage: new Passage(document.text, tokenizer) }));
  const { heads, objectives, notes } = planTraining(examples, schema, backbone, settings);
  for (const note of notes) options.onNote?.(note);
  await claimFolder(out, run);

  const random = seeded(settings.seed);
  const samples = shuffled(examples, random)
    .slice(0, CALIBRATION_WINDOWS)
    .flatMap(({ passage }) => cutTaggerWindows(passage, Math.min(128, backbone.config.maxTokens - 2)).slice(0, 1))
    .map(({ tokens }) => tokens);
  await calibrate(backbone.config, weights, samples, options);
  const lora = settings.method === "lora";
  if (lora) addAdapters(weights, settings.rank, random);

  const provenance = { backbone: settings.backbone };
  const model: Model = {
    config: { schema, backbone: backbone.config, ...heads, provenance },
    weights: lora ? withInt8Backbone(weights) : weights,
    tokenizer,
  };
  const isTrained = (name: string): boolean => !(lora ? isPretrained(name) : name.endsWith(".smoothing"));
  const extractor = new Extractor(model, { threads: options.threads, isTrained });
  const { step, epoch, seconds, history } = await runLoop(objectives, model.weights, {
    ...settings,
    folder: out,
    threads: options.threads,
    isTrained,
    peakRate: (name) => (isPretrained(name) ? settings.backboneLearningRate : settings.learningRate),
    scoreDev: dev.length > 0 ? () => scoreDev(extractor, dev) : undefined,
    onProgress: options.onProgress,
  });
  await extractor.release();

  for (const [name, array] of model.weights) if (isTrained(name)) weights.set(name, array);
  const data = { documents: training.length, events: training.flatMap(mentionsOf).length, fingerprint: run.train };
  const result = { steps: step, epochs: epoch, minutes: seconds / 60, dev: history };
  const config = { ...model.config, provenance: { ...provenance, data, settings, result } };
  await saveModel(out, { config, weights, tokenizer }, storage);
}
