import type { DownloadOptions } from "../backbones/hub.js";
import { addAdapters, hasAdapters, isFrozen, isPretrained, mergeAdapters } from "../backbones/lora.js";
import { calibrate, withInt8Backbone } from "../backbones/quantize.js";
import { sumBy } from "../collections.js";
import { type Document, mentionsOf, withLayers } from "../document/document.js";
import { type DocumentInput, parseDocument } from "../document/parse.js";
import { schemaShape } from "../document/schema.js";
import type { SchemaInput } from "../document/typed.js";
import { at, InputError } from "../errors.js";
import { CORE_ARGUMENT_METRICS, evaluate } from "../extractor/evaluate.js";
import { Extractor } from "../extractor/extractor.js";
import { Runner } from "../extractor/runner.js";
import { findSpans } from "../extractor/tagging.js";
import { fingerprint } from "../hashes.js";
import { goldSpans } from "../models/extractive/gold.js";
import { taggerConfigFor } from "../models/extractive/tagger-config.js";
import { cutTaggerWindows } from "../models/extractive/windows.js";
import { givesOnlyCore, type Model } from "../models/model.js";
import type { Example } from "../models/objective.js";
import { Passage } from "../models/passage.js";
import { saveModel } from "../models/store.js";
import type { Storage } from "../models/stored.js";
import { seeded, shuffled } from "../random.js";
import { checkDevice, usesInt8 } from "../tensor/devices.js";
import type { RuntimeOptions } from "../tensor/program.js";
import { validate } from "../validation.js";
import { calibrateScores } from "./calibrate-scores.js";
import { holdOut } from "./hold-out.js";
import { type DevScore, type Progress, runLoop } from "./loop.js";
import { HEADS_OF_TASK, planTraining } from "./prepare.js";
import { checkFolder, claimFolder } from "./run-folder.js";
import { resolveSettings, type Settings, type SettingsInput } from "./settings.js";
import { startingModel } from "./start.js";

const CALIBRATION_WINDOWS = 12;

