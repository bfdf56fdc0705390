import { z } from "zod";
import { decodeTokenizer, TOKENIZER_FILE, type WordTokenizer } from "../backbones/tokenizer.js";
import { at, InputError } from "../errors.js";
import { sha256 } from "../hashes.js";
import type { Weights } from "../tensor/array.js";
import { decodeSafetensors } from "../tensor/safetensors.js";
import { decodeJson, validate } from "../validation.js";
import { type ModelConfig, modelConfigShape } from "./model.js";

export const FORMAT_VERSION = 1;
export const CONFIG_FILE = "config.json";
export const WEIGHTS_FILE = "weights.safetensors";

/** The whole model in int8 or in fp32, or only what was trained, over a backbone that is fetched by name. */
export type Storage = z.infer<typeof headerShape>["storage"];

const headerShape = z.looseObject({
  formatVersion: z
    .number("This is not a docevents model")
    .max(FORMAT_VERSION, "A later version of docevents wrote this model: upgrade to read it"),
  storage: z.enum(["int8", "fp32", "adapters"]),
  weightsSha256: z.string(),
  /** Adapters use their backbone's tokenizer. */
  tokenizerSha256: z.string().optional(),
});

/** A model's folder, on disk or on the web, whose config has been read. */
export class StoredModel {
  private constructor(
    private readonly folder: string,
    private readonly read: (path: string) => Promise<Uint8Array>,
    readonly header: z.infer<typeof headerShape>,
    readonly config: ModelConfig,
  ) {}

  static async open(folder: string, read: StoredModel["read"]): Promise<StoredModel> {
    const base = folder.replace(/\/$/, "");
    const bytes = await read(`${base}/${CONFIG_FILE}`);
    return at(`${base}/${CONFIG_FILE}`, () => {
      const header = decodeJson(bytes, headerShape);
      return new StoredModel(base, read, header, validate(modelConfigShape, header));
    });
  }

  get storage(): Storage {
    return this.header.storage;
  }

  weights(): Promise<Weights> {
    return this.decode(WEIGHTS_FILE, this.header.weightsSha256, (file) => decodeSafetensors(file).arrays);
  }

  tokenizer(): Promise<WordTokenizer> {
    return this.decode(TOKENIZER_FILE, this.header.tokenizerSha256, decodeTokenizer);
  }

  private async decode<T>(name: string, checksum: string | undefined, decode: (file: Uint8Array) => T): Promise<T> {
    const path = `${this.folder}/${name}`;
    const file = await this.read(path);
    if ((await sha256(file)) !== checksum) {
      throw new InputError(`${path}: damaged, as its checksum is not the one in ${CONFIG_FILE}. Get a fresh copy.`);
    }
    return at(path, () => decode(file));
  }
}
