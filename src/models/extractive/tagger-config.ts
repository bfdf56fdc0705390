import { z } from "zod";
import type { EncoderConfig } from "../../backbones/encoder.js";

export const taggerConfigShape = z.strictObject({
  /** Whether a window holds as many sentences as fit, or one. */
  encoding: z.enum(["document", "sentence"]),
  /** Windows hold whole sentences, up to this many tokens. */
  windowTokens: z.number().int().min(48),
  /** In training, whether unmarked words count for less in documents whose labeller missed many triggers. */
  discountSparse: z.boolean(),
  /** The least probability that a word begins a trigger of any type. */
  threshold: z.number().min(0).max(1),
  /** Whether it also tells each trigger's modality, and how far an argument's phrase reaches. */
  modality: z.boolean().default(false),
  phrases: z.boolean().default(false),
  /** Whether it tags only the triggers of core events, as the Seq and QA baselines do. */
  coreOnly: z.boolean().optional(),
});
export type TaggerConfig = z.infer<typeof taggerConfigShape>;

export function taggerConfigFor(backbone: EncoderConfig): TaggerConfig {
  return {
    encoding: "document",
    discountSparse: true,
    windowTokens: Math.min(160, backbone.maxTokens - 2),
    threshold: 0.5,
    modality: false,
    phrases: false,
  };
}
