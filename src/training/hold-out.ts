import type { Document } from "../document/document.js";
import { seeded, shuffled } from "../random.js";
import type { Settings } from "./settings.js";

/** A smaller dev part would choose checkpoints by chance, and a larger one only costs time. */
const FEWEST = 2;
const MOST = 200;

/** Splits off a dev part. Copies of one text stay together, and unlabelled documents stay out of dev. */
export function holdOut<T extends Document>(documents: readonly T[], { holdOut: share, seed }: Settings): [T[], T[]] {
  const labelled = documents.filter(({ annotated }) =>
    annotated?.some((layer) => layer === "events" || layer === "arguments"),
  );
  const texts = shuffled([...Map.groupBy(labelled, ({ text }) => text).values()], seeded(seed));
  const count = Math.min(MOST, Math.floor(share * texts.length));
  const dev = new Set(count < FEWEST ? [] : texts.slice(0, count).flat());
  return [documents.filter((document) => !dev.has(document)), [...dev]];
}
