import { sumBy } from "../../collections.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { Passage } from "../passage.js";
import type { DeeiaConfig } from "./config.js";
import type { Prompt } from "./prompts.js";

/** An event whose arguments are wanted. */
export interface Query {
  trigger: Range;
  prompt: Prompt;
  /** How many events it stands for, all with this trigger and type. */
  twins: number;
  /** In training, its gold arguments, and the roles that its data set does not label: they learn nothing from it. */
  arguments?: (Range & { role: string })[];
  unknown?: ReadonlySet<string>;
}

/** The events of one pass, and the indices of the words that it reads. */
export interface Window {
  queries: Query[];
  words: number[];
}

/** The events that each of a window's prompts stands for. */
export function byPrompt(queries: readonly Query[], { promptPerEvent }: DeeiaConfig): Query[][] {
  return [...Map.groupBy(queries, (query) => (promptPerEvent ? query : query.prompt)).values()];
}

/** The trigger's sentence and its neighbours; where they are too long, as much of them as fits around the trigger. */
function contextOf(passage: Passage, trigger: Range, { contextSentences, contextTokens }: DeeiaConfig): Range {
  const { sentences, sentenceOf } = passage;
  const { start: lowest } = sentences[Math.max(0, sentenceOf[trigger.start] - contextSentences)];
  const { end: highest } = sentences[Math.min(sentences.length - 1, sentenceOf[trigger.end - 1] + contextSentences)];
  // Growing from the whole sentence gives all of its events one context.
  const own = sentences[sentenceOf[trigger.start]];
  let { start, end } = passage.tokenCount(own) <= contextTokens ? own : { ...trigger, end: trigger.start + 1 };
  for (let grown = true; grown;) {
    const before = end - start;
    if (end < highest && passage.tokenCount({ start, end: end + 1 }) <= contextTokens) end++;
    if (start > lowest && passage.tokenCount({ start: start - 1, end }) <= contextTokens) start--;
    grown = end - start > before;
  }
  return { start, end };
}

/** Events with the same context, which go into a window together if they can. */
function groupByContext(passage: Passage, queries: readonly Query[], config: DeeiaConfig): Window[] {
  const groups = new Map<string, Window>();
  for (const query of queries.toSorted((a, b) => a.trigger.start - b.trigger.start)) {
    const context = contextOf(passage, query.trigger, config);
    const key = `${context.start}-${context.end}`;
    const group = groups.get(key) ?? { queries: [], words: indicesOf(context) };
    group.queries.push(query);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/**
 * Dynamic windows (Algorithm 1). Text is packed up to d1 tokens, leaving out sentences that no event needs. Where the
 * prompts of one context pass d2 tokens, that context is read again with the rest, so every event is in one window.
 */
export function cutWindows(passage: Passage, queries: readonly Query[], config: DeeiaConfig): Window[] {
  const sentenceOf = ({ trigger }: Query): number => passage.sentenceOf[trigger.start];
  const fits = ({ queries, words }: Window): boolean =>
    queries.length <= config.eventsPerWindow &&
    (config.acrossSentences || queries.every((query) => sentenceOf(query) === sentenceOf(queries[0]))) &&
    sumBy(byPrompt(queries, config), ([{ prompt }]) => prompt.tokens) <= config.promptTokens &&
    sumBy(words, (word) => passage.pieces[word].ids.length) <= config.contextTokens;
  const pack = (parts: readonly Window[]): Window[] => {
    const packed: Window[] = [];
    for (const part of parts) {
      const last = packed.at(-1);
      const joined = last && {
        queries: [...last.queries, ...part.queries],
        words: [...new Set([...last.words, ...part.words])].sort((a, b) => a - b),
      };
      if (joined && fits(joined)) packed[packed.length - 1] = joined;
      else packed.push(part);
    }
    return packed;
  };
  const contexts = groupByContext(passage, queries, config);
  return pack(contexts.flatMap(({ queries, words }) => pack(queries.map((query) => ({ queries: [query], words })))));
}
