import { groupBy } from "../collections.js";
import { type Floats, floats, joined, type Weights } from "../tensor/array.js";
import { dequantize, isInt8, quantize, smoothingFor, smoothingName } from "../tensor/int8.js";
import { mul, sum } from "../tensor/operators.js";
import { Parameters } from "../tensor/parameters.js";
import { compile, type RuntimeOptions } from "../tensor/program.js";
import { type EncoderConfig, encode } from "./encoder.js";
import { linearLayers } from "./lora.js";
import { type Token, tokenFeeds, tokenInputs } from "./token-batch.js";

/** For each linear layer, the summed squares of its input channels over `samples`. */
async function measureInputs(
  config: EncoderConfig,
  weights: Weights,
  samples: readonly Token[][],
  runtime: RuntimeOptions,
): Promise<Map<string, Floats>> {
  // As variables the weights are not copied into the graph, which outweighs packing them for so few runs.
  const p = new Parameters(weights, { isTrained: () => true });
  encode(p, config, tokenInputs(false));
  const squares = [...p.linearInputs].map(([name, rows]) => [`squares of ${name}`, sum(mul(rows, rows), [0])]);
  const program = await compile(Object.fromEntries(squares), runtime);
  const totals = new Map([...p.linearInputs].map(([name, { shape }]) => [name, floats([Number(shape[1])])]));
  for (const sample of samples) {
    const measured = await program.run(tokenFeeds([sample]));
    for (const [name, { data }] of totals) {
      measured[`squares of ${name}`].data.forEach((value, channel) => {
        data[channel] += value;
      });
    }
  }
  await program.release();
  return totals;
}

/** Adds to fp32 `weights` the smoothing that their int8 form needs for text like `samples`. */
export async function calibrate(
  config: EncoderConfig,
  weights: Weights,
  samples: readonly Token[][],
  runtime: RuntimeOptions = {},
): Promise<void> {
  const measured = await measureInputs(config, weights, samples, runtime);
  // Queries, keys and values read the same input. With the same smoothing, it is rounded once for all three.
  for (const readers of groupBy(measured, ([name]) => name.replace(/\.(query|key|value)\./, ".")).values()) {
    const [[, squares]] = readers;
    const smoothing = smoothingFor(squares, joined(readers.map(([name]) => (weights.get(name) as Floats).data)));
    for (const [name] of readers) weights.set(smoothingName(name), smoothing);
  }
}

const matricesOf = (weights: Weights): string[] => [
  "backbone.words",
  ...linearLayers(weights).map((layer) => `${layer}.weight`),
];

/** `weights` with the backbone's matrices in int8. The other arrays are shared, not copied. */
export function withInt8Backbone(weights: Weights): Weights {
  const converted = new Map(weights);
  for (const name of matricesOf(weights)) if (!isInt8(weights.get(name))) quantize(converted, name);
  return converted;
}

/** `weights` with the backbone's matrices in fp32. Rounding that int8 has done stays done. */
export function withFp32Backbone(weights: Weights): Weights {
  const converted = new Map(weights);
  for (const name of matricesOf(weights)) if (isInt8(weights.get(name))) dequantize(converted, name);
  return converted;
}
