// What DEEIA computed on the way to a document's arguments: its paper's Figures 5 and 9.
import { sumBy } from "../collections.js";
import type { Argument, Document, EventMention, Span } from "../document/document.js";
import { InputError } from "../errors.js";
import { DEPENDENCIES, type DeeiaConfig } from "../models/deeia/config.js";
import { deeia, INPUTS, type Workings } from "../models/deeia/deeia.js";
import { deeiaFeeds } from "../models/deeia/feeds.js";
import { type DeeiaLayout, layOut } from "../models/deeia/layout.js";
import type { Prompt } from "../models/deeia/prompts.js";
import { pooledMentions } from "../models/deeia/twins.js";
import { cutWindows, type Query } from "../models/deeia/windows.js";
import type { ModelConfig } from "../models/model.js";
import type { Passage } from "../models/passage.js";
import { mean, mul, sum } from "../tensor/operators.js";
import type { Parameters } from "../tensor/parameters.js";
import type { Tensor } from "../tensor/tensor.js";
import type { Runner } from "./runner.js";

/** The weights of Eq. 6 for one argument's role. With `markers`, they sum to 1. */
export interface Aggregation {
  /** The words of the window that the event was read in, and those of each of the window's prompts. */
  words: (Span & { weight: number })[];
  prompts: { text: string; weight: number }[][];
  /** The share of the markers and of the tokens that open and close the sequence. */
  markers: number;
}

/** The mean of what a layer adds to the attention scores, over its heads and over `pairs` pairs of tokens. */
export interface Bias {
  layer: number;
  kind: (typeof DEPENDENCIES)[number];
  mean: number;
  pairs: number;
}

export interface Explanation {
  document: Document;
  /** Empty for a model without the aggregation module, as `biases` is for one without the dependency bias. */
  arguments: { type: string; trigger: Span; argument: Argument; aggregation: Aggregation }[];
  biases: Bias[];
}

export function explainable({ deeia: config }: ModelConfig): DeeiaConfig {
  if (config?.network === "deeia" && (config.aggregation || config.gamma > 0)) return config;
  throw new InputError("this model has neither of DEEIA's two modules to explain. Choose one that has, such as news.");
}

export function pooledBiases(biases: readonly Bias[]): Bias[] {
  return [...Map.groupBy(biases, ({ layer, kind }) => `${layer} ${kind}`).values()].map((same) => {
    const pairs = sumBy(same, (bias) => bias.pairs);
    return { ...same[0], pairs, mean: sumBy(same, (bias) => bias.mean * bias.pairs) / pairs };
  });
}

/** The aggregation weights, and for each layer and kind of dependency the sum of its biases. */
function workingsOf(p: Parameters, { backbone }: ModelConfig, config: DeeiaConfig): Record<string, Tensor> {
  const workings: Workings = { biases: [] };
  deeia(p, backbone, config, false, workings);
  const sums = workings.biases.flatMap((bias, layer) =>
    config.dependencies.map((kind) => [`${layer} ${kind}`, sum(mul(mean(bias, 1), INPUTS[kind]))]),
  );
  return { ...Object.fromEntries(sums), ...(workings.aggregation && { aggregation: workings.aggregation }) };
}

function aggregationOver({ passage, words, answers, links }: DeeiaLayout, weights: Float32Array): Aggregation {
  const ofText = words.map((word, place) => {
    const { first, last } = answers[place + 1];
    return { ...passage.words[word], weight: sumBy(weights.subarray(first, last + 1), Number) };
  });
  const rows = [...links.entries()].filter(([, { promptWord }]) => promptWord?.text);
  const prompts = [...Map.groupBy(rows, ([, link]) => [...link.prompts][0]).values()].map((ofPrompt) =>
    [...Map.groupBy(ofPrompt, ([, { promptWord }]) => promptWord)].map(([word, ofWord]) => ({
      text: word?.text ?? "",
      weight: sumBy(ofWord, ([row]) => weights[row]),
    })),
  );
  const markers = sumBy(weights, Number) - sumBy([...ofText, ...prompts.flat()], ({ weight }) => weight);
  return { words: ofText, prompts, markers };
}

/** Reads the windows of `document`'s triggers once more, for what extraction does not keep. */
export async function explain(
  runner: Runner,
  model: ModelConfig,
  prompts: ReadonlyMap<string, Prompt>,
  passage: Passage,
  document: Document,
): Promise<Explanation> {
  const config = explainable(model);
  const mentions = new Map<Query, EventMention>();
  for (const mention of pooledMentions(document, passage)) {
    const { type, trigger, twins } = mention;
    const prompt = prompts.get(type) as Prompt;
    if (prompt.roles.length > 0) mentions.set({ trigger: passage.rangeOf(trigger), prompt, twins }, mention);
  }

  const explained: Explanation["arguments"] = [];
  const biases: Bias[] = [];
  for (const window of cutWindows(passage, [...mentions.keys()], config)) {
    const layout = layOut(passage, window, config);
    const feeds = deeiaFeeds([layout]);
    const { aggregation, ...sums } = await runner.run("workings", feeds, (p) => workingsOf(p, model, config));
    for (let layer = 0; layer < model.backbone.layers; layer++) {
      for (const kind of DEPENDENCIES) {
        const [total, pairs] = [sums[`${layer} ${kind}`]?.data[0], sumBy(feeds[kind].data, Number)];
        if (total !== undefined && pairs > 0) biases.push({ layer: layer + 1, kind, mean: total / pairs, pairs });
      }
    }
    if (!aggregation) continue;
    const { length } = layout.tokens;
    for (const query of window.queries) {
      const { type, trigger, arguments: found } = mentions.get(query) as EventMention;
      for (const argument of found) {
        const slot = layout.slots.findIndex((asked) => asked.query === query && asked.role === argument.role);
        const weights = aggregation.data.subarray(slot * length, (slot + 1) * length);
        explained.push({ type, trigger, argument, aggregation: aggregationOver(layout, weights) });
      }
    }
  }
  return { document, arguments: explained, biases: pooledBiases(biases) };
}
