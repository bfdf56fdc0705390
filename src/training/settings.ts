import { z } from "zod";
import { deeiaConfigShape } from "../models/deeia/config.js";
import { taggerConfigShape } from "../models/extractive/tagger-config.js";

const size = z.number().int().positive();
const rate = z.number().positive();

export const TASKS = ["all", "spans", "arguments"] as const;

/** Everything that decides what a run learns. */
export const settingsShape = z.strictObject({
  /** A Hugging Face name or a folder. */
  backbone: z.string().default("FacebookAI/roberta-base"),
  /** Keep only this many of the backbone's lowest layers. */
  layers: size.optional(),
  /** The tagger, DEEIA, or both on one backbone. */
  task: z.enum(TASKS).default("all"),
  /** Low-rank adapters over frozen int8 weights, or every weight in fp32. */
  method: z.enum(["lora", "full"]).default("lora"),
  rank: size.default(16),
  epochs: size.default(12),
  maxMinutes: rate.optional(),
  seed: z.number().int().default(1),
  /** The peak for adapters and heads, and the peak for pretrained weights in full fine-tuning. */
  learningRate: rate.default(1e-3),
  backboneLearningRate: rate.default(5e-5),
  batchTokens: size.default(600),
  dropout: z.number().min(0).lt(1).default(0.1),
  evaluations: size.default(6),
  /** Overrides of what is otherwise taken from the paper or the data. */
  tagger: taggerConfigShape.partial().default({}),
  deeia: deeiaConfigShape.omit({ slots: true }).partial().default({}),
});

export type SettingsInput = z.input<typeof settingsShape>;
export type Settings = z.output<typeof settingsShape>;
