import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { DownloadOptions } from "../backbones/hub.js";
import { mergeAdapters } from "../backbones/lora.js";
import { withFp32Backbone, withInt8Backbone } from "../backbones/quantize.js";
import { InputError, quote } from "../errors.js";
import { readModel } from "../models/store.js";
import type { RuntimeOptions } from "../tensor/program.js";
import { Extractor } from "./extractor.js";

const BUNDLED = ["news"];

export interface LoadOptions extends RuntimeOptions, DownloadOptions {
  /** The backbone's matrix products. The default, int8, is two to three times as fast. */
  precision?: "int8" | "fp32";
}

export function modelFolder(nameOrFolder: string): string {
  if (BUNDLED.includes(nameOrFolder)) return fileURLToPath(new URL(`../../models/${nameOrFolder}`, import.meta.url));
  if (existsSync(nameOrFolder)) return nameOrFolder;
  throw new InputError(`no model ${quote(nameOrFolder)}. Name ${BUNDLED.join(", ")}, or a folder that train wrote.`);
}

/** Loads a bundled model by its name, or a model folder. */
export async function loadExtractor(nameOrFolder = "news", options: LoadOptions = {}): Promise<Extractor> {
  const model = await readModel(modelFolder(nameOrFolder), options);
  await mergeAdapters(model.weights);
  const convert = options.precision === "fp32" ? withFp32Backbone : withInt8Backbone;
  return new Extractor({ ...model, weights: convert(model.weights) }, options);
}
