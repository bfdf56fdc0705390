import { join } from "node:path";
import { writeFile } from "atomically";
import { z } from "zod";
import { loadBackbone } from "../backbones/checkpoint.js";
import type { DownloadOptions } from "../backbones/hub.js";
import { isPretrained, mergeAdapters } from "../backbones/lora.js";
import { withInt8Backbone } from "../backbones/quantize.js";
import { readTokenizer, TOKENIZER_FILE } from "../backbones/tokenizer.js";
import { at, InputError } from "../errors.js";
import { readBytes, readJson, validate } from "../files.js";
import { sha256 } from "../hashes.js";
import { decodeSafetensors, encodeSafetensors } from "../tensor/safetensors.js";
import { type Model, modelConfigShape } from "./model.js";

const FORMAT_VERSION = 1;
export const CONFIG_FILE = "config.json";
const WEIGHTS_FILE = "weights.safetensors";

/** The whole model in int8 or in fp32, or only what was trained, over a backbone that is fetched by name. */
export const STORAGES = ["int8", "fp32", "adapters"] as const;
export type Storage = (typeof STORAGES)[number];

const headerShape = z.looseObject({
  formatVersion: z
    .number("This is not a docevents model")
    .max(FORMAT_VERSION, "A later version of docevents wrote this model: upgrade to read it"),
  storage: z.enum(STORAGES),
  weightsSha256: z.string(),
});
export type StoredConfig = z.infer<typeof headerShape>;

/** Writes a model folder. Except for "adapters", any adapters are merged into the backbone first. */
export async function saveModel(folder: string, model: Model, storage: Storage): Promise<void> {
  let arrays = new Map(model.weights);
  if (storage === "adapters") {
    arrays = new Map([...arrays].filter(([name]) => !isPretrained(name) || name.endsWith(".smoothing")));
  } else {
    await mergeAdapters(arrays);
    if (storage === "int8") arrays = withInt8Backbone(arrays);
    await writeFile(join(folder, TOKENIZER_FILE), JSON.stringify(model.tokenizer.definition));
  }
  const weights = encodeSafetensors({ arrays, metadata: {} }, { halve: storage !== "fp32" });
  await writeFile(join(folder, WEIGHTS_FILE), weights);
  const config = { formatVersion: FORMAT_VERSION, storage, weightsSha256: sha256(weights), ...model.config };
  await writeFile(join(folder, CONFIG_FILE), `${JSON.stringify(config, null, 1)}\n`);
}

export function readStoredConfig(folder: string): Promise<StoredConfig> {
  return readJson(join(folder, CONFIG_FILE), headerShape);
}

/** Reads a model folder as it was stored: adapters come unmerged, beside their backbone. */
export async function readModel(folder: string, options: DownloadOptions = {}): Promise<Model> {
  const stored = await readStoredConfig(folder);
  const config = at(join(folder, CONFIG_FILE), () => validate(modelConfigShape, stored));
  const path = join(folder, WEIGHTS_FILE);
  const file = await readBytes(path);
  if (sha256(file) !== stored.weightsSha256) {
    throw new InputError(`${path}: damaged, as its checksum is not the one in ${CONFIG_FILE}. Get a fresh copy.`);
  }
  const { arrays } = at(path, () => decodeSafetensors(file));
  if (stored.storage !== "adapters") return { config, weights: arrays, tokenizer: await readTokenizer(folder) };

  const backbone = await loadBackbone(config.provenance.backbone, { ...options, layers: config.backbone.layers });
  return { config, weights: new Map([...backbone.weights, ...arrays]), tokenizer: backbone.tokenizer };
}
