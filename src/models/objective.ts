import { sumBy } from "../collections.js";
import { type Document, statementsOf } from "../document/document.js";
import { type Random, shuffled } from "../random.js";
import type { Floats } from "../tensor/array.js";
import type { Parameters } from "../tensor/parameters.js";
import type { Feeds } from "../tensor/program.js";
import type { Tensor } from "../tensor/tensor.js";
import type { Tagged } from "./extractive/tagger.js";
import type { Passage } from "./passage.js";

export interface Example {
  document: Document;
  passage: Passage;
  /** What the tagger of the model that training starts from makes of it. */
  tagged?: Tagged;
  /** Roles that other training data fills and this document's data set never does. */
  unknownRoles?: string[];
}

/** Data sets differ in what their labellers mark. One is known by its layers; entities aside, which may be partial. */
export function byDataSet(examples: readonly Example[]): Example[][] {
  const layersOf = ({ document }: Example): string =>
    String(document.annotated?.filter((layer) => layer !== "entities").sort());
  return [...Map.groupBy(examples, layersOf).values()];
}

/** WikiEvents never says what crime a charge is for. Beside data that does, its silence must not count as "none". */
export function markUnknownRoles(examples: readonly Example[]): void {
  const rolesIn = (some: readonly Example[]): Set<string> =>
    new Set(
      some.flatMap(({ document }) =>
        statementsOf(document).flatMap((mention) => mention.arguments.map(({ role }) => role)),
      ),
    );
  const all = [...rolesIn(examples)];
  for (const members of byDataSet(examples)) {
    const filled = rolesIn(members);
    for (const example of members) example.unknownRoles = all.filter((role) => !filled.has(role));
  }
}

export interface Batch {
  /** Tokens through the backbone, padding aside. */
  tokens: number;
  /** `done` is the share of training that is behind. */
  feeds(done: number, random: Random): Feeds;
  /** Gets the values of the tensors that the loss reported. */
  observe?(reported: Record<string, Floats>): void;
}

/** What the training loop needs to know of a model. */
export interface Objective {
  name: string;
  loss(p: Parameters, report: (name: string, tensor: Tensor) => void): Tensor;
  /** One pass over the data. Windows are cut anew each time, which is free augmentation. */
  batches(random: Random, batchTokens: number): Batch[];
}

/** Groups windows of like length, so that little of a batch is padding. */
export function batchByLength<Window extends { tokens: readonly unknown[] }>(
  windows: readonly Window[],
  batchTokens: number,
  random: Random,
  feedsOf: (group: Window[]) => Feeds,
  lengthOf = (window: Window): number => window.tokens.length,
): Batch[] {
  const groups: Window[][] = [];
  for (const window of shuffled(windows, random).sort((a, b) => lengthOf(a) - lengthOf(b))) {
    const last = groups.at(-1);
    if (last && (last.length + 0.5) * lengthOf(window) <= batchTokens) last.push(window);
    else groups.push([window]);
  }
  return groups.map((group) => ({ tokens: sumBy(group, lengthOf), feeds: () => feedsOf(group) }));
}
