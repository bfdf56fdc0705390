import { existsSync } from "node:fs";
import { z } from "zod";
import { at, InputError } from "../errors.js";
import { decodeText, readBytes, readJson } from "../files.js";
import { type Floats, floats, type Weights } from "../tensor/array.js";
import { decodeSafetensors } from "../tensor/safetensors.js";
import { type EncoderConfig, TAG_COUNT } from "./encoder.js";
import { type Family, familyShape, plainName } from "./families.js";
import { checkpointFile, type DownloadOptions } from "./hub.js";
import { decodeTokenizer, TOKENIZER_FILE, WordTokenizer } from "./tokenizer.js";
import { bytePairDefinition, wordPieceDefinition } from "./vocabulary.js";

/** Makes positions count from 0, and adds to them the one segment embedding that we use, if there is any. */
function foldPositions(weights: Weights, firstPosition: number, { width, maxTokens }: EncoderConfig): void {
  const segment = ((weights.get("backbone.segments") ?? floats([width])) as Floats).data;
  for (const [name, table] of weights) {
    if (!name.endsWith(".positions")) continue;
    const rows = (table as Floats).data.subarray(firstPosition * width);
    weights.set(name, { shape: [maxTokens, width], data: rows.map((value, index) => value + segment[index % width]) });
  }
  weights.delete("backbone.segments");
}

async function loadTokenizer(nameOrFolder: string, family: Family, options: DownloadOptions): Promise<WordTokenizer> {
  const find = (file: string, optional = false): Promise<string> =>
    checkpointFile(nameOrFolder, file, { ...options, optional });
  const read = async (file: string): Promise<string> => decodeText(await readBytes(await find(file)));
  const path = await find(TOKENIZER_FILE, family.vocabulary !== undefined);
  if (!existsSync(path) && family.vocabulary === "bytePair") {
    const vocabulary = await readJson(await find("vocab.json"), z.record(z.string(), z.number()));
    return new WordTokenizer(bytePairDefinition(vocabulary, await read("merges.txt")));
  }
  if (!existsSync(path) && family.vocabulary === "wordPiece") {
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
  /** Keep only the encoder's lowest layers. */
  layers?: number;
  /** How many of those are never to be trained. */
  frozenLayers?: number;
  /** Keep the decoder, if the checkpoint has one. */
  decoder?: boolean;
}

/** Loads a pretrained backbone, by its Hugging Face name or from a folder. */
export async function loadBackbone(nameOrFolder: string, options: BackboneOptions = {}): Promise<Backbone> {
  const family = await readJson(await checkpointFile(nameOrFolder, "config.json", options), familyShape);
  const { decoderLayers, ...encoder } = family.config;
  const { layers = encoder.layers, frozenLayers = 0 } = options;
  if (layers > encoder.layers) {
    throw new InputError(`${nameOrFolder} has ${encoder.layers} layers, so it cannot keep ${layers}.`);
  }
  if (frozenLayers >= layers) {
    throw new InputError(`frozenLayers is ${frozenLayers}, which leaves none of ${layers} layers to train. Lower it.`);
  }
  const config: EncoderConfig = {
    ...encoder,
    layers,
    ...(frozenLayers > 0 && { frozenLayers }),
    ...(options.decoder && decoderLayers && { decoderLayers }),
  };
  const tokenizer = await loadTokenizer(nameOrFolder, family, options);

  const path = await checkpointFile(nameOrFolder, "model.safetensors", options);
  const file = await readBytes(path);
  const names = new Map(family.names(config));
  const { arrays } = at(path, () => decodeSafetensors(file, (name) => names.has(plainName(name))));
  const weights: Weights = new Map([...arrays].map(([name, array]) => [names.get(plainName(name)) as string, array]));
  for (const [theirs, ours] of names) {
    if (!weights.has(ours)) throw new InputError(`${path}: the weight ${theirs} is missing. Get a fresh copy.`);
  }
  foldPositions(weights, family.firstPosition, config);
  weights.set("tagEmbedding", floats([TAG_COUNT, config.width]));
  return { config, weights, tokenizer };
}
