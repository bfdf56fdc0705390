import type { DeeiaConfig } from "../models/deeia/config.js";
import { decodeSlots, type FoundArgument } from "../models/deeia/decode.js";
import { deeia } from "../models/deeia/deeia.js";
import { deeiaFeeds } from "../models/deeia/feeds.js";
import { layOut } from "../models/deeia/layout.js";
import { cutWindows, type Query } from "../models/deeia/windows.js";
import type { Passage } from "../models/passage.js";
import type { Runner } from "./runner.js";

/** The slots' votes for each query. A window runs alone: nothing is padded, and no document can affect another. */
export async function findArguments(
  runner: Runner,
  passage: Passage,
  queries: readonly Query[],
  config: DeeiaConfig,
): Promise<FoundArgument[][]> {
  const found = new Map<Query, FoundArgument[]>();
  const withRoles = queries.filter(({ prompt }) => prompt.roles.length > 0);
  for (const window of cutWindows(passage, withRoles, config)) {
    const layout = layOut(passage, window);
    const scores = await runner.run("deeia", deeiaFeeds([layout]), (p, backbone) => deeia(p, backbone, config, false));
    for (const [query, ofQuery] of decodeSlots(layout, scores, config)) found.set(query, ofQuery);
  }
  return queries.map((query) => found.get(query) ?? []);
}
