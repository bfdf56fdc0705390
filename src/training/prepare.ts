import type { Backbone } from "../backbones/checkpoint.js";
import type { Schema } from "../document/schema.js";
import { InputError } from "../errors.js";
import { deeiaConfigFor } from "../models/deeia/config.js";
import { countUnreachable, deeiaObjective } from "../models/deeia/objective.js";
import { promptsFor } from "../models/deeia/prompts.js";
import { taggerConfigFor } from "../models/extractive/tagger-config.js";
import { labelsOf, taggerObjective } from "../models/extractive/tagger-objective.js";
import type { ModelConfig } from "../models/model.js";
import type { Example, Objective } from "../models/objective.js";
import type { Settings } from "./settings.js";

/** The heads that the data can teach, and notes on any labels that they cannot learn from. */
export interface Plan {
  heads: Pick<ModelConfig, "tagger" | "deeia">;
  objectives: Objective[];
  notes: string[];
}

function checkRoom(needed: number, { config }: Backbone, remedy: string): void {
  if (needed > config.maxTokens) {
    throw new InputError(`a window may need ${needed} tokens, and the backbone reads ${config.maxTokens}. ${remedy}.`);
  }
}

export function planTraining(
  examples: readonly Example[],
  schema: Schema,
  backbone: Backbone,
  settings: Settings,
): Plan {
  const plan: Plan = { heads: {}, objectives: [], notes: [] };
  const labelledFor = (layer: "events" | "arguments"): Example[] =>
    examples.filter(({ document }) => document.annotated?.includes(layer));

  if (settings.task !== "arguments" && labelledFor("events").length > 0) {
    const tagger = { ...taggerConfigFor(backbone.config), ...settings.tagger };
    checkRoom(tagger.windowTokens + 2, backbone, "Lower tagger.windowTokens");
    plan.heads.tagger = tagger;
    plan.objectives.push(taggerObjective(examples, backbone.config, tagger, schema));
    const labels = examples.flatMap((example) => Object.values(labelsOf(example, schema)));
    const lost = labels.reduce((count, { lost }) => count + lost, 0);
    if (lost > 0) plan.notes.push(`${lost} spans overlap a span of their kind, so the tagger does not learn them`);
  }

  const withArguments = labelledFor("arguments");
  if (settings.task !== "spans" && withArguments.length > 0) {
    const deeia = { ...deeiaConfigFor(schema, backbone.config, withArguments), ...settings.deeia };
    if (deeia.encoderLayers > backbone.config.layers) {
      throw new InputError(
        `deeia.encoderLayers is ${deeia.encoderLayers}. The backbone has ${backbone.config.layers}.`,
      );
    }
    const prompts = promptsFor(schema, deeia, backbone.tokenizer);
    const promptTokens = Math.max(deeia.promptTokens, ...[...prompts.values()].map(({ tokens }) => tokens));
    const needed = deeia.contextTokens + promptTokens + 2 * deeia.eventsPerWindow + 3;
    checkRoom(needed, backbone, "Shorten the longest template, or lower deeia.contextTokens");
    plan.heads.deeia = deeia;
    plan.objectives.push(deeiaObjective(withArguments, backbone.config, deeia, prompts));
    const lost = countUnreachable(withArguments, deeia, prompts);
    if (lost > 0)
      plan.notes.push(`${lost} arguments lie outside their event's window or beyond its slots, and are not learned`);
  }

  if (plan.objectives.length === 0) {
    const wanted = settings.task === "arguments" ? "arguments" : "events";
    throw new InputError(`the training data has no labelled ${wanted}. Give documents with "events".`);
  }
  return plan;
}
