import type { Document } from "../document/document.js";
import { type DocumentInput, parseDocument } from "../document/parse.js";
import type { Schema } from "../document/schema.js";
import type { SchemaInput, TypedDocument } from "../document/typed.js";
import { InputError, quote } from "../errors.js";
import { type Prompt, promptsFor } from "../models/deeia/prompts.js";
import type { GenerativeSetup } from "../models/generative/generative.js";
import { templatesFor } from "../models/generative/templates.js";
import { givesOnlyCore, layersOf, type Model, type ModelConfig } from "../models/model.js";
import { Passage } from "../models/passage.js";
import { analyse } from "./analysis.js";
import { assemble } from "./assemble.js";
import { type Explanation, explain, explainable } from "./explain.js";
import { generateEvents } from "./generation.js";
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
  if (given && givesOnlyCore(config)) {
    throw new InputError("this model finds core events in raw text, and takes no triggers. Drop --given.");
  }
  if (!given && !config.tagger && !config.generative) {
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
  private readonly generative?: GenerativeSetup;

  constructor(
    private readonly model: Model,
    options: RunnerOptions = {},
  ) {
    const { schema, backbone, deeia, generative } = model.config;
    this.runner = new Runner(model, options);
    this.prompts = deeia ? promptsFor(schema, deeia, model.tokenizer) : new Map();
    this.generative = generative && {
      backbone,
      config: generative,
      templates: templatesFor(schema, generative, model.tokenizer),
    };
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
    if (this.generative) {
      const events = await generateEvents(this.runner, passage, this.generative, minScore);
      return { ...source, entities: [], events } as Document as TypedDocument<S>;
    }
    const analysis = await analyse(this.runner, this.config, this.prompts, passage, given && source);
    const { entities, events } = assemble(analysis, passage, this.config, minScore);
    return { ...source, entities, events: core ? events.filter((event) => event.core) : events } as TypedDocument<S>;
  }

  /** Extracts, and tells which words each argument drew on and what the dependency bias added in each layer. */
  async explain(input: string | DocumentInput, { given }: Pick<ExtractOptions, "given"> = {}): Promise<Explanation> {
    explainable(this.config);
    const document = (await this.extract(input, { given })) as Document;
    return explain(this.runner, this.config, this.prompts, new Passage(document.text, this.model.tokenizer), document);
  }

  /** Frees the runtime's memory. A later `extract` takes it again. */
  release(): Promise<void> {
    return this.runner.release();
  }
}
