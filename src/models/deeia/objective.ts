import type { EncoderConfig } from "../../backbones/encoder.js";
import { mentionsOf } from "../../document/document.js";
import { batchByLength, type Example, type Objective } from "../objective.js";
import type { DeeiaConfig } from "./config.js";
import { deeia } from "./deeia.js";
import { deeiaFeeds } from "./feeds.js";
import { type Layout, layOut } from "./layout.js";
import { type LabelledQuery, matchingFeeds, matchingLoss, reachableAnswers } from "./matching.js";
import { type Prompt, TIME_ROLE } from "./prompts.js";
import { cutWindows } from "./windows.js";

/** The share of events that a pass leaves unmarked, as a tagger would miss some. */
const HIDDEN_SHARE = 0.05;

function queriesOf(
  { document, passage, unknownRoles = [] }: Example,
  prompts: ReadonlyMap<string, Prompt>,
): LabelledQuery[] {
  const unknown = new Set(document.annotated?.includes("time") ? unknownRoles : [...unknownRoles, TIME_ROLE]);
  return mentionsOf(document)
    .map(({ type, trigger, time, arguments: given }) => ({
      trigger: passage.rangeOf(trigger),
      prompt: prompts.get(type) as Prompt,
      arguments: [...given, ...(time ? [{ ...time, role: TIME_ROLE }] : [])].map((span) => ({
        role: span.role,
        ...passage.rangeOf(span),
      })),
      unknown,
    }))
    .filter(({ prompt }) => prompt.roles.some(({ name }) => !unknown.has(name)));
}

/** How many gold arguments no slot can be taught: they lie outside their event's window, or beyond its slots. */
export function countUnreachable(
  examples: readonly Example[],
  config: DeeiaConfig,
  prompts: ReadonlyMap<string, Prompt>,
): number {
  let count = 0;
  for (const example of examples) {
    for (const window of cutWindows(example.passage, queriesOf(example, prompts), config)) {
      const layout = layOut(example.passage, window);
      for (const query of window.queries) {
        const reached = query.prompt.roles.flatMap(({ name, slots }) => reachableAnswers(layout, query, name, slots));
        count += query.arguments.length - reached.length;
      }
    }
  }
  return count;
}

export function deeiaObjective(
  examples: readonly Example[],
  backbone: EncoderConfig,
  config: DeeiaConfig,
  prompts: ReadonlyMap<string, Prompt>,
): Objective {
  return {
    name: "arguments",
    loss: (p) => matchingLoss(deeia(p, backbone, config, true)),
    batches(random, batchTokens) {
      const layouts = examples.flatMap((example): Layout<LabelledQuery>[] => {
        const queries = queriesOf(example, prompts).filter(() => random() >= HIDDEN_SHARE);
        const eventsPerWindow = Math.ceil(config.eventsPerWindow * (0.3 + 0.7 * random()));
        const windows = cutWindows(example.passage, queries, { ...config, eventsPerWindow });
        return windows.map((window) => layOut(example.passage, window));
      });
      return batchByLength(layouts, batchTokens, random, (group) => ({
        ...deeiaFeeds(group),
        ...matchingFeeds(group),
      }));
    },
  };
}
