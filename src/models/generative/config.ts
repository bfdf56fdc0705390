import { z } from "zod";
import type { EncoderConfig } from "../../backbones/encoder.js";
import { coreOf } from "../../document/document.js";
import type { Example } from "../objective.js";

const size = z.number().int().positive();
const share = z.number().min(0).max(1);

export const generativeConfigShape = z.strictObject({
  /** The text is read in parts of whole sentences, up to this many tokens each. */
  partTokens: size.min(48),
  /** The most that is written for one part: events, arguments in a role, and tokens in an argument. */
  maxEvents: size,
  maxArguments: size,
  maxArgumentTokens: size,
  /** The least probability of an event with its type; of one in a later part than the first events; of an argument. */
  eventThreshold: share,
  laterThreshold: share,
  threshold: share,
  /** Whether each template ends in the event's modality. */
  modality: z.boolean().default(false),
  /** In training, the core events are followed by up to this many others, as more practice with the templates. */
  otherEvents: z.number().int().nonnegative(),
  /** In training, the share of later parts with no new core event that a pass keeps. */
  emptyParts: share,
});
export type GenerativeConfig = z.infer<typeof generativeConfigShape>;

const LONGEST_ARGUMENT = 32;

/** The limits are those of the training data, and at least those of an `earlier` model, whose settings stand. */
export function generativeConfigFor(
  backbone: EncoderConfig,
  examples: readonly Example[],
  earlier?: GenerativeConfig,
): GenerativeConfig {
  const most = (counts: readonly number[], least = 1): number => counts.reduce((a, b) => Math.max(a, b), least);
  const core = examples.map(({ document }) => coreOf(document.events));
  const fillers = core.flat().flatMap((event) => [...Map.groupBy(event.arguments, ({ role }) => role).values()]);
  const lengths = examples.flatMap(({ passage }, index) =>
    core[index].flatMap((event) => event.arguments.map((span) => passage.tokenCount(passage.rangeOf(span)))),
  );
  return {
    partTokens: Math.min(400, Math.floor(backbone.maxTokens / 2)),
    eventThreshold: 0.3,
    laterThreshold: 0.8,
    threshold: 0.25,
    otherEvents: 3,
    emptyParts: 0.15,
    ...earlier,
    modality: earlier?.modality || examples.some(({ document }) => document.annotated?.includes("modality")),
    maxEvents: most(
      core.map(({ length }) => length),
      earlier?.maxEvents,
    ),
    maxArguments: most(
      fillers.map(({ length }) => length),
      earlier?.maxArguments,
    ),
    maxArgumentTokens: most([Math.min(LONGEST_ARGUMENT, most(lengths))], earlier?.maxArgumentTokens),
  };
}
