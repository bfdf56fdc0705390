import type { Token } from "../backbones/token-batch.js";
import { type Pieces, TAGS } from "./passage.js";

/** Appends a word's tokens to a sequence, and returns them. */
export function append(sequence: Token[], { ids, tag }: Pieces): Token[] {
  const tokens = ids.map((id, index) => ({ id, tag, position: sequence.length + index }));
  sequence.push(...tokens);
  return tokens;
}

export const special = (id: number): Pieces => ({ ids: [id], tag: TAGS.plain });
