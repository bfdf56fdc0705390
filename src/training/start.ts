import { loadBackbone } from "../backbones/checkpoint.js";
import type { DownloadOptions } from "../backbones/hub.js";
import { withFp32Backbone } from "../backbones/quantize.js";
import { type Document, statementsOf } from "../document/document.js";
import { checkEvents, entityTypesIn, inferSchema, type Schema } from "../document/schema.js";
import { at } from "../errors.js";
import { findModel } from "../extractor/load.js";
import type { Model } from "../models/model.js";
import { readModel } from "../models/store.js";
import type { Settings } from "./settings.js";

function eventsFit(schema: Schema, documents: readonly Document[]): boolean {
  const roles = new Map(schema.eventTypes.map(({ name, roles }) => [name, roles]));
  return documents
    .flatMap(statementsOf)
    .every(
      (mention) =>
        roles.has(mention.type) && mention.arguments.every(({ role }) => roles.get(mention.type)?.includes(role)),
    );
}

function schemaFor(given: Schema | undefined, train: readonly Document[], dev: readonly Document[]): Schema {
  const schema = given ?? inferSchema([...train, ...dev]);
  for (const document of [...train, ...dev]) at(document.id, () => checkEvents(document, schema));
  return { ...schema, entityTypes: [...new Set([...schema.entityTypes, ...entityTypesIn(train)])] };
}

/** A system takes over only the backbone and the tagger of a model that was trained as something else. */
function forSystem(model: Model, { system }: Settings): Model {
  const { schema, backbone, tagger, provenance } = model.config;
  const last = provenance.stages?.at(-1) as { settings?: Settings } | undefined;
  if (!system || last?.settings?.system === system) return model;
  const weights = new Map([...model.weights].filter(([name]) => !/^(deeia|links|generative)\./.test(name)));
  return { ...model, weights, config: { schema, backbone, tagger: tagger?.coreOnly ? undefined : tagger, provenance } };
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
  const schema = schemaFor(given, train, dev);
  if (!settings.from) {
    const { layers, task, deeia } = settings;
    const decoder = task === "generative" || deeia.network === "paie";
    const { config, ...backbone } = await loadBackbone(settings.backbone, { ...options, layers, decoder });
    return { ...backbone, config: { schema, backbone: config, provenance: { backbone: settings.backbone } } };
  }

  const earlier = forSystem(await readModel(await findModel(settings.from), options), settings);
  const weights = withFp32Backbone(earlier.weights);
  const { backbone, provenance, schema: own } = earlier.config;
  const prompted = ({ eventTypes }: Schema): string => JSON.stringify(eventTypes, ["name", "roles", "template"]);
  const sameSchema = !given || prompted(given) === prompted(own);
  const entitiesFit = entityTypesIn(train).every((type) => own.entityTypes.includes(type));
  if (sameSchema && entitiesFit && eventsFit(own, [...train, ...dev])) {
    const { eventTypes } = given ?? own;
    return { ...earlier, weights, config: { ...earlier.config, schema: { ...own, eventTypes } } };
  }
  for (const name of weights.keys())
    if (/^(tagger|links|deeia\.roles)\.|^generative\.choices/.test(name)) weights.delete(name);
  return { ...earlier, weights, config: { schema, backbone, provenance } };
}
