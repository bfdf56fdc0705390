import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheFolder, checkpointFile, type DownloadOptions } from "../backbones/hub.js";
import { mergeAdapters } from "../backbones/lora.js";
import { withFp32Backbone, withInt8Backbone } from "../backbones/quantize.js";
import { checkCovers, schemaShape } from "../document/schema.js";
import type { SchemaInput } from "../document/typed.js";
import { InputError, quote } from "../errors.js";
import { fingerprint } from "../hashes.js";
import { openModel, readModel, saveModel } from "../models/store.js";
import { CONFIG_FILE, type StoredModel } from "../models/stored.js";
import { VERSION } from "../package.js";
import { checkDevice, usesInt8 } from "../tensor/devices.js";
import type { RuntimeOptions } from "../tensor/program.js";
import { validate } from "../validation.js";
import { Extractor } from "./extractor.js";

const BUNDLED = ["news", "news-base", "news-generative"];

export interface LoadOptions<S extends SchemaInput = SchemaInput> extends RuntimeOptions, DownloadOptions {
  /** The backbone's matrix products. The default is int8 on the CPU, where it is about twice as fast, and fp32 on a GPU. */
  precision?: "int8" | "fp32";
  /** Types the results' event and role names. The model is checked against it. */
  schema?: S;
}

/** Opens a bundled model by its name, or a model folder. */
export async function findModel(nameOrFolder: string): Promise<StoredModel> {
  if (BUNDLED.includes(nameOrFolder))
    return openModel(fileURLToPath(new URL(`../../models/${nameOrFolder}`, import.meta.url)));
  if (existsSync(nameOrFolder)) return openModel(nameOrFolder);
  throw new InputError(`no model ${quote(nameOrFolder)}. Name ${BUNDLED.join(", ")}, or a folder that train wrote.`);
}

/** Adapters are merged into their backbone and rounded to int8 once, and the result is cached. */
async function inInt8(stored: StoredModel, options: DownloadOptions): Promise<StoredModel> {
  const merged = join(cacheFolder(), "merged", await fingerprint(stored.header));
  // The config is written last, so a folder that has one is whole.
  if (!existsSync(join(merged, CONFIG_FILE))) await saveModel(merged, await readModel(stored, options), "int8");
  return openModel(merged);
}

export const precisionOf = (options: LoadOptions): "int8" | "fp32" =>
  options.precision ?? (usesInt8(options) ? "int8" : "fp32");

/** Equal for two extractors that give the same results. */
export async function modelIdentity(nameOrFolder: string, options: LoadOptions): Promise<string> {
  return `${await fingerprint((await findModel(nameOrFolder)).header)} ${precisionOf(options)} ${VERSION}`;
}

/** Finds a model, and does now what several workers would otherwise each do: download its backbone and merge it. */
export async function prepareModel(nameOrFolder: string, options: LoadOptions): Promise<StoredModel> {
  const stored = await findModel(nameOrFolder);
  if (options.schema) checkCovers(validate(schemaShape, options.schema), stored.config.schema);
  await checkDevice(options);
  if (stored.storage !== "adapters") return stored;
  if (precisionOf(options) === "int8") return inInt8(stored, options);
  await checkpointFile(stored.config.provenance.backbone, "model.safetensors", options);
  return stored;
}

export async function loadExtractor<S extends SchemaInput = SchemaInput>(
  nameOrFolder = "news",
  options: LoadOptions<S> = {},
): Promise<Extractor<S>> {
  const model = await readModel(await prepareModel(nameOrFolder, options), options);
  await mergeAdapters(model.weights);
  const inPrecision = precisionOf(options) === "fp32" ? withFp32Backbone : withInt8Backbone;
  return new Extractor({ ...model, weights: inPrecision(model.weights) }, options);
}
