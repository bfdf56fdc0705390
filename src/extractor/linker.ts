import type { Schema } from "../document/schema.js";
import type { FoundArgument } from "../models/deeia/decode.js";
import { cluster, type Link } from "../models/extractive/clustering.js";
import { standingsOf } from "../models/extractive/core.js";
import type { EventCue } from "../models/extractive/event-pairs.js";
import { interact, type Relation, scoreCore, scoreCoreference, scoreRoles } from "../models/extractive/global.js";
import { coreFeeds, pairFeeds, pooled, RowTable, spanFeeds } from "../models/extractive/global-feeds.js";
import type { Clustering, LinksConfig } from "../models/extractive/links-config.js";
import type { Mention } from "../models/extractive/mentions.js";
import { pairsOf } from "../models/extractive/pairs.js";
import { roleCandidates, roleMask, rolesOf } from "../models/extractive/role-pairs.js";
import type { Tagged } from "../models/extractive/tagger.js";
import { cutBlocks } from "../models/extractive/windows.js";
import type { Passage } from "../models/passage.js";
import type { Floats } from "../tensor/array.js";
import type { Parameters } from "../tensor/parameters.js";
import type { Feeds } from "../tensor/program.js";
import { input, type Tensor } from "../tensor/tensor.js";
import type { Runner } from "./runner.js";

/** Pairs are scored for this many mentions a run, and spans attend to at most this many others, to bound memory. */
const MENTIONS_AT_ONCE = 128;
const MAX_BLOCK_SPANS = 1024;

function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

const rowOf = ({ shape, data }: Floats, row: number): Float32Array =>
  data.subarray(row * shape[1], (row + 1) * shape[1]);

/** Runs the global model over one document: `read` its spans first, and then ask how they relate. */
export class Linker {
  /** Each span's global-aware vector. */
  private readonly states = new Map<Mention, Float32Array>();

  constructor(
    private readonly runner: Runner,
    private readonly config: LinksConfig,
    private readonly schema: Schema,
  ) {}

  async read(
    passage: Passage,
    { vectors }: Tagged,
    triggers: readonly Mention[],
    entities: readonly Mention[],
  ): Promise<void> {
    const blockAt = new Int32Array(passage.words.length);
    for (const [index, { start, end }] of cutBlocks(passage, this.config.blockTokens).entries())
      blockAt.fill(index, start, end);
    const isTrigger = new Set(triggers);
    const blocks = Map.groupBy([...triggers, ...entities], ({ start }) => blockAt[start]);
    for (const spans of [...blocks.values()].flatMap((block) => chunks(block, MAX_BLOCK_SPANS))) {
      const { width } = this.runner.backbone;
      const table = new RowTable(vectors, width);
      const [ofTriggers, ofEntities] = [true, false].map((kind) =>
        spans.filter((span) => isTrigger.has(span) === kind),
      );
      const feeds = { ...spanFeeds(this.schema, ofTriggers, ofEntities, table.rowOf), wordVectors: table.values() };
      const { states } = await this.runner.run("interaction", feeds, (p) => ({
        states: interact(p, this.config, this.schema, input("wordVectors", ["words", width])),
      }));
      for (const [row, span] of spans.entries()) this.states.set(span, rowOf(states, row));
    }
  }

  /** For each trigger, the probability of each of its roles for each entity mention near it. */
  async roles(triggers: readonly Mention[], entities: readonly Mention[], reach: number): Promise<FoundArgument[][]> {
    const labels = rolesOf(this.schema);
    const scored = await this.scorePairs(
      "roles",
      triggers,
      roleCandidates(triggers, entities, reach),
      (p, spans) => ({ roles: scoreRoles(p, this.config, this.schema, spans) }),
      ([{ type }, { start, end }], { roles }) =>
        this.schema.eventTypes[type].roles.map((role) => ({
          role,
          start,
          end,
          score: Math.exp(roles[labels.indexOf(role) + 1]),
        })),
      (pairs) => ({ roleMask: roleMask(this.schema, pairs) }),
    );
    return scored.map((ofTrigger) => ofTrigger.flat());
  }

  async clusters<T extends Mention>(
    relation: "entities" | "events",
    mentions: readonly T[],
    candidates: readonly T[][],
    clustering: Clustering,
    conflicts?: (mention: T, members: readonly T[]) => boolean,
  ): Promise<T[][]> {
    const links = await this.scorePairs(
      relation,
      mentions,
      candidates,
      (p, spans) => scoreCoreference(p, this.config, relation, spans),
      ([, to], { corefer, antecedent }): Link<T> => ({
        to,
        probability: Math.exp(corefer[1]),
        antecedent: antecedent[0],
      }),
    );
    return cluster(mentions, links, clustering, conflicts);
  }

  /** The probability that each event is core. */
  async salience(events: readonly EventCue[][]): Promise<number[]> {
    if (events.length === 0) return [];
    const { core } = await this.overStates(
      "core",
      (row) => coreFeeds(standingsOf(events), ({ mentions }) => pooled(mentions).map(row)),
      (p, spans) => ({ core: scoreCore(p, spans) }),
    );
    return events.map((_, index) => Math.exp(rowOf(core, index)[1]));
  }

  private overStates<Name extends string>(
    graph: string,
    feedsFor: (row: (mention: Mention) => number) => Feeds,
    build: (p: Parameters, spans: Tensor) => Record<Name, Tensor>,
  ): Promise<Record<Name, Floats>> {
    const table = new RowTable(this.states, this.config.width);
    const feeds = { ...feedsFor(table.rowOf), states: table.values() };
    return this.runner.run(graph, feeds, (p) => build(p, input("states", ["spans", this.config.width])));
  }

  private async scorePairs<T extends Mention, Name extends string, Result>(
    relation: Relation,
    mentions: readonly T[],
    candidates: readonly T[][],
    build: (p: Parameters, spans: Tensor) => Record<Name, Tensor>,
    read: (pair: [T, T], rows: Record<Name, Float32Array>) => Result,
    moreFeeds: (pairs: [T, T][]) => Feeds = () => ({}),
  ): Promise<Result[][]> {
    const results = new Map(mentions.map((mention): [T, Result[]] => [mention, []]));
    for (let first = 0; first < mentions.length; first += MENTIONS_AT_ONCE) {
      const last = first + MENTIONS_AT_ONCE;
      const pairs = pairsOf(mentions.slice(first, last), candidates.slice(first, last));
      if (pairs.length === 0) continue;
      const outputs = await this.overStates(
        relation,
        (row) => ({ ...pairFeeds(relation, pairs, row), ...moreFeeds(pairs) }),
        build,
      );
      pairs.forEach((pair, index) => {
        const rows = {} as Record<Name, Float32Array>;
        for (const name in outputs) rows[name] = rowOf(outputs[name], index);
        results.get(pair[0])?.push(read(pair, rows));
      });
    }
    return [...results.values()];
  }
}
