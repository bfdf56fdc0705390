import { coreOf } from "../document/document.js";
import { InputError } from "../errors.js";
import { generativeConfigFor } from "../models/generative/config.js";
import { countUnwritable, generativeObjective } from "../models/generative/objective.js";
import { leadTokens } from "../models/generative/parts.js";
import { longestUnfinished, templatesFor } from "../models/generative/templates.js";
import type { Model } from "../models/model.js";
import { type Example, markUnknownRoles } from "../models/objective.js";
import { checkRoom, lacking, type Plan } from "./plan.js";
import type { Settings } from "./settings.js";

export function planGeneration(given: readonly Example[], start: Model, settings: Settings): Plan {
  const { schema, backbone, provenance } = start.config;
  if (!backbone.decoderLayers) {
    throw new InputError(`${settings.from ?? settings.backbone} has no decoder. To generate, give a BART checkpoint.`);
  }
  const examples = given.filter(({ document }) => document.annotated?.includes("core"));
  if (examples.every(({ document }) => coreOf(document.events).length === 0)) throw lacking("core events");
  markUnknownRoles(examples);
  const config = { ...generativeConfigFor(backbone, examples, start.config.generative), ...settings.generative };
  // Modality adds to the templates' tokens, so their keys start afresh.
  if (config.modality !== start.config.generative?.modality) start.weights.delete("generative.choices");
  const setup = { backbone, config, templates: templatesFor(schema, config, start.tokenizer) };
  checkRoom(config.partTokens + leadTokens(config) + 3, start.config, "Lower generative.partTokens");
  checkRoom(2 * longestUnfinished(setup.templates, config), start.config, "Shorten the longest template");
  const lost = countUnwritable(examples, setup);
  const note = `${lost} arguments lie outside the part that introduces their event or cannot be copied, and are not learned`;
  return {
    config: { schema, backbone, generative: config, provenance },
    objectives: [generativeObjective(examples, setup)],
    notes: lost > 0 ? [note] : [],
  };
}
