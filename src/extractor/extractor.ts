import { type DocumentInput, parseDocument } from "../document/parse.js";
import type { Schema } from "../document/schema.js";
import type { SchemaInput, TypedDocument } from "../document/typed.js";
import { InputError, quote } from "../errors.js";
import { type Prompt, promptsFor } from "../models/deeia/prompts.js";
import { layersOf, type Model, type ModelConfig } from "../models/model.js";
import { Passage } from "../models/passage.js";
import { analyse } from "./analysis.js";
import { assemble } from "./assemble.js";
import { Runner, type RunnerOptions } from "./runner.js";

export interface ExtractOptions {
  /** Keep the input's triggers and their types, and do all the rest. */
  given?: "triggers";
  /** Return only the core events. */
  core?: boolean;
  /** Leave out the triggers and arguments that score below this, from 0 to 1. */
  minScore?: number;
}

export function checkOptions(config: ModelConfig, { given, core, minScore = 0 }: ExtractOptions): void {
  const layers = layersOf(config);
  if (!given && !layers.includes("events")) {
    throw new InputError("this model finds only arguments. Give it triggers, with --given triggers.");
  }
  if (core && !layers.includes("core")) throw new InputError("this model marks no core events. Drop --core.");
  if (!(minScore >= 0 && minScore <= 1)) {
    throw new InputError(`minScore is ${quote(minScore)}. Give a number from 0 to 1.`);
  }
}

/** Turns text into a Document. */
export class Extractor<S extends SchemaInput = SchemaInput> {
  private readonly runner: Runner;
  private readonly prompts: ReadonlyMap<string, Prompt>;

  constructor(
    private readonly model: Model,
    options: RunnerOptions = {},
  ) {
    const { schema, deeia } = model.config;
    this.runner = new Runner(model, options);
    this.prompts = deeia ? promptsFor(schema, deeia, model.tokenizer) : new Map();
  }

  get config(): ModelConfig {
    return this.model.config;
  }

  get schema(): Schema {
    return this.config.schema;
  }

  /** Tokens sent through the backbone so far, prompts and markers included. */
  get tokensRead(): number {
    return this.runner.tokens;
  }

  async extract(
    input: string | DocumentInput,
    { given, core, minScore = 0 }: ExtractOptions = {},
  ): Promise<TypedDocument<S>> {
    const { annotated: _, ...source } = parseDocument(typeof input === "string" ? { text: input } : input, "document");
    checkOptions(this.config, { given, core, minScore });
    const passage = new Passage(source.text, this.model.tokenizer);
    const analysis = await analyse(this.runner, this.config, this.prompts, passage, given && source);
    const { entities, events } = assemble(analysis, passage, this.config, minScore);
    return { ...source, entities, events: core ? events.filter((event) => event.core) : events } as TypedDocument<S>;
  }

  /** Frees the runtime's memory. A later `extract` takes it again. */
  release(): Promise<void> {
    return this.runner.release();
  }
}
