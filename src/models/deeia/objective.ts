import { sumBy } from "../../collections.js";
import type { Random } from "../../random.js";
import { batchByLength, type Example, type Objective } from "../objective.js";
import { TAGS } from "../passage.js";
import type { DeeiaConfig } from "./config.js";
import type { Layout } from "./marking.js";
import { reachableAnswers } from "./matching.js";
import type { ArgumentNetwork } from "./network.js";
import { type Prompt, TIME_ROLE } from "./prompts.js";
import { pooledMentions } from "./twins.js";
import { cutWindows, type Query } from "./windows.js";

/** The share of events that a pass leaves unmarked, as a tagger would miss some. */
const HIDDEN_SHARE = 0.05;

function queriesOf(
  { document, passage, unknownRoles = [] }: Example,
  prompts: ReadonlyMap<string, Prompt>,
): Required<Query>[] {
  const unknown = new Set(document.annotated?.includes("time") ? unknownRoles : [...unknownRoles, TIME_ROLE]);
  return pooledMentions(document, passage)
    .map(({ type, trigger, time, twins, arguments: given }) => ({
      trigger: passage.rangeOf(trigger),
      prompt: prompts.get(type) as Prompt,
      twins,
      arguments: [...given, ...(time ? [{ ...time, role: TIME_ROLE }] : [])].map((span) => ({
        role: span.role,
        ...passage.rangeOf(span),
      })),
      unknown,
    }))
    .filter(({ prompt }) => prompt.roles.some(({ name }) => !unknown.has(name)));
}

/** How many gold arguments cannot be taught: they lie outside their event's window or, without word roles, beyond its slots. */
export function countUnreachable(
  examples: readonly Example[],
  config: DeeiaConfig,
  prompts: ReadonlyMap<string, Prompt>,
): number {
  const hasWordRoles = config.wordRoles && config.network === "deeia";
  let count = 0;
  for (const example of examples) {
    const queries = queriesOf(example, prompts);
    count += sumBy(queries, (query) => query.arguments.length);
    for (const { queries: ofWindow, words } of cutWindows(example.passage, queries, config)) {
      for (const query of ofWindow) {
        count -= sumBy(
          query.prompt.roles,
          ({ name, slots }) => reachableAnswers(words, query, name, hasWordRoles ? Infinity : slots).length,
        );
      }
    }
  }
  return count;
}

/** Masks a share of the text's tokens, so that a role is learned from its context too, and not only from the word. */
function dropWords({ tokens, answers, passage }: Layout, share: number, random: Random): void {
  for (const { first, last } of answers.slice(1)) {
    for (const token of tokens.slice(first, last + 1)) {
      if (token.tag < TAGS.trigger && random() < share) token.id = passage.tokenizer.mask;
    }
  }
}

export function argumentsObjective(
  examples: readonly Example[],
  network: ArgumentNetwork,
  config: DeeiaConfig,
  prompts: ReadonlyMap<string, Prompt>,
): Objective {
  return {
    name: "arguments",
    loss: (p) => network.loss(network.score(p, true)),
    batches(random, batchTokens) {
      const layouts = examples.flatMap((example) => {
        const queries = queriesOf(example, prompts).filter(() => random() >= HIDDEN_SHARE);
        const eventsPerWindow = Math.ceil(config.eventsPerWindow * (0.3 + 0.7 * random()));
        const windows = cutWindows(example.passage, queries, { ...config, eventsPerWindow });
        return windows.flatMap((window) => network.layOut(example.passage, window));
      });
      if (config.wordDropout > 0) for (const layout of layouts) dropWords(layout, config.wordDropout, random);
      return batchByLength(
        layouts,
        batchTokens,
        random,
        (group) => ({ ...network.feeds(group), ...network.lossFeeds(group) }),
        ({ tokens, prompt = [] }) => tokens.length + prompt.length,
      );
    },
  };
}
