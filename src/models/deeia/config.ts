import { z } from "zod";
import type { EncoderConfig } from "../../backbones/encoder.js";
import { mentionsOf } from "../../document/document.js";
import type { Schema } from "../../document/schema.js";
import type { Example } from "../objective.js";
import { pooledMentions } from "./twins.js";

const size = z.number().int().positive();

/** Each event and each type in a window has its own pair of markers, and the tag embedding has room for this many. */
export const MARKER_PAIRS = 30;
/** The loss tries every assignment of a role's arguments to its slots: 120 at most, for five. */
export const MAX_SLOTS = 5;

export const DEPENDENCIES = ["intra", "inter"] as const;

export const deeiaSettingsShape = z.strictObject({
  /** DEEIA, or a baseline in its place. */
  network: z.enum(["deeia", "paie", "tabeae", "qa", "seq"]),
  /** The backbone's lowest layers, which take the dependency bias. The rest are the decoder. */
  encoderLayers: size,
  /** Slots are read from the same pass as the text, or from a second, prompt-only pass with cross-attention. */
  decoder: z.enum(["shared", "cross"]),
  /** The weight of the dependency bias (Eq. 3); 0 turns it off. */
  gamma: z.number().nonnegative(),
  /** The kinds of dependency that get a bias, and whether the decoder takes it too (DEEIA_B). */
  dependencies: z.array(z.enum(DEPENDENCIES)).min(1),
  guidedDecoder: z.boolean(),
  /** Whether a prompt begins with its type (Eq. 2), and whether events of one type each get their own (DEEIA_M). */
  typeLabels: z.boolean(),
  promptPerEvent: z.boolean(),
  /** Beyond the paper: a slot also knows its trigger's vector, and each word's distance from the trigger. */
  triggerCues: z.boolean(),
  /** Beyond the paper: events of different sentences share a window. */
  acrossSentences: z.boolean(),
  /** Beyond the paper: each word votes for its role, beside the slots. Only DEEIA itself has this. */
  wordRoles: z.boolean(),
  /** Beyond the paper: the share of the text's tokens that training masks. Triggers stay. */
  wordDropout: z.number().min(0).lt(1),
  /** Event-specific information aggregation (Eq. 6). */
  aggregation: z.boolean(),
  /** d1 and d2 of Algorithm 1. */
  contextTokens: size.min(48),
  promptTokens: size,
  eventsPerWindow: size.max(MARKER_PAIRS),
  /** Sentences on each side of a trigger's own in which its arguments are sought. */
  contextSentences: z.number().int().nonnegative(),
  maxSpanWords: size,
  /** The least score of an argument. */
  threshold: z.number().min(0).max(1),
});

export const deeiaConfigShape = deeiaSettingsShape.extend({
  /** Whether every prompt ends in one more slot, for the event's time. */
  time: z.boolean(),
  /** For each event type of the schema, for each of its roles, how many arguments it can take. */
  slots: z.array(z.array(size.max(MAX_SLOTS))),
});
export type DeeiaConfig = z.infer<typeof deeiaConfigShape>;

function slotCounts(schema: Schema, examples: readonly Example[]): number[][] {
  const mentions = examples.flatMap(({ document, passage }) => pooledMentions(document, passage));
  const most = (role: string, type?: string): number =>
    mentions
      .filter((mention) => type === undefined || mention.type === type)
      .reduce((count, mention) => Math.max(count, mention.arguments.filter((given) => given.role === role).length), 1);
  // A role that repeats under any type gets a second slot under the rare types too.
  return schema.eventTypes.map(({ name, roles }) =>
    roles.map((role) => Math.min(MAX_SLOTS, Math.max(most(role, name), Math.min(2, most(role))))),
  );
}

/** Our defaults, with slot counts, span length and reach taken from the training data. */
export function deeiaConfigFor(schema: Schema, backbone: EncoderConfig, examples: readonly Example[]): DeeiaConfig {
  const measured = examples.flatMap(({ document, passage }) =>
    mentionsOf(document).flatMap((mention) => {
      const home = passage.sentenceOf[passage.rangeOf(mention.trigger).start];
      return [...mention.arguments, ...(mention.time ? [mention.time] : [])].map((argument) => {
        const { start, end } = passage.rangeOf(argument);
        return { words: end - start, sentences: Math.abs(passage.sentenceOf[start] - home) };
      });
    }),
  );
  const distances = measured.map(({ sentences }) => sentences).sort((a, b) => a - b);
  const contextSentences = distances[Math.floor(0.97 * distances.length)] ?? 0;
  const room = backbone.maxTokens;
  return {
    network: "deeia",
    dependencies: [...DEPENDENCIES],
    guidedDecoder: false,
    typeLabels: true,
    promptPerEvent: false,
    triggerCues: true,
    acrossSentences: true,
    wordRoles: true,
    wordDropout: 0.1,
    encoderLayers: Math.max(
      1 + (backbone.frozenLayers ?? 0),
      Math.min(backbone.layers - 1, Math.round((backbone.layers * 17) / 24)),
    ),
    decoder: "shared",
    gamma: 0.1,
    aggregation: true,
    contextTokens: Math.min(contextSentences > 0 ? 250 : 128, Math.floor(room / 2)),
    promptTokens: Math.min(128, Math.floor(room / 4)),
    eventsPerWindow: 8,
    contextSentences,
    maxSpanWords: measured.reduce((longest, { words }) => Math.max(longest, words), 1),
    threshold: 0.35,
    time: false,
    slots: slotCounts(schema, examples),
  };
}
