import { z } from "zod";
import { encoderConfigShape } from "../backbones/encoder.js";
import type { WordTokenizer } from "../backbones/tokenizer.js";
import { schemaShape } from "../document/schema.js";
import type { Weights } from "../tensor/array.js";
import { deeiaConfigShape } from "./deeia/config.js";
import { taggerConfigShape } from "./extractive/tagger-config.js";

export const modelConfigShape = z.object({
  schema: schemaShape,
  backbone: encoderConfigShape,
  tagger: taggerConfigShape.optional(),
  deeia: deeiaConfigShape.optional(),
  /** Where the model came from: its backbone's name, and how and on what it was trained. */
  provenance: z.looseObject({ backbone: z.string() }),
});
export type ModelConfig = z.output<typeof modelConfigShape>;

/** A backbone and the heads that share it. */
export interface Model {
  config: ModelConfig;
  weights: Weights;
  tokenizer: WordTokenizer;
}