export interface TrainOptions extends RuntimeOptions, DownloadOptions {
  train: readonly DocumentInput[];
  /** The best checkpoint on these documents is kept. The default is a held-out part of `train`. */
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

/** The checkpoint is chosen by the mean of these F1 scores, as far as the model and the data have them. */
async function scoreDev(extractor: Extractor, dev: readonly Document[]): Promise<DevScore> {
  const { rawText, goldTriggers } = await evaluate(extractor, dev);
  const fromText = givesOnlyCore(extractor.config)
    ? CORE_ARGUMENT_METRICS
    : (["Entity-C", "Tri-C", "DocTri", "DocArg", "Entity B3"] as const);
  const scores = [
    ...fromText.map((name) => [name, rawText?.scores[name]] as const),
    ...(["Arg-C", "Event B3", "Core"] as const).map((name) => [name, goldTriggers?.scores[name]] as const),
  ].flatMap(([name, score]) => (score ? [[name, score.f1] as const] : []));
  return { score: sumBy(scores, ([, f1]) => f1 / scores.length), details: Object.fromEntries(scores) };
}

/** Readies the backbone for the method: adapters over it, and the smoothing that its int8 form needs. */
async function readyBackbone(
  model: Model,
  examples: readonly Example[],
  settings: Settings,
  runtime: RuntimeOptions,
): Promise<void> {
  const { weights, config } = model;
  const random = seeded(settings.seed);
  if (!settings.from) {
    const samples = shuffled(examples, random)
      .slice(0, CALIBRATION_WINDOWS)
      .flatMap(({ passage }) => cutTaggerWindows(passage, taggerConfigFor(config.backbone)).slice(0, 1))
      .map(({ tokens }) => tokens);
    await calibrate(config.backbone, weights, samples, runtime);
  }
  if (settings.task === "links") return;
  if (settings.method === "full") await mergeAdapters(weights);
  else if (!hasAdapters(weights)) addAdapters(weights, settings.rank, random, config.backbone);
}

const marksSomeEntities = ({ entities, annotated }: Document): boolean =>
  entities.length > 0 && !annotated?.includes("entities");

/** Has the starting model's tagger read the examples, to fill in their entities and to give the links their input. */
async function tagExamples(model: Model, examples: readonly Example[], runtime: RuntimeOptions): Promise<void> {
  const { tagger, schema } = model.config;
  if (!tagger) return;
  const runner = new Runner(model, runtime);
  for (const example of examples.filter(({ document }) => document.annotated?.length)) {
    const { triggers, entities } = goldSpans(example, schema);
    example.tagged = await findSpans(runner, example.passage, tagger, schema, [...triggers, ...entities]);
  }
  await runner.release();
}

function peakRate(name: string, { learningRate, backboneLearningRate, adapterBoost }: Settings): number {
  if (isPretrained(name)) return backboneLearningRate;
  return name.endsWith(".up") ? adapterBoost * learningRate : learningRate;
}

/** Trains a model and writes it to `out`. */
export async function train(options: TrainOptions): Promise<void> {
  const { out, threads, device, storage = "int8" } = options;
  const runtime = { threads, device };
  const settings = resolveSettings(options.settings ?? {});
  const schema = options.schema && validate(schemaShape, options.schema);
  const [given, givenDev] = (["train", "dev"] as const).map((split) =>
    withLayers(
      (options[split] ?? []).map((input, index) => at(`${split}[${index}]`, () => parseDocument(input, `${index}`))),
    ),
  );
  const run = {
    ...settings,
    train: await fingerprint(given),
    dev: await fingerprint(givenDev),
    schema: await fingerprint(schema ?? null),
  };
  await checkFolder(out, run);
  await checkDevice(runtime);
  const [training, dev] = options.dev ? [given, givenDev] : holdOut(given, settings);
  if (!options.dev && dev.length > 0)
    options.onNote?.(`${dev.length} of ${given.length} documents are held out as dev`);

  const start = await startingModel(settings, schema, training, dev, options);
  const { weights, tokenizer } = start;
  const keepsBackbone = settings.method === "lora" || settings.task === "links";
  if (storage === "adapters" && (!keepsBackbone || (settings.from && !hasAdapters(weights)))) {
    throw new InputError("only adapters over an unchanged backbone can be stored as adapters. Use int8 or fp32.");
  }
  const examples: Example[] = training.map((document) => ({
    document,
    passage: new Passage(document.text, tokenizer),
  }));
  await readyBackbone(start, examples, settings, runtime);
  const working = keepsBackbone && usesInt8(runtime) ? withInt8Backbone(weights) : weights;
  const hasLinks = HEADS_OF_TASK[settings.task].includes("links");
  const toTag = examples.filter(({ document }) => hasLinks || marksSomeEntities(document));
  await tagExamples({ ...start, weights: working }, toTag, runtime);
  const { config, objectives, notes } = planTraining(examples, { ...start, weights: working }, settings);
  for (const note of notes) options.onNote?.(note);
  await claimFolder(out, run);

  const isTrained = (name: string): boolean => {
    if (settings.task === "links") return name.startsWith("links.");
    return !(keepsBackbone ? isPretrained(name) : name.endsWith(".smoothing") || isFrozen(name, config.backbone));
  };
  const extractor = new Extractor(
    { config: { ...config, calibration: undefined }, weights: working, tokenizer },
    { ...runtime, isTrained },
  );
  const { step, epoch, seconds, history } = await runLoop(objectives, working, {
    ...settings,
    ...{ ...runtime, folder: out, isTrained },
    peakRate: (name) => peakRate(name, settings),
    scoreDev: dev.length > 0 ? () => scoreDev(extractor, dev) : undefined,
    onProgress: options.onProgress,
  });
  const calibration = givesOnlyCore(config) ? undefined : await calibrateScores(extractor, dev);
  await extractor.release();

  for (const [name, array] of working) if (isTrained(name)) weights.set(name, array);
  const data = { documents: training.length, triggers: training.flatMap(mentionsOf).length, fingerprint: run.train };
  // A starting model brings its own backbone.
  const used = settings.from ? { ...settings, backbone: undefined } : settings;
  const stage = { data, settings: used, steps: step, epochs: epoch, minutes: seconds / 60, dev: history };
  const provenance = { ...config.provenance, stages: [...(config.provenance.stages ?? []), stage] };
  await saveModel(out, { config: { ...config, calibration, provenance }, weights, tokenizer }, storage);
}
