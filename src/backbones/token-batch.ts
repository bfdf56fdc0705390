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

/** A graph may read several sequences. The text's has no name, and the inputs of any other begin with its name. */
export const partOf = (sequence: string, part: string): string => (sequence ? `${sequence}_${part}` : part);

/** A graph that takes one window at a time has no padding to mask. */
export function tokenInputs(padded: boolean, sequence = ""): TokenInputs {
  const length = partOf(sequence, "tokens");
  const [ids, positions, tags] = ["ids", "positions", "tags"].map((part) =>
    input(partOf(sequence, part), ["batch", length], "int32"),
  );
  return { ids, positions, tags, mask: padded ? input(partOf(sequence, "mask"), ["batch", 1, 1, length]) : undefined };
}

export function longest(lists: readonly { length: number }[]): number {
  return lists.reduce((most, { length }) => Math.max(most, length), 1);
}

export function tokenFeeds(sequences: readonly (readonly Token[])[], sequence = ""): Feeds {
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
  return Object.fromEntries(
    Object.entries({ ids, positions, tags, mask }).map(([part, values]) => [partOf(sequence, part), values]),
  );
}
