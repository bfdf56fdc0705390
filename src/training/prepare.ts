import { sumBy } from "../collections.js";
import type { Layer } from "../document/document.js";
import { InputError } from "../errors.js";
import { argumentNetwork } from "../models/argument-networks.js";
import { withCoreTriggers, withInformativeArguments } from "../models/baselines/core-only.js";
import { type DeeiaConfig, deeiaConfigFor } from "../models/deeia/config.js";
import { argumentsObjective, countUnreachable } from "../models/deeia/objective.js";
import { promptsFor } from "../models/deeia/prompts.js";
import { linksConfigFor } from "../models/extractive/links-config.js";
import { jointObjective, linksObjective, taggerObjective } from "../models/extractive/objectives.js";
import { taggerConfigFor } from "../models/extractive/tagger-config.js";
import { encodeSpans } from "../models/extractive/tagger-loss.js";
import { layersOf, type Model, type ModelConfig } from "../models/model.js";
import { type Example, markUnknownRoles } from "../models/objective.js";
import { checkRoom, lacking, type Plan } from "./plan.js";
import { planGeneration } from "./prepare-generation.js";
import type { Settings } from "./settings.js";

type Head = "tagger" | "deeia" | "links";
export const HEADS_OF_TASK: Record<Settings["task"], Head[]> = {
  all: ["tagger", "deeia", "links"],
  mentions: ["tagger", "deeia"],
  spans: ["tagger"],
  arguments: ["deeia"],
  links: ["links"],
  extractive: ["tagger", "links"],
  generative: [],
};
const LAYERS_OF_HEAD: Record<Head, Layer[]> = {
  tagger: ["events"],
  deeia: ["arguments"],
  links: ["entity-coreference", "event-coreference", "core"],
};

function planArguments(plan: Plan, examples: readonly Example[], deeia: DeeiaConfig, { tokenizer }: Model): void {
  const { schema, backbone } = plan.config;
  if (deeia.encoderLayers > backbone.layers) {
    throw new InputError(`deeia.encoderLayers is ${deeia.encoderLayers}, and the backbone has ${backbone.layers}.`);
  }
  if (deeia.encoderLayers <= (backbone.frozenLayers ?? 0)) {
    throw new InputError(`deeia.encoderLayers is ${deeia.encoderLayers}, and all of those are frozen. Raise it.`);
  }
  const prompts = promptsFor(schema, deeia, tokenizer);
  const promptTokens = Math.max(deeia.promptTokens, ...[...prompts.values()].map(({ tokens }) => tokens));
  const needed = deeia.contextTokens + promptTokens + 2 * deeia.eventsPerWindow + 3;
  checkRoom(needed, plan.config, "Shorten the longest template, or lower deeia.contextTokens");
  plan.objectives.push(
    argumentsObjective(examples, argumentNetwork({ schema, backbone, config: deeia }), deeia, prompts),
  );
  const lost = countUnreachable(examples, deeia, prompts);
  if (lost > 0)
    plan.notes.push(`${lost} arguments lie outside their event's window or beyond its slots, and are not learned`);
}

/** Trains the task's heads as far as the data has their layers. */
export function planTraining(given: readonly Example[], start: Model, settings: Settings): Plan {
  if (settings.task === "generative") return planGeneration(given, start, settings);
  const events = given.flatMap(({ document }) => document.events);
  if (events.length > 0 && events.every(({ mentions }) => mentions.length === 0)) {
    throw new InputError("the training data's events have no triggers. Add them, or train with --task generative.");
  }
  const coreOnly = settings.tagger.coreOnly ?? start.config.tagger?.coreOnly;
  const examples = coreOnly ? withCoreTriggers(given) : given;
  if (coreOnly && examples.length === 0) throw lacking("core events");
  const layers = new Set(examples.flatMap(({ document }) => document.annotated ?? []));
  const heads = HEADS_OF_TASK[settings.task].filter((head) => LAYERS_OF_HEAD[head].some((layer) => layers.has(layer)));
  if (heads.length === 0) throw lacking(LAYERS_OF_HEAD[HEADS_OF_TASK[settings.task][0]].join(" or "));

  const { schema, backbone } = start.config;
  const withArguments = coreOnly
    ? withInformativeArguments(given)
    : examples.filter(({ document }) => document.annotated?.includes("arguments"));
  const configure = <H extends Head>(head: H, fresh: () => NonNullable<ModelConfig[H]>): ModelConfig[H] => {
    // What the starting model has set stands. A layer that it lacked is added if the data has it.
    const earlier = Object.entries(start.config[head] ?? {}).filter(([, value]) => value !== null);
    const config = heads.includes(head) ? { ...fresh(), ...Object.fromEntries(earlier) } : start.config[head];
    return config && { ...config, ...settings[head] };
  };
  const tagger = configure("tagger", () => taggerConfigFor(backbone));
  const deeia = configure("deeia", () => deeiaConfigFor(schema, backbone, withArguments));
  if (deeia?.wordRoles && !start.config.deeia?.wordRoles && !heads.includes("deeia")) {
    throw new InputError(
      `deeia.wordRoles needs training, which the task ${settings.task} does not give it. Use all or mentions.`,
    );
  }
  if (tagger && heads.includes("tagger")) {
    tagger.modality ||= layers.has("modality");
    tagger.phrases ||= layers.has("phrases");
  }
  if (deeia && heads.includes("deeia")) deeia.time ||= layers.has("time");
  markUnknownRoles(withArguments);
  const links = configure("links", () => linksConfigFor(examples.map(({ document }) => document)));
  const plan: Plan = { config: { ...start.config, tagger, deeia, links }, objectives: [], notes: [] };
  if (links && !tagger)
    throw new InputError("links need a tagger. Train with --task all, or --from a model that has one.");

  const drifting = settings.task === "links" ? [] : layersOf(start.config).filter((layer) => !layers.has(layer));
  if (drifting.length > 0) {
    plan.notes.push(
      `the data has no ${drifting.join(", ")}. The model keeps them, but they may suffer as its backbone changes`,
    );
  }

  const setup = links &&
    heads.includes("links") && {
      config: links,
      schema,
      reach: deeia?.contextSentences ?? 0,
      sampling: settings.sampling,
    };
  if (tagger && heads.includes("tagger")) {
    checkRoom(tagger.windowTokens + 2, plan.config, "Lower tagger.windowTokens");
    plan.objectives.push(
      setup ? jointObjective(examples, backbone, tagger, setup) : taggerObjective(examples, backbone, tagger, schema),
    );
    const lost = sumBy(
      examples.map((example) => encodeSpans(example, schema)),
      ({ triggers, entities }) => (triggers?.lost ?? 0) + (entities?.lost ?? 0),
    );
    if (lost > 0) plan.notes.push(`${lost} spans overlap a span of their kind, so the tagger does not learn them`);
  } else if (setup) {
    plan.objectives.push(linksObjective(examples, backbone, setup));
  }
  if (deeia && heads.includes("deeia")) planArguments(plan, withArguments, deeia, start);
  return plan;
}
