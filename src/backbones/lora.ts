import type { Random } from "../random.js";
import { type Floats, floats, type Weights } from "../tensor/array.js";
import { affine, transpose } from "../tensor/operators.js";
import { uniform } from "../tensor/parameters.js";
import { compile } from "../tensor/program.js";
import { input } from "../tensor/tensor.js";
import type { EncoderConfig } from "./encoder.js";

/** Whether a weight came from the pretrained checkpoint, as opposed to an adapter or a head. */
export function isPretrained(name: string): boolean {
  return name.startsWith("backbone.") && !/\.(up|down)$/.test(name);
}

/** Whether a weight lies below the lowest trained layer. */
export function isFrozen(name: string, { frozenLayers }: Pick<EncoderConfig, "frozenLayers">): boolean {
  const lowPart = /^backbone\.(?:layer(\d+)|words|positions|embeddingNorm)/.exec(name);
  return lowPart !== null && Number(lowPart[1] ?? 0) < (frozenLayers ?? 0);
}

/** The names of the backbone's linear layers. */
export function linearLayers(weights: Weights): string[] {
  return [...weights]
    .filter(([name, { shape }]) => isPretrained(name) && name.endsWith(".weight") && shape.length === 2)
    .map(([name]) => name.replace(/\.weight$/, ""));
}

const adaptedLayers = (weights: Weights): string[] =>
  linearLayers(weights).filter((layer) => weights.has(`${layer}.up`));

export function hasAdapters(weights: Weights): boolean {
  return adaptedLayers(weights).length > 0;
}

/** Gives each linear layer of the backbone, unless it is frozen, a low-rank adapter that changes nothing yet. */
export function addAdapters(
  weights: Weights,
  rank: number,
  random: Random,
  config: Pick<EncoderConfig, "frozenLayers"> = {},
): void {
  for (const layer of linearLayers(weights).filter((name) => !isFrozen(name, config))) {
    const [outputs, inputs] = (weights.get(`${layer}.weight`) as Floats).shape;
    weights.set(`${layer}.down`, uniform(inputs ** -0.5)([rank, inputs], random));
    weights.set(`${layer}.up`, floats([outputs, rank]));
  }
}

/** Folds the adapters into their fp32 matrices, so that they cost nothing at inference. */
export async function mergeAdapters(weights: Weights): Promise<void> {
  if (!hasAdapters(weights)) return;
  const down = transpose(input("down", ["rank", "inputs"]), [1, 0]);
  const merged = affine(input("up", ["outputs", "rank"]), down, input("weight", ["outputs", "inputs"]));
  const program = await compile({ merged }, { threads: 1 });
  for (const layer of adaptedLayers(weights)) {
    const [weight, up, down] = ["weight", "up", "down"].map((part) => weights.get(`${layer}.${part}`) as Floats);
    weights.set(`${layer}.weight`, (await program.run({ weight, up, down })).merged);
    weights.delete(`${layer}.up`);
    weights.delete(`${layer}.down`);
  }
  await program.release();
}
