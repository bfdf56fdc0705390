import type { Objective } from "../models/objective.js";
import type { Random } from "../random.js";
import type { Floats, Weights } from "../tensor/array.js";
import { Dropout } from "../tensor/dropout.js";
import { gradients } from "../tensor/gradients.js";
import { Parameters } from "../tensor/parameters.js";
import { compile, type Feeds, type RuntimeOptions } from "../tensor/program.js";
import type { Tensor } from "../tensor/tensor.js";
import type { Gradient } from "./adamw.js";

export interface StepOptions extends RuntimeOptions {
  isTrained: (name: string) => boolean;
  dropout: number;
  /** Initialises the weights that the objective needs and `weights` lacks. */
  random: Random;
}

export interface Step {
  run(feeds: Feeds, random: Random): Promise<{ loss: number; gradients: Gradient[]; reported: Record<string, Floats> }>;
  release(): Promise<void>;
}

/** One program that gives an objective's loss and all of its gradients. */
export async function compileStep(
  objective: Pick<Objective, "loss">,
  weights: Weights,
  options: StepOptions,
): Promise<Step> {
  const dropout = new Dropout(options.dropout);
  const outputs: Record<string, Tensor> = {};
  const loss = objective.loss(new Parameters(weights, { ...options, dropout: dropout.apply }), (name, tensor) => {
    outputs[name] = tensor;
  });
  outputs.loss = loss;
  const withNoise = dropout.feeder(loss);

  const names: string[] = [];
  for (const [{ settings }, gradient] of gradients(loss)) {
    // An embedding table's gradient stays as rows: spread over a vocabulary, it would be nearly all zeros.
    const [values, rows] = gradient.kind === "scatterAdd" ? gradient.inputs : [gradient];
    outputs[`gradient/${settings.name}`] = values;
    if (rows) outputs[`rows/${settings.name}`] = rows;
    names.push(settings.name);
  }
  const program = await compile(outputs, options);

  return {
    async run(feeds, random) {
      const results = await program.run(withNoise(feeds, random));
      return {
        loss: results.loss.data[0],
        reported: results,
        gradients: names.map((name) => ({
          name,
          values: results[`gradient/${name}`].data,
          rows: results[`rows/${name}`]?.data as unknown as Int32Array | undefined,
        })),
      };
    },
    release: () => program.release(),
  };
}
