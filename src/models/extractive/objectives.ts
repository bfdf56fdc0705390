import type { EncoderConfig } from "../../backbones/encoder.js";
import { sumBy } from "../../collections.js";
import type { Schema } from "../../document/schema.js";
import type { Range } from "../../document/words.js";
import type { Random } from "../../random.js";
import { add, exp } from "../../tensor/operators.js";
import { input } from "../../tensor/tensor.js";
import { type Batch, batchByLength, type Example, type Objective } from "../objective.js";
import { RowTable } from "./global-feeds.js";
import { type GoldSpans, goldSpans, relabel } from "./gold.js";
import { type LinksSetup, linksFeeds, linksLoss } from "./links-loss.js";
import { decodeSpans, encodeWords, SPAN_KINDS, tag } from "./tagger.js";
import type { TaggerConfig } from "./tagger-config.js";
import { taggerLabelFeeds, taggerLoss, wordLabelsOf } from "./tagger-loss.js";
import { tagTraits } from "./traits.js";
import { cutBlocks, cutTaggerWindows, taggerFeeds } from "./windows.js";

/** The share of windows with no span to learn from that a pass keeps. */
const EMPTY_SHARE = 0.35;

const someOf = (tokens: number, random: Random, least: number): number => tokens * (least + (1 - least) * random());

/** The tagger alone, on windows from any documents. */
export function taggerObjective(
  examples: readonly Example[],
  backbone: EncoderConfig,
  config: TaggerConfig,
  schema: Schema,
): Objective {
  const labelled = wordLabelsOf(examples, schema, config)
    .map((labels, index) => ({ passage: examples[index].passage, labels }))
    .filter(({ labels }) => labels.triggers || labels.entities);
  return {
    name: "spans",
    loss(p) {
      const words = encodeWords(p, backbone, true);
      return taggerLoss({ ...tag(p, schema, words), ...tagTraits(p, config, words) });
    },
    batches(random, batchTokens) {
      const windows = labelled.flatMap(({ passage, labels }) =>
        cutTaggerWindows(passage, config, someOf(config.windowTokens, random, 0.3))
          .filter(({ start, end }) => {
            const hasSpans = SPAN_KINDS.some((kind) => labels[kind]?.labels.subarray(start, end).some(Boolean));
            return hasSpans || random() < EMPTY_SHARE;
          })
          .map((window) => ({ ...window, labels })),
      );
      return batchByLength(windows, batchTokens, random, (group) => ({
        ...taggerFeeds(group),
        ...taggerLabelFeeds(group, schema, config),
      }));
    },
  };
}

export interface LinksTraining extends LinksSetup {
  /** Scheduled sampling: the chance of training on the tagger's spans, not the gold ones, rises to this. */
  sampling: number;
}

/** One document's gold spans, and what the tagger last made of it. */
class SpanSource {
  readonly gold: GoldSpans;
  private predicted: GoldSpans;

  constructor(
    readonly example: Example,
    private readonly setup: LinksTraining,
  ) {
    this.gold = goldSpans(example, setup.schema);
    this.predicted = example.tagged ? relabel(example.tagged, this.gold) : this.gold;
  }

  draw(done: number, random: Random): GoldSpans {
    return random() < done * this.setup.sampling ? this.predicted : this.gold;
  }

  update(block: Range, found: Parameters<typeof relabel>[0]): void {
    const replaced = (kind: keyof GoldSpans): GoldSpans["entities"] => [
      ...this.predicted[kind].filter(({ end }) => end <= block.start),
      ...found[kind],
      ...this.predicted[kind].filter(({ start }) => start >= block.end),
    ];
    this.predicted = relabel({ triggers: replaced("triggers"), entities: replaced("entities") }, this.gold);
  }

  blocks(random: Random): Range[] {
    const holds = (block: Range) => (span: Range) => block.start <= span.start && span.end <= block.end;
    // Most blocks are whole, and some end early, so that their edges move from pass to pass.
    const tokens = Math.min(this.setup.config.blockTokens, someOf(2 * this.setup.config.blockTokens, random, 0.3));
    return cutBlocks(this.example.passage, tokens).filter(
      (block) => SPAN_KINDS.some((kind) => this.gold[kind].some(holds(block))) || random() < EMPTY_SHARE,
    );
  }
}

function sourcesOf(examples: readonly Example[], setup: LinksTraining): SpanSource[] {
  return examples.filter(({ document }) => document.annotated?.length).map((example) => new SpanSource(example, setup));
}

/** Eq. 5: the tagger and the links together, one block of a document a step. */
export function jointObjective(
  examples: readonly Example[],
  backbone: EncoderConfig,
  tagger: TaggerConfig,
  setup: LinksTraining,
): Objective {
  const { schema } = setup;
  const sources = sourcesOf(examples, setup);
  const wordLabels = wordLabelsOf(
    sources.map(({ example }) => example),
    schema,
    tagger,
  );
  return {
    name: "spans and links",
    loss(p, report) {
      const words = encodeWords(p, backbone, true);
      const tags = tag(p, schema, words);
      for (const kind of SPAN_KINDS) report(kind, exp(tags[kind]));
      return add(taggerLoss({ ...tags, ...tagTraits(p, tagger, words) }), linksLoss(p, setup, words));
    },
    batches: (random) =>
      sources.flatMap((source, index) =>
        source.blocks(random).map((block): Batch => {
          const packed = someOf(tagger.windowTokens, random, 0.6);
          const windows = cutTaggerWindows(source.example.passage, tagger, packed, block).map((window) => ({
            ...window,
            labels: wordLabels[index],
          }));
          return {
            tokens: sumBy(windows, ({ tokens }) => tokens.length),
            feeds: (done, noise) => ({
              ...taggerFeeds(windows),
              ...taggerLabelFeeds(windows, schema, tagger),
              ...linksFeeds(
                setup,
                source.example,
                source.draw(done, noise),
                block,
                (word) => word - block.start,
                noise,
              ),
            }),
            observe: ({ triggers, entities }) =>
              source.update(
                block,
                decodeSpans(
                  { triggers: triggers.data, entities: entities.data },
                  schema,
                  tagger,
                  source.example.passage,
                  block.start,
                ),
              ),
          };
        }),
      ),
  };
}

/** The links alone, over the word vectors of a backbone that stays as it is: the paper's -MultiLearn. */
export function linksObjective(
  examples: readonly Example[],
  { width }: EncoderConfig,
  setup: LinksTraining,
): Objective {
  const sources = sourcesOf(examples, setup);
  return {
    name: "links",
    loss: (p) => linksLoss(p, setup, input("wordVectors", ["words", width])),
    batches: (random) =>
      sources.flatMap((source) =>
        source.blocks(random).map((block) => ({
          tokens: source.example.passage.tokenCount(block),
          feeds(done, noise) {
            const table = new RowTable(source.example.tagged?.vectors ?? new Map(), width);
            const feeds = linksFeeds(setup, source.example, source.draw(done, noise), block, table.rowOf, noise);
            return { ...feeds, wordVectors: table.values() };
          },
        })),
      ),
  };
}
