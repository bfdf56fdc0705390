import { type Document, type Entity, type EventMention, eventsOf, mentionsOf } from "../document/document.js";
import { type DocumentInput, parseDocument } from "../document/parse.js";
import { eventTypeOf, type Schema } from "../document/schema.js";
import { InputError } from "../errors.js";
import { type Prompt, promptsFor } from "../models/deeia/prompts.js";
import type { Model, ModelConfig } from "../models/model.js";
import { Passage } from "../models/passage.js";
import { findArguments } from "./arguments.js";
import { Runner, type RunnerOptions } from "./runner.js";
import { findSpans } from "./tagging.js";

export interface ExtractOptions {
  /** Keep the input's triggers and their types, and do all the rest. */
  given?: "triggers";
}

const rounded = (score: number): number => Math.round(score * 1000) / 1000;

/** Turns text into a Document. */
export class Extractor {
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

  async extract(input: string | DocumentInput, { given }: ExtractOptions = {}): Promise<Document> {
    const { annotated: _, ...source } = parseDocument(typeof input === "string" ? { text: input } : input, "document");
    const { schema, tagger, deeia } = this.config;
    if (given) for (const { type } of mentionsOf(source)) eventTypeOf(schema, type);
    else if (!tagger) throw new InputError("this model finds only arguments. Give it triggers, with --given triggers.");

    const passage = new Passage(source.text, this.model.tokenizer);
    const spans = tagger ? await findSpans(this.runner, passage, tagger, schema) : { triggers: [], entities: [] };
    const mentions: EventMention[] = given
      ? mentionsOf(source).map(({ type, trigger }) => ({ type, trigger, arguments: [] }))
      : spans.triggers.map((range) => ({
          type: schema.eventTypes[range.type].name,
          trigger: passage.spanOf(range),
          score: rounded(range.score),
          arguments: [],
        }));

    const entityAt: (string | undefined)[] = new Array(passage.words.length);
    const entities = spans.entities.map((range, index): Entity => {
      const name = passage.spanOf(range);
      entityAt.fill(`e${index + 1}`, range.start, range.end);
      return { id: `e${index + 1}`, type: schema.entityTypes[range.type], name, mentions: [name] };
    });

    if (deeia && passage.words.length > 0) {
      const queries = mentions.map(({ type, trigger }) => ({
        trigger: passage.rangeOf(trigger),
        prompt: this.prompts.get(type) as Prompt,
      }));
      for (const [index, found] of (await findArguments(this.runner, passage, queries, deeia)).entries()) {
        mentions[index].arguments = found.map(({ role, score, ...range }) => {
          const entity = entityAt[range.end - 1];
          return { role, ...(entity && { entity }), ...passage.spanOf(range), score: rounded(score) };
        });
      }
    }
    return { ...source, entities, events: eventsOf(mentions) };
  }

  /** Frees the runtime's memory. A later `extract` takes it again. */
  release(): Promise<void> {
    return this.runner.release();
  }
}
