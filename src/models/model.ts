import { z } from "zod";
import { encoderConfigShape } from "../backbones/encoder.js";
import type { WordTokenizer } from "../backbones/tokenizer.js";
import type { Layer } from "../document/document.js";
import { schemaShape } from "../document/schema.js";
import type { Weights } from "../tensor/array.js";
import { calibrationShape } from "./calibration.js";
import { deeiaConfigShape } from "./deeia/config.js";
import { linksConfigShape } from "./extractive/links-config.js";
import { taggerConfigShape } from "./extractive/tagger-config.js";
import { generativeConfigShape } from "./generative/config.js";

export const modelConfigShape = z
  .object({
    schema: schemaShape,
    backbone: encoderConfigShape,
    tagger: taggerConfigShape.optional(),
    deeia: deeiaConfigShape.optional(),
    links: linksConfigShape.optional(),
    generative: generativeConfigShape.optional(),
    calibration: calibrationShape.optional(),
    /** Where the model came from: its backbone's name, and how and on what it was trained. */
    provenance: z.looseObject({ backbone: z.string(), stages: z.array(z.unknown()).optional() }),
  })
  .refine(
    ({ schema, deeia }) =>
      !deeia ||
      String(deeia.slots.map(({ length }) => length)) === String(schema.eventTypes.map(({ roles }) => roles.length)),
    {
      path: ["deeia", "slots"],
      error: "It must have a count for each role of the schema. Get a fresh copy of the model",
    },
  );
export type ModelConfig = z.output<typeof modelConfigShape>;

/** A backbone and the heads that share it. */
export interface Model {
  config: ModelConfig;
  weights: Weights;
  tokenizer: WordTokenizer;
}

export function givesOnlyCore({ tagger, generative }: ModelConfig): boolean {
  return Boolean(generative || tagger?.coreOnly);
}

/** The layers of a document that a model fills. */
export function layersOf(config: ModelConfig): Layer[] {
  if (givesOnlyCore(config))
    return ["arguments", "core", ...(config.generative?.modality ? ["modality" as const] : [])];
  const { schema, tagger, deeia, links } = config;
  const fills: Record<Layer, unknown> = {
    entities: tagger && schema.entityTypes.length > 0,
    events: tagger,
    arguments: deeia || links?.roleWeight != null,
    "entity-coreference": links?.entities,
    "event-coreference": links?.events,
    core: links?.coreThreshold != null,
    phrases: tagger?.phrases,
    time: deeia?.time,
    modality: tagger?.modality,
  };
  return (Object.keys(fills) as Layer[]).filter((layer) => fills[layer]);
}
