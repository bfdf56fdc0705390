import type { EncoderConfig } from "../backbones/encoder.js";
import { sumBy } from "../collections.js";
import type { Model } from "../models/model.js";
import type { Floats } from "../tensor/array.js";
import { Parameters } from "../tensor/parameters.js";
import { compile, type Feeds, type Program, type RuntimeOptions } from "../tensor/program.js";
import type { Tensor } from "../tensor/tensor.js";

export interface RunnerOptions extends RuntimeOptions {
  /** For scoring during training: these weights are read anew at each run. */
  isTrained?: (name: string) => boolean;
}

/** Runs a model's graphs, compiling each when it is first needed. */
export class Runner {
  /** Tokens sent through the backbone so far. */
  tokens = 0;
  private readonly programs = new Map<string, Promise<Program<string>>>();

  constructor(
    private readonly model: Model,
    private readonly options: RunnerOptions,
  ) {}

  get backbone(): EncoderConfig {
    return this.model.config.backbone;
  }

  async run<Name extends string>(
    graph: string,
    feeds: Feeds,
    build: (p: Parameters, backbone: EncoderConfig) => Record<Name, Tensor>,
  ): Promise<Record<Name, Floats>> {
    let program = this.programs.get(graph);
    if (!program) {
      const p = new Parameters(this.model.weights, { isTrained: this.options.isTrained });
      program = compile<string>(build(p, this.backbone), this.options);
      this.programs.set(graph, program);
    }
    this.tokens += sumBy(Object.entries(feeds), ([name, { data }]) => (/(^|_)ids$/.test(name) ? data.length : 0));
    return (await program).run(feeds);
  }

  async release(): Promise<void> {
    const programs = await Promise.all(this.programs.values());
    this.programs.clear();
    await Promise.all(programs.map((program) => program.release()));
  }
}
