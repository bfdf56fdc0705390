import { sumBy } from "../../collections.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { Passage } from "../passage.js";
import type { DeeiaConfig } from "./config.js";
import type { Prompt } from "./prompts.js";

/** An event whose arguments are wanted. */
export interface Query {
  trigger: Range;
  prompt: Prompt;
}

/** The events of one pass, and the indices of the words that it reads. */
export interface Window<Q extends Query = Query> {
  queries: Q[];
  words: number[];
}

type Limits = Pick<DeeiaConfig, "contextTokens" | "promptTokens" | "eventsPerWindow" | "contextSentences">;

/** The trigger's sentence and its neighbours; where they are too long, as much of them as fits around the trigger. */
function contextOf(passage: Passage, trigger: Range, { contextSentences, contextTokens }: Limits): Range {
  const { sentences, sentenceOf } = passage;
  const { start: lowest } = sentences[Math.max(0, sentenceOf[trigger.start] - contextSentences)];
  const { end: highest } = sentences[Math.min(sentences.length - 1, sentenceOf[trigger.end - 1] + contextSentences)];
  let start = trigger.start;
  let end = start + 1;
  for (let grown = true; grown; ) {
    const before = end - start;
    if (end < highest && passage.tokenCount({ start, end: end + 1 }) <= contextTokens) end++;
    if (start > lowest && passage.tokenCount({ start: start - 1, end }) <= contextTokens) start--;
    grown = end - start > before;
  }
  return { start, end };
}

/** Events with the same context, which go into a window together if they can. */
function groupByContext<Q extends Query>(passage: Passage, queries: readonly Q[], limits: Limits): Window<Q>[] {
  const groups = new Map<string, Window<Q>>();
  for (const query of queries.toSorted((a, b) => a.trigger.start - b.trigger.start)) {
    const context = contextOf(passage, query.trigger, limits);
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
export function cutWindows<Q extends Query>(passage: Passage, queries: readonly Q[], limits: Limits): Window<Q>[] {
  const fits = (window: Window<Q>): boolean => {
    const prompts = [...new Set(window.queries.map(({ prompt }) => prompt))];
    return (
      window.queries.length <= limits.eventsPerWindow &&
      sumBy(prompts, ({ tokens }) => tokens) <= limits.promptTokens &&
      sumBy(window.words, (word) => passage.pieces[word].ids.length) <= limits.contextTokens
    );
  };
  const pack = (parts: readonly Window<Q>[]): Window<Q>[] => {
    const packed: Window<Q>[] = [];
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
  const contexts = groupByContext(passage, queries, limits);
  return pack(contexts.flatMap(({ queries, words }) => pack(queries.map((query) => ({ queries: [query], words })))));
}
