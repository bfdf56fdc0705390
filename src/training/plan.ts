import { InputError } from "../errors.js";
import type { ModelConfig } from "../models/model.js";
import type { Objective } from "../models/objective.js";

/** The model's heads, what trains them, and notes on any labels that they cannot learn from. */
export interface Plan {
  config: ModelConfig;
  objectives: Objective[];
  notes: string[];
}

export const lacking = (layers: string): InputError =>
  new InputError(`the training data has no labelled ${layers}. Give documents that have them.`);

export function checkRoom(needed: number, { backbone }: ModelConfig, remedy: string): void {
  if (needed > backbone.maxTokens) {
    throw new InputError(
      `a window may need ${needed} tokens, and the backbone reads ${backbone.maxTokens}. ${remedy}.`,
    );
  }
}
