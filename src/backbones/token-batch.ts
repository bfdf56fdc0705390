import { floats, ints } from "../tensor/array.js";
import type { Feeds } from "../tensor/program.js";
import { input, type Tensor } from "../tensor/tensor.js";

/** Added to a score, this removes it from a softmax. */
export const MASKED = -1e4;

export interface Token {
  id: number;
  /** The token's place in the text. Rows may come in any order, since attention sees only this. */
  position: number;
  /** A row of the tag embedding: letter case, or which marker this is. */
  tag: number;
}

export interface TokenInputs {
  ids: Tensor;
  positions: Tensor;
  tags: Tensor;
  mask?: Tensor;
}

/** A graph that takes one window at a time has no padding to mask. */
export function tokenInputs(padded: boolean): TokenInputs {
  const [ids, positions, tags] = ["ids", "positions", "tags"].map((name) => input(name, ["batch", "tokens"], "int32"));
  return { ids, positions, tags, mask: padded ? input("mask", ["batch", 1, 1, "tokens"]) : undefined };
}

export function longest(lists: readonly { length: number }[]): number {
  return lists.reduce((most, { length }) => Math.max(most, length), 1);
}

export function tokenFeeds(sequences: readonly (readonly Token[])[]): Feeds {
  const length = longest(sequences);
  const [ids, positions, tags] = [0, 1, 2].map(() => ints([sequences.length, length]));
  const mask = floats([sequences.length, 1, 1, length], MASKED);
  sequences.forEach((tokens, row) => {
    tokens.forEach(({ id, position, tag }, column) => {
      const offset = row * length + column;
      ids.data[offset] = id;
      positions.data[offset] = position;
      tags.data[offset] = tag;
      mask.data[offset] = 0;
    });
  });
  return { ids, positions, tags, mask };
}
