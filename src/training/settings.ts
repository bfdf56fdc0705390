import { z } from "zod";
import { deeiaSettingsShape } from "../models/deeia/config.js";
import { linksConfigShape } from "../models/extractive/links-config.js";
import { taggerConfigShape } from "../models/extractive/tagger-config.js";
import { generativeConfigShape } from "../models/generative/config.js";
import { validate } from "../validation.js";
import { SYSTEM_NAMES, SYSTEMS, type SystemSettings, TASKS } from "./systems.js";

const size = z.number().int().positive();
const rate = z.number().positive();

const GENERATIVE_DEFAULTS = { backbone: "facebook/bart-base", learningRate: 7e-4 };

/** Everything that decides what a run learns. */
export const settingsShape = z.strictObject({
  /** One of the papers' systems. Any other setting overrides its own. */
  system: z.enum(SYSTEM_NAMES).optional(),
  /** A Hugging Face name or a folder. */
  backbone: z.string().default("FacebookAI/roberta-base"),
  /** Keep only this many of the backbone's lowest layers. */
  layers: size.optional(),
  /** Leave this many of them untrained, which saves their backward pass. */
  frozenLayers: z.number().int().nonnegative().optional(),
  /** A model to go on from, in place of a bare backbone. */
  from: z.string().optional(),
  /**
   * "mentions" is spans and arguments; "links" is the rest, over a backbone that stays as it is; "extractive" is spans
   * and links. "generative" writes out core events, in place of all of those.
   */
  task: z.enum(TASKS).default("all"),
  /** Low-rank adapters over frozen int8 weights, or every weight in fp32. */
  method: z.enum(["lora", "full"]).default("lora"),
  rank: size.default(16),
  /** The default is 10, or up to 60 where the data is small. */
  epochs: size.optional(),
  /** The most batches. Without `epochs`, these set the schedule. */
  steps: size.optional(),
  /** The share of the training documents that become dev, where none is given. */
  holdOut: z.number().min(0).max(0.5).default(0.1),
  maxMinutes: rate.optional(),
  seed: z.number().int().default(1),
  /** The peak for adapters and heads, and the peak for pretrained weights in full fine-tuning. */
  learningRate: rate.default(1e-3),
  backboneLearningRate: rate.default(5e-5),
  /** An adapter's second matrix starts at zero, and learns this many times as fast (LoRA+). */
  adapterBoost: rate.default(1),
  /** The share of the schedule over which the rates rise to their peaks. */
  warmUp: z.number().gt(0).lt(1).default(0.06),
  maxGradientNorm: rate.default(1),
  batchTokens: size.default(600),
  dropout: z.number().min(0).lt(1).default(0.1),
  /** The share of steps that, by the end, link the tagger's spans and not the gold ones. 0 is the paper's -SchSamp. */
  sampling: z.number().min(0).max(1).default(0.5),
  evaluations: size.default(4),
  /** Overrides of what is otherwise taken from the paper or the data. */
  tagger: taggerConfigShape.omit({ modality: true, phrases: true }).partial().default({}),
  deeia: deeiaSettingsShape.partial().default({}),
  links: linksConfigShape
    .extend({ leadThreshold: linksConfigShape.shape.leadThreshold.unwrap() })
    .partial()
    .default({}),
  generative: generativeConfigShape.omit({ modality: true }).partial().default({}),
});

export type SettingsInput = z.input<typeof settingsShape>;
export type Settings = z.output<typeof settingsShape>;

/** The given settings over those of their system, if they name one, and the defaults. */
export function resolveSettings(given: SettingsInput): Settings {
  const { system, tagger, deeia, links } = validate(settingsShape, given);
  const own: Partial<SystemSettings> = system ? SYSTEMS[system] : {};
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return validate(settingsShape, {
    ...((given.task ?? own.task) === "generative" && GENERATIVE_DEFAULTS),
    ...own,
    ...stated,
    tagger: { ...own.tagger, ...tagger },
    deeia: { ...own.deeia, ...deeia },
    links: { ...own.links, ...links },
  });
}
