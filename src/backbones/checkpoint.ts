import { existsSync } from "node:fs";
import { z } from "zod";
import { at, InputError } from "../errors.js";
import { decodeText, readBytes, readJson } from "../files.js";
import { type Floats, floats, type Weights } from "../tensor/array.js";
import { decodeSafetensors } from "../tensor/safetensors.js";
import { type EncoderConfig, layerName, TAG_COUNT } from "./encoder.js";
import { checkpointFile, type DownloadOptions } from "./hub.js";
import { decodeTokenizer, TOKENIZER_FILE, WordTokenizer } from "./tokenizer.js";
import { bytePairDefinition, wordPieceDefinition } from "./vocabulary.js";

const size = z.number().int().positive();
const hubConfigShape = z.object({
  model_type: z.enum(["bert", "roberta", "xlm-roberta", "camembert"], "Choose a BERT- or RoBERTa-family checkpoint"),
  hidden_act: z.literal("gelu").optional(),
  position_embedding_type: z.literal("absolute").optional(),
  num_hidden_layers: size,
  hidden_size: size,
  num_attention_heads: size,
  intermediate_size: size,
  vocab_size: size,
  max_position_embeddings: size,
  layer_norm_eps: z.number().default(1e-12),
  pad_token_id: z.number().int().default(1),
});

/** Our name for each part of a layer, and the checkpoint's. */
const LAYER_PARTS = {
  query: "attention.self.query",
  key: "attention.self.key",
  value: "attention.self.value",
  output: "attention.output.dense",
  attentionNorm: "attention.output.LayerNorm",
  expand: "intermediate.dense",
  contract: "output.dense",
  outputNorm: "output.LayerNorm",
};

function checkpointNames(layers: number): Map<string, string> {
  const parts = [["backbone.embeddingNorm", "embeddings.LayerNorm"]];
  for (let index = 0; index < layers; index++) {
    for (const [ours, theirs] of Object.entries(LAYER_PARTS)) {
      parts.push([`${layerName(index)}.${ours}`, `encoder.layer.${index}.${theirs}`]);
    }
  }
  return new Map([
    ["embeddings.word_embeddings.weight", "backbone.words"],
    ["embeddings.position_embeddings.weight", "backbone.positions"],
    ["embeddings.token_type_embeddings.weight", "backbone.segments"],
    ...parts.flatMap(([ours, theirs]) =>
      ["weight", "bias"].map((kind) => [`${theirs}.${kind}`, `${ours}.${kind}`] as const),
    ),
  ]);
}

/** Task checkpoints prefix the encoder's names, and old ones call a norm's weights gamma and beta. */
function plainName(name: string): string {
  return name
    .replace(/^(bert|roberta)\./, "")
    .replace(/\.gamma$/, ".weight")
    .replace(/\.beta$/, ".bias");
}

/** Makes positions count from 0, and adds to them the one segment embedding that we use. */
function foldPositions(weights: Weights, firstPosition: number, { width, maxTokens }: EncoderConfig): void {
  const segment = (weights.get("backbone.segments") as Floats).data;
  const positions = (weights.get("backbone.positions") as Floats).data.subarray(firstPosition * width);
  const data = positions.map((value, index) => value + segment[index % width]);
  weights.set("backbone.positions", { shape: [maxTokens, width], data });
  weights.delete("backbone.segments");
}

async function loadTokenizer(nameOrFolder: string, family: string, options: DownloadOptions): Promise<WordTokenizer> {
  const find = (file: string, optional = false): Promise<string> =>
    checkpointFile(nameOrFolder, file, { ...options, optional });
  const read = async (file: string): Promise<string> => decodeText(await readBytes(await find(file)));
  const path = await find(TOKENIZER_FILE, family === "bert" || family === "roberta");
  if (!existsSync(path) && family === "roberta") {
    const vocabulary = await readJson(await find("vocab.json"), z.record(z.string(), z.number()));
    return new WordTokenizer(bytePairDefinition(vocabulary, await read("merges.txt")));
  }
  if (!existsSync(path) && family === "bert") {
    const casing = z.object({ do_lower_case: z.boolean().default(true) });
    const { do_lower_case } = await readJson(await find("tokenizer_config.json"), casing);
    return new WordTokenizer(wordPieceDefinition(await read("vocab.txt"), do_lower_case));
  }
  const definition = await readBytes(path);
  return at(path, () => decodeTokenizer(definition));
}

export interface Backbone {
  config: EncoderConfig;
  weights: Weights;
  tokenizer: WordTokenizer;
}

export interface BackboneOptions extends DownloadOptions {
  /** Keep only the lowest layers. */
  layers?: number;
}

/** Loads a pretrained encoder, by its Hugging Face name or from a folder. */
export async function loadBackbone(nameOrFolder: string, options: BackboneOptions = {}): Promise<Backbone> {
  const hub = await readJson(await checkpointFile(nameOrFolder, "config.json", options), hubConfigShape);
  const { layers = hub.num_hidden_layers } = options;
  if (layers > hub.num_hidden_layers) {
    throw new InputError(`${nameOrFolder} has ${hub.num_hidden_layers} layers, so it cannot keep ${layers}.`);
  }
  const firstPosition = hub.model_type === "bert" ? 0 : hub.pad_token_id + 1;
  const config: EncoderConfig = {
    layers,
    width: hub.hidden_size,
    heads: hub.num_attention_heads,
    feedForwardWidth: hub.intermediate_size,
    vocabulary: hub.vocab_size,
    maxTokens: hub.max_position_embeddings - firstPosition,
    epsilon: hub.layer_norm_eps,
  };
  const tokenizer = await loadTokenizer(nameOrFolder, hub.model_type, options);

  const path = await checkpointFile(nameOrFolder, "model.safetensors", options);
  const file = await readBytes(path);
  const names = checkpointNames(layers);
  const { arrays } = at(path, () => decodeSafetensors(file, (name) => names.has(plainName(name))));
  const weights: Weights = new Map([...arrays].map(([name, array]) => [names.get(plainName(name)) as string, array]));
  for (const [theirs, ours] of names) {
    if (!weights.has(ours)) throw new InputError(`${path}: the weight ${theirs} is missing. Get a fresh copy.`);
  }
  foldPositions(weights, firstPosition, config);
  weights.set("tagEmbedding", floats([TAG_COUNT, config.width]));
  return { config, weights, tokenizer };
}
