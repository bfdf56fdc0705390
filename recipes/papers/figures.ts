// What the two papers report. "Beyond Single-Event Extraction" has Tables 1, 2 and 7; "Focused and Connected", 3 to 5.
import type { MetricName } from "../../src/index.js";
import type { SystemName } from "../../src/training/systems.js";

export interface Row {
  system: SystemName;
  /** The system that its paper compares it with. */
  against?: SystemName;
  paper: Partial<Record<MetricName, number>>;
}

const besideDeeia = (system: SystemName, argC: number, argI?: number): Row => ({
  system,
  against: "deeia",
  paper: { "Arg-C": argC, "Arg-I": argI },
});

export const DEEIA_TABLE_1 = {
  wikievents: { "Arg-I": 71.8, "Arg-C": 67.0 },
  mlee: { "Arg-I": 75.2, "Arg-C": 74.3 },
};

/** On WikiEvents. */
export const FIRST_PAPER: Row[] = [
  { system: "deeia", paper: DEEIA_TABLE_1.wikievents },
  besideDeeia("paie", 65.3, 70.5),
  besideDeeia("paie-multi", 61.7, 67.2),
  besideDeeia("tabeae-multi", 66.0, 71.1),
  besideDeeia("deeia-no-de", 64.9),
  besideDeeia("deeia-no-intra", 64.7),
  besideDeeia("deeia-no-inter", 65.7),
  besideDeeia("deeia-no-pe", 66.0),
  besideDeeia("deeia-no-eia", 64.2),
  besideDeeia("deeia-no-de-eia", 62.4),
  besideDeeia("deeia-m", 67.2),
  besideDeeia("deeia-b", 66.5),
  { system: "deeia-ours", against: "deeia", paper: {} },
];

const besideExtractive = (system: SystemName, Coref: number, Infor: number, more: Row["paper"] = {}): Row => ({
  system,
  against: "extractive-doc",
  paper: { Coref, Infor, ...more },
});

export const SECOND_PAPER: Row[] = [
  {
    system: "extractive-doc",
    paper: { Coref: 38.4, Infor: 27.0, "Entity-C": 82.7, "Tri-C": 54.1, DocTri: 46.8, DocArg: 33.7 },
  },
  // Table 4's DocArg for this system repeats a row of Table 3, and is left out.
  besideExtractive("extractive-sent", 35.3, 21.8, { "Entity-C": 81.4, "Tri-C": 51.9, DocTri: 42.1 }),
  besideExtractive("extractive-no-multitask", 36.7, 25.2),
  besideExtractive("extractive-no-global", 37.7, 26.5),
  besideExtractive("extractive-no-sampling", 36.2, 24.9),
  besideExtractive("seq-sent", 33.2, 18.7),
  besideExtractive("seq-doc", 37.4, 21.7),
  besideExtractive("qa-sent", 31.0, 17.3),
  besideExtractive("qa-doc", 36.2, 21.1),
  besideExtractive("generative", 40.0, 27.8),
];
