import { loadBackbone } from "../backbones/checkpoint.js";
import type { DownloadOptions } from "../backbones/hub.js";
import { withFp32Backbone } from "../backbones/quantize.js";
import type { Document } from "../document/document.js";
import { checkEvents, entityTypesIn, eventTypeOf, inferSchema, type Schema } from "../document/schema.js";
import { at, InputError } from "../errors.js";
import { findModel } from "../extractor/load.js";
import type { Model, ModelConfig } from "../models/model.js";
import { readModel } from "../models/store.js";
import type { Settings } from "./settings.js";

/** The documents with each event as a whole, in place of its mentions. */
const asWholeEvents = (documents: readonly Document[]): Document[] =>
  documents.map((document) => ({ ...document, events: document.events.map((event) => ({ ...event, mentions: [] })) }));

const learnsWholeEvents = ({ task, tagger }: Settings): boolean => task === "generative" || tagger.coreOnly === true;

/** An event may have a role from a mention of another type. That is no mistake, so only its type is checked. */
function checkFit(document: Document, schema: Schema, settings: Settings): void {
  checkEvents(document, schema);
  if (learnsWholeEvents(settings)) for (const { type } of document.events) eventTypeOf(schema, type);
}

function fits(documents: readonly Document[], schema: Schema, settings: Settings): boolean {
  try {
    for (const document of documents) checkFit(document, schema, settings);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function schemaFor(
  given: Schema | undefined,
  train: readonly Document[],
  dev: readonly Document[],
  settings: Settings,
): Schema {
  const all = [...train, ...dev];
  const schema = given ?? inferSchema(learnsWholeEvents(settings) ? [...all, ...asWholeEvents(all)] : all);
  for (const document of all) at(document.id, () => checkFit(document, schema, settings));
  return { ...schema, entityTypes: [...new Set([...schema.entityTypes, ...entityTypesIn(train)])] };
}

function without(model: Model, weights: RegExp, config: ModelConfig): Model {
  return { ...model, config, weights: new Map([...model.weights].filter(([name]) => !weights.test(name))) };
}

/** A head starts afresh where the settings make it another network, or name another system than it was trained as. */
function withFittingHeads(model: Model, settings: Settings): Model {
  const { config } = model;
  const last = config.provenance.stages?.at(-1) as { settings?: Settings } | undefined;
  if (settings.system && settings.system !== last?.settings?.system && !config.generative) {
    const tagger = config.tagger?.coreOnly ? undefined : config.tagger;
    return without(model, /^(deeia|links)\./, { ...config, tagger, deeia: undefined, links: undefined });
  }
  const changes = (setting: "network" | "triggerCues" | "aggregation" | "maxSpanWords"): boolean =>
    (settings.deeia[setting] ?? config.deeia?.[setting]) !== config.deeia?.[setting];
  if (changes("network") || changes("triggerCues") || changes("aggregation")) return without(model, /^deeia\./, config);
  return changes("maxSpanWords") ? without(model, /^deeia\.words\.length\./, config) : model;
}

/** Keeps the weights that read any schema's templates, where they fit the network that the settings will make. */
function withoutSchema(model: Model, schema: Schema, { deeia: wanted }: Settings): Model {
  const { backbone, provenance, deeia } = model.config;
  const { network = "deeia", triggerCues = true, aggregation = true } = wanted;
  const fits = deeia?.network === network && deeia.triggerCues === triggerCues && deeia.aggregation === aggregation;
  const bare = without(model, /^(tagger|links|deeia\.roles|deeia\.words\.length)\.|^generative\.choices/, {
    schema,
    backbone,
    provenance,
  });
  return fits ? bare : without(bare, /^deeia\./, bare.config);
}

function checkStart({ generative, backbone }: ModelConfig, settings: Settings): void {
  if (generative && settings.task !== "generative") {
    throw new InputError(`${settings.from} is generative. Go on from it with --task generative.`);
  }
  for (const setting of ["layers", "frozenLayers"] as const) {
    const [own, wanted] = [backbone[setting] ?? 0, settings[setting]];
    if ((wanted ?? own) !== own)
      throw new InputError(`${setting} is ${wanted}, and ${settings.from} has ${own}. Drop the setting.`);
  }
}

/**
 * The model that training starts from, in fp32: a bare backbone, or an earlier model. That keeps its schema if the
 * data fits it. If not, it keeps its backbone and the weights that read any schema's templates.
 */
export async function startingModel(
  settings: Settings,
  given: Schema | undefined,
  train: readonly Document[],
  dev: readonly Document[],
  options: DownloadOptions,
): Promise<Model> {
  const schema = schemaFor(given, train, dev, settings);
  if (!settings.from) {
    const { layers, frozenLayers, task, deeia } = settings;
    const decoder = task === "generative" || deeia.network === "paie";
    const { config, ...backbone } = await loadBackbone(settings.backbone, {
      ...options,
      layers,
      frozenLayers,
      decoder,
    });
    return { ...backbone, config: { schema, backbone: config, provenance: { backbone: settings.backbone } } };
  }

  const stored = await findModel(settings.from);
  checkStart(stored.config, settings);
  const read = await readModel(stored, options);
  const earlier = withFittingHeads({ ...read, weights: withFp32Backbone(read.weights) }, settings);
  const { generative, schema: own } = earlier.config;
  const prompted = ({ eventTypes }: Schema): string => JSON.stringify(eventTypes, ["name", "roles", "template"]);
  const sameSchema = !given || prompted(given) === prompted(own);
  const entitiesFit = generative || entityTypesIn(train).every((type) => own.entityTypes.includes(type));
  if (sameSchema && entitiesFit && fits([...train, ...dev], own, settings)) {
    const { eventTypes } = given ?? own;
    return { ...earlier, config: { ...earlier.config, schema: { ...own, eventTypes } } };
  }
  return withoutSchema(earlier, schema, settings);
}
