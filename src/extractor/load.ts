import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheFolder, type DownloadOptions } from "../backbones/hub.js";
import { mergeAdapters } from "../backbones/lora.js";
import { withFp32Backbone, withInt8Backbone } from "../backbones/quantize.js";
import { InputError, quote } from "../errors.js";
import { fingerprint } from "../hashes.js";
import { CONFIG_FILE, readModel, readStoredConfig, type StoredConfig, saveModel } from "../models/store.js";
import type { RuntimeOptions } from "../tensor/program.js";
import { Extractor } from "./extractor.js";

const BUNDLED = ["news", "news-base"];

export interface LoadOptions extends RuntimeOptions, DownloadOptions {
  /** The backbone's matrix products. The default, int8, is two to three times as fast. */
  precision?: "int8" | "fp32";
}

export function modelFolder(nameOrFolder: string): string {
  if (BUNDLED.includes(nameOrFolder)) return fileURLToPath(new URL(`../../models/${nameOrFolder}`, import.meta.url));
  if (existsSync(nameOrFolder)) return nameOrFolder;
  throw new InputError(`no model ${quote(nameOrFolder)}. Name ${BUNDLED.join(", ")}, or a folder that train wrote.`);
}

/** Adapters are merged into their backbone and rounded to int8 once. This is the cached result's folder. */
async function mergedFolder(folder: string, stored: StoredConfig, options: LoadOptions): Promise<string> {
  const merged = join(cacheFolder(), "merged", fingerprint(stored));
  // The config is written last, so a folder that has one is whole.
  if (!existsSync(join(merged, CONFIG_FILE))) await saveModel(merged, await readModel(folder, options), "int8");
  return merged;
}

/** Loads a bundled model by its name, or a model folder. */
export async function loadExtractor(nameOrFolder = "news", options: LoadOptions = {}): Promise<Extractor> {
  const { precision = "int8" } = options;
  const folder = modelFolder(nameOrFolder);
  const stored = await readStoredConfig(folder);
  const cached = stored.storage === "adapters" && precision === "int8";
  const model = await readModel(cached ? await mergedFolder(folder, stored, options) : folder, options);
  await mergeAdapters(model.weights);
  const convert = precision === "fp32" ? withFp32Backbone : withInt8Backbone;
  return new Extractor({ ...model, weights: convert(model.weights) }, options);
}
