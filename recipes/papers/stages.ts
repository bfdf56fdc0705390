// How each system is trained: compact or large, with our settings for two cores, or with its paper's.
import { InputError } from "../../src/errors.js";
import type { SettingsInput } from "../../src/training/settings.js";
import { SYSTEMS, type SystemName, type SystemSettings } from "../../src/training/systems.js";
import type { Corpus } from "./data-sets.js";

/** A stage goes on from the one before it. Systems that begin with the same stage share its folder. */
export interface Stage {
  name: string;
  settings: SettingsInput;
}

const PASSES = 6;
const COMPACT = {
  backbone: "sentence-transformers/all-MiniLM-L12-v2",
  layers: 6,
  rank: 32,
  learningRate: 0.002,
  evaluations: 2,
  epochs: PASSES,
};

const hasLinks = (system: SystemName): boolean => system.startsWith("extractive");

/** A tagger goes first: most of WikiEvents' training documents, in our copy, lack entities that it must fill in. */
function compactExtractive(system: SystemName): Stage[] {
  const bySentence = system === "extractive-sent";
  const alone = system === "extractive-no-multitask";
  const tagger = { ...(bySentence && { encoding: "sentence" as const }), discountSparse: false };
  return [
    {
      name: bySentence ? "spans-sent" : alone ? "spans-alone" : "spans",
      settings: { ...COMPACT, task: "spans", tagger, epochs: alone ? PASSES : PASSES / 2 },
    },
    { name: system, settings: { system, rank: COMPACT.rank, learningRate: 0.001, evaluations: 2, epochs: PASSES / 2 } },
  ];
}

export function compactStages(system: SystemName): Stage[] {
  if (hasLinks(system)) return compactExtractive(system);
  if (system === "generative") return [{ name: system, settings: { system, epochs: 8 } }];
  // Most of QA's questions have no answer, and at the higher rate it learns to give none.
  return [{ name: system, settings: { ...COMPACT, system, ...(!givesTriggers(system) && { learningRate: 0.001 }) } }];
}

/** RoBERTa-large without its top four layers, and with adapters on the upper 14 of the rest. */
const LARGE = {
  backbone: "FacebookAI/roberta-large",
  layers: 20,
  frozenLayers: 6,
  learningRate: 0.0003,
  adapterBoost: 4,
  deeia: { acrossSentences: false },
  epochs: PASSES,
  // A small dev split would choose among checkpoints by chance, so the last one is kept.
  evaluations: 1,
};

export function largeStages(system: SystemName): Stage[] {
  if (givesTriggers(system)) return [{ name: system, settings: { ...LARGE, system } }];
  throw new InputError(`--large is for the systems that are given triggers, not ${system}.`);
}

const IN_FULL = { backbone: "FacebookAI/roberta-large", method: "full", evaluations: 10 } as const;
const rates = (rate: number): SettingsInput => ({ learningRate: rate, backboneLearningRate: rate });

/** DEEIA's Table 5, which has no column for ACE05. That takes WikiEvents'. */
const TABLE_5 = {
  wikievents: { rate: 3e-5, warmUp: 0.1, gamma: 0.1 },
  mlee: { rate: 3e-5, warmUp: 0.2, gamma: 0.1 },
  rams: { rate: 2e-5, warmUp: 0.1, gamma: 0.01 },
  ace05: { rate: 3e-5, warmUp: 0.1, gamma: 0.1 },
};

function firstPaper(system: SystemName, corpus: Corpus): SettingsInput {
  const { rate, warmUp, gamma } = TABLE_5[corpus];
  // 250 words are about 300 tokens, and with the prompts a window has up to 500.
  const window = { contextSentences: 100, contextTokens: 300, promptTokens: 180, maxSpanWords: 10 };
  const own: SystemSettings = SYSTEMS[system];
  return {
    ...{ ...IN_FULL, ...rates(rate), system, warmUp },
    ...{ steps: 10_000, maxGradientNorm: 5, batchTokens: 4 * 400 },
    deeia: { ...window, encoderLayers: 17, gamma, ...own.deeia },
  };
}

/** Table 6 of "Focused and Connected". */
function secondPaper(system: SystemName): Stage[] {
  const bySentence = system.endsWith("-sent");
  const base = { ...IN_FULL, ...rates(2e-5), epochs: 50, batchTokens: 8 * (bySentence ? 128 : 512) };
  const tagger = { windowTokens: bySentence ? 126 : 510 };
  const stage = (settings: SettingsInput): Stage => ({ name: system, settings: { ...base, system, ...settings } });
  if (system === "generative") return [stage({ ...rates(1e-5), backbone: "facebook/bart-large" })];
  if (!hasLinks(system)) return [stage({ tagger, deeia: { contextTokens: bySentence ? 128 : 370 } })];
  const own: SystemSettings = SYSTEMS[system];
  const links = { layers: 4, width: 1024, ...own.links };
  if (system !== "extractive-no-multitask") return [stage({ tagger, links })];
  return [{ name: "spans-alone", settings: { ...base, task: "spans", tagger } }, stage({ links })];
}

export const givesTriggers = (system: SystemName): boolean => SYSTEMS[system].task === "arguments";

export function paperStages(system: SystemName, corpus: Corpus): Stage[] {
  return givesTriggers(system) ? [{ name: system, settings: firstPaper(system, corpus) }] : secondPaper(system);
}
