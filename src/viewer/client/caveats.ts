import type { Modality } from "../../document/document.js";

const CAVEATS: Record<Modality, string | undefined> = {
  actual: undefined,
  possible: "possible",
  negated: "did not happen",
  generic: "in general",
};

/** The words that keep a reader from taking an event for a fact. */
export const caveatOf = (modality: Modality = "actual"): string | undefined => CAVEATS[modality];
