import { argumentNetwork } from "../models/argument-networks.js";
import type { FoundArgument } from "../models/deeia/decode.js";
import type { NetworkSetup } from "../models/deeia/network.js";
import { cutWindows, type Query } from "../models/deeia/windows.js";
import type { Passage } from "../models/passage.js";
import type { Runner } from "./runner.js";

/** The votes for each query's arguments. A window runs alone: nothing is padded, and no document can affect another. */
export async function findArguments(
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
