import { maxBy } from "../collections.js";
import { indicesOf, type Range } from "../document/words.js";
import { argumentNetwork } from "../models/argument-networks.js";
import { chooseArguments, type FoundArgument, splitAtEntities } from "../models/deeia/decode.js";
import type { NetworkSetup } from "../models/deeia/network.js";
import { type Prompt, TIME_ROLE } from "../models/deeia/prompts.js";
import { dealOut, groupTwins } from "../models/deeia/twins.js";
import { cutWindows, type Query } from "../models/deeia/windows.js";
import type { Mention } from "../models/extractive/mentions.js";
import type { ModelConfig } from "../models/model.js";
import type { Passage } from "../models/passage.js";
import type { Linker } from "./linker.js";
import type { Runner } from "./runner.js";

/** The votes for each query's arguments. A window runs alone: nothing is padded, and no document can affect another. */
async function findArguments(
  runner: Runner,
  passage: Passage,
  queries: readonly Query[],
  setup: NetworkSetup,
): Promise<FoundArgument[][]> {
  const network = argumentNetwork(setup);
  const found = new Map(queries.map((query): [Query, FoundArgument[]] => [query, []]));
  const withRoles = queries.filter(({ prompt }) => prompt.roles.length > 0);
  for (const window of cutWindows(passage, withRoles, setup.config)) {
    for (const layout of network.layOut(passage, window)) {
      const scores = await runner.run(setup.config.network, network.feeds([layout]), (p) => network.score(p, false));
      for (const { query, ...vote } of network.decode(layout, scores)) found.get(query)?.push(vote);
    }
  }
  return [...found.values()];
}

export interface WithArguments {
  arguments: FoundArgument[];
  time?: Range;
}

interface Spans {
  passage: Passage;
  triggers: readonly (Mention & WithArguments)[];
  entities: readonly Mention[];
}

/** Gives each trigger its arguments and its time, by the votes of DEEIA and of the pairwise roles. */
export async function fillArguments(
  runner: Runner,
  { schema, backbone, deeia, links }: ModelConfig,
  prompts: ReadonlyMap<string, Prompt>,
  { passage, triggers, entities }: Spans,
  linker?: Linker,
): Promise<void> {
  const events = groupTwins(triggers, (trigger) => trigger);
  const asked = events.map(([first]) => first);
  const queries = asked.map((trigger, index) => ({
    trigger,
    prompt: prompts.get(schema.eventTypes[trigger.type].name) as Prompt,
    twins: events[index].length,
  }));
  const byDeeia = deeia ? await findArguments(runner, passage, queries, { schema, backbone, config: deeia }) : [];
  const roleWeight = links?.roleWeight == null ? 0 : deeia ? links.roleWeight : 1;
  const byPairs = linker && roleWeight > 0 ? await linker.roles(asked, entities, deeia?.contextSentences ?? 0) : [];

  const threshold = deeia?.threshold ?? 0.5;
  const mentionAt = new Map(entities.flatMap((span) => indicesOf(span).map((word) => [word, span])));
  for (const [index, twins] of events.entries()) {
    const { accepts } = schema.eventTypes[asked[index].type];
    // Pairs can vote only for entity mentions, so where a role takes an event DEEIA decides alone.
    const isEvent = ({ role, end }: FoundArgument): boolean =>
      !mentionAt.has(end - 1) && !!accepts?.[role]?.includes("EVENT");
    const isAccepted = ({ role, end }: FoundArgument): boolean => {
      const entity = mentionAt.get(end - 1);
      return !entity || (accepts?.[role]?.includes(schema.entityTypes[entity.type]) ?? true);
    };
    const isTime = ({ role }: FoundArgument): boolean => role === TIME_ROLE;
    const weighted = (votes: FoundArgument[] = [], weight: number): FoundArgument[] =>
      votes.flatMap((vote) => (isTime(vote) ? [] : { ...vote, score: (isEvent(vote) ? 1 : weight) * vote.score }));
    const votes = [
      ...weighted(byDeeia[index], 1 - roleWeight).flatMap((vote) =>
        roleWeight > 0 ? splitAtEntities(vote, mentionAt) : vote,
      ),
      ...weighted(byPairs[index], roleWeight),
    ];
    const hands = dealOut(chooseArguments(votes.filter(isAccepted), threshold), twins.length);
    const times = chooseArguments(byDeeia[index]?.filter(isTime) ?? [], threshold);
    for (const [twin, trigger] of twins.entries()) {
      trigger.arguments = hands[twin];
      if (times.length > 0) trigger.time = maxBy(times, ({ score }) => score);
    }
  }
}
