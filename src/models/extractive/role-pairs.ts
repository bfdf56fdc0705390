import { MASKED } from "../../backbones/token-batch.js";
import type { Schema } from "../../document/schema.js";
import { type Floats, floats } from "../../tensor/array.js";
import { bucket, type Feature } from "./features.js";
import type { Mention } from "./mentions.js";

const MAX_WORDS_APART = 60;

/** The role classifier's labels, after label 0, which is "no role". */
export function rolesOf({ eventTypes }: Schema): string[] {
  return [...new Set(eventTypes.flatMap(({ roles }) => roles))];
}

export const ROLE_PAIR_FEATURES: Feature<[Mention, Mention]>[] = [
  bucket([-27, -18, -12, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 13, 19, 28], (trigger, entity) =>
    entity.start < trigger.start ? entity.end - 1 - trigger.start : entity.start - trigger.end + 1,
  ),
  bucket([1, 2], (trigger, entity) => Math.abs(trigger.sentence - entity.sentence)),
];

/** For each trigger, the entity mentions that may be its arguments: those within `reach` sentences. */
export function roleCandidates<T extends Mention>(
  triggers: readonly Mention[],
  entities: readonly T[],
  reach: number,
): T[][] {
  const bySentence = Map.groupBy(entities, ({ sentence }) => sentence);
  return triggers.map(({ sentence, start }) =>
    Array.from({ length: 2 * reach + 1 }, (_, step) => bySentence.get(sentence - reach + step) ?? [])
      .flat()
      .filter((entity) => Math.abs(entity.start - start) <= MAX_WORDS_APART * (reach + 1)),
  );
}

/** Hides the roles that each pair's event type lacks: [pairs, roles + 1]. */
export function roleMask(schema: Schema, pairs: readonly [Mention, Mention][]): Floats {
  const roles = rolesOf(schema);
  const mask = floats([Math.max(1, pairs.length), roles.length + 1], MASKED);
  pairs.forEach(([trigger], row) => {
    const allowed = schema.eventTypes[trigger.type].roles.map((role) => roles.indexOf(role) + 1);
    for (const label of [0, ...allowed]) mask.data[row * (roles.length + 1) + label] = 0;
  });
  return mask;
}
