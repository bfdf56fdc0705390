import { type Floats, floats, joined, type Weights } from "../tensor/array.js";
import { dequantize, isInt8, quantize, smoothingFor, smoothingName } from "../tensor/int8.js";
import { asRows, lastDim, mul, sum } from "../tensor/operators.js";
import { Parameters } from "../tensor/parameters.js";
import { compile, type RuntimeOptions } from "../tensor/program.js";
import { decode, decoderFeeds, decoderInputs, shiftedRight } from "./decoder.js";
import { type EncoderConfig, encode } from "./encoder.js";
import { linearLayers } from "./lora.js";
import { type Token, tokenFeeds, tokenInputs } from "./token-batch.js";

/** The summed squares, over `samples`, of the channels of each input of linear layers, and the layers that read it. */
async function measureInputs(
  config: EncoderConfig,
  weights: Weights,
  samples: readonly Token[][],
  runtime: RuntimeOptions,
): Promise<{ readers: string[]; squares: Floats }[]> {
  // As variables the weights are not copied into the graph, which outweighs packing them for so few runs.
  const p = new Parameters(weights, { isTrained: () => true });
  const memory = encode(p, config, tokenInputs(false));
  if (config.decoderLayers) decode(p, config, decoderInputs("copy"), { memory });
  const inputs = [...Map.groupBy(p.linearInputs, ([, x]) => x)].map(([x, layers]) => ({
    ofSample: sum(asRows(mul(x, x)), [0]),
    readers: layers.map(([name]) => name),
    squares: floats([Number(lastDim(x))]),
  }));
  const program = await compile(
    Object.fromEntries(inputs.map(({ ofSample }, index) => [`squares${index}`, ofSample])),
    runtime,
  );
  for (const sample of samples) {
    const measured = await program.run({ ...tokenFeeds([sample]), ...decoderFeeds([shiftedRight(sample)], "copy") });
    for (const [index, { squares }] of inputs.entries()) {
      measured[`squares${index}`].data.forEach((value, channel) => {
        squares.data[channel] += value;
      });
    }
  }
  await program.release();
  return inputs;
}

/** Adds to fp32 `weights` the smoothing that their int8 form needs for text like `samples`. */
export async function calibrate(
  config: EncoderConfig,
  weights: Weights,
  samples: readonly Token[][],
  runtime: RuntimeOptions = {},
): Promise<void> {
  // Queries, keys and values read the same input. With the same smoothing, it is rounded once for all three.
  for (const { readers, squares } of await measureInputs(config, weights, samples, runtime)) {
    const smoothing = smoothingFor(squares, joined(readers.map((name) => (weights.get(name) as Floats).data)));
    for (const name of readers) weights.set(smoothingName(name), smoothing);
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
