import { join } from "node:path";
import { loadBackbone } from "../backbones/checkpoint.js";
import type { DownloadOptions } from "../backbones/hub.js";
import { isPretrained, mergeAdapters } from "../backbones/lora.js";
import { withInt8Backbone } from "../backbones/quantize.js";
import { TOKENIZER_FILE } from "../backbones/tokenizer.js";
import { readBytes } from "../files.js";
import { sha256 } from "../hashes.js";
import { encodeSafetensors } from "../tensor/safetensors.js";
import type { Model } from "./model.js";
import { CONFIG_FILE, FORMAT_VERSION, type Storage, StoredModel, WEIGHTS_FILE } from "./stored.js";

/** Writes a model folder. Except for "adapters", any adapters are merged into the backbone first. */
export async function saveModel(folder: string, model: Model, storage: Storage): Promise<void> {
  // It takes over the process's signals as it loads, which only a command that saves should pay for.
  const { writeFile } = await import("atomically");
  let arrays = new Map(model.weights);
  let tokenizerSha256: string | undefined;
  if (storage === "adapters") {
    arrays = new Map([...arrays].filter(([name]) => !isPretrained(name) || name.endsWith(".smoothing")));
  } else {
    await mergeAdapters(arrays);
    if (storage === "int8") arrays = withInt8Backbone(arrays);
    const definition = Buffer.from(JSON.stringify(model.tokenizer.definition));
    tokenizerSha256 = await sha256(definition);
    await writeFile(join(folder, TOKENIZER_FILE), definition);
  }
  const weights = encodeSafetensors({ arrays, metadata: {} }, { halve: storage !== "fp32" });
  await writeFile(join(folder, WEIGHTS_FILE), weights);
  const config = {
    formatVersion: FORMAT_VERSION,
    storage,
    weightsSha256: await sha256(weights),
    tokenizerSha256,
    ...model.config,
  };
  await writeFile(join(folder, CONFIG_FILE), `${JSON.stringify(config, null, 1)}\n`);
}

export function openModel(folder: string): Promise<StoredModel> {
  return StoredModel.open(folder, readBytes);
}

/** Reads a model as it was stored: adapters come unmerged, beside their backbone. */
export async function readModel(stored: StoredModel, options: DownloadOptions = {}): Promise<Model> {
  const { config } = stored;
  if (stored.storage !== "adapters") {
    const [weights, tokenizer] = await Promise.all([stored.weights(), stored.tokenizer()]);
    return { config, weights, tokenizer };
  }
  const trained = await stored.weights();
  const { layers, decoderLayers } = config.backbone;
  const backbone = await loadBackbone(config.provenance.backbone, { ...options, layers, decoder: !!decoderLayers });
  return { config, weights: new Map([...backbone.weights, ...trained]), tokenizer: backbone.tokenizer };
}
