import { z } from "zod";
import { deeiaConfigShape } from "../models/deeia/config.js";
import { linksConfigShape } from "../models/extractive/links-config.js";
import { taggerConfigShape } from "../models/extractive/tagger-config.js";

const size = z.number().int().positive();
const rate = z.number().positive();

/** Everything that decides what a run learns. */
export const settingsShape = z.strictObject({
  /** A Hugging Face name or a folder. */
  backbone: z.string().default("FacebookAI/roberta-base"),
  /** Keep only this many of the backbone's lowest layers. */
  layers: size.optional(),
  /** A model to go on from, in place of a bare backbone. */
  from: z.string().optional(),
  /** "mentions" is spans and arguments; "links" is the rest, over a backbone that stays as it is. */
  task: z.enum(["all", "mentions", "spans", "arguments", "links"]).default("all"),
  /** Low-rank adapters over frozen int8 weights, or every weight in fp32. */
  method: z.enum(["lora", "full"]).default("lora"),
  rank: size.default(16),
  /** The default is 10, or up to 60 where the data is small. */
  epochs: size.optional(),
  /** The share of the training documents that become dev, where none is given. */
  holdOut: z.number().min(0).max(0.5).default(0.1),
  maxMinutes: rate.optional(),
  seed: z.number().int().default(1),
  /** The peak for adapters and heads, and the peak for pretrained weights in full fine-tuning. */
  learningRate: rate.default(1e-3),
  backboneLearningRate: rate.default(5e-5),
  batchTokens: size.default(600),
  dropout: z.number().min(0).lt(1).default(0.1),
  /** The share of steps that, by the end, link the tagger's spans and not the gold ones. 0 is the paper's -SchSamp. */
  sampling: z.number().min(0).max(1).default(0.5),
  evaluations: size.default(4),
  /** Overrides of what is otherwise taken from the paper or the data. */
  tagger: taggerConfigShape.omit({ modality: true, phrases: true }).partial().default({}),
  deeia: deeiaConfigShape.omit({ slots: true, time: true }).partial().default({}),
  links: linksConfigShape
    .extend({ leadThreshold: linksConfigShape.shape.leadThreshold.unwrap() })
    .partial()
    .default({}),
});

export type SettingsInput = z.input<typeof settingsShape>;
export type Settings = z.output<typeof settingsShape>;
