// The systems of the two papers, each as the settings that make it. docs/papers.md describes them.

type Overrides = Record<string, unknown>;
export type SystemSettings = { task: string; sampling?: number } & Partial<
  Record<"tagger" | "deeia" | "links", Overrides>
>;

/** The papers' systems lack these additions of ours. */
const AS_PUBLISHED = { wordRoles: false, wordDropout: 0 };

/** The first paper gives triggers, and reads the events of one sentence together. */
const givenTriggers = (deeia: Overrides): SystemSettings => ({
  task: "arguments",
  deeia: { ...AS_PUBLISHED, triggerCues: false, threshold: 0.4, acrossSentences: false, ...deeia },
});

const coreOnly = (network: "seq" | "qa", encoding: "sentence" | "document"): SystemSettings => ({
  task: "mentions",
  // Few triggers are core, and the tagger is seldom sure of one.
  tagger: { coreOnly: true, encoding, discountSparse: false, threshold: 0.25 },
  deeia: {
    ...AS_PUBLISHED,
    network,
    eventsPerWindow: 1,
    contextSentences: encoding === "sentence" ? 0 : 100,
    threshold: 0.25,
  },
});

const extractive = (changes: Partial<SystemSettings>): SystemSettings => ({
  task: "extractive",
  tagger: { encoding: "document" },
  ...changes,
});

export const SYSTEMS = {
  deeia: givenTriggers({}),
  "deeia-no-de": givenTriggers({ gamma: 0 }),
  "deeia-no-intra": givenTriggers({ dependencies: ["inter"] }),
  "deeia-no-inter": givenTriggers({ dependencies: ["intra"] }),
  "deeia-no-pe": givenTriggers({ typeLabels: false }),
  "deeia-no-eia": givenTriggers({ aggregation: false }),
  "deeia-no-de-eia": givenTriggers({ gamma: 0, aggregation: false }),
  "deeia-m": givenTriggers({ promptPerEvent: true }),
  "deeia-b": givenTriggers({ guidedDecoder: true }),
  "deeia-ours": { task: "arguments" },
  paie: givenTriggers({ network: "paie", eventsPerWindow: 1 }),
  "paie-multi": givenTriggers({ network: "paie" }),
  "tabeae-multi": givenTriggers({ network: "tabeae" }),

  "seq-sent": coreOnly("seq", "sentence"),
  "seq-doc": coreOnly("seq", "document"),
  "qa-sent": coreOnly("qa", "sentence"),
  "qa-doc": coreOnly("qa", "document"),
  "extractive-sent": extractive({ tagger: { encoding: "sentence" } }),
  "extractive-doc": extractive({}),
  "extractive-no-multitask": { task: "links" },
  "extractive-no-global": extractive({ links: { layers: 0 } }),
  "extractive-no-sampling": extractive({ sampling: 0 }),
  generative: { task: "generative" },
} satisfies Record<string, SystemSettings>;

export type SystemName = keyof typeof SYSTEMS;
export const SYSTEM_NAMES = Object.keys(SYSTEMS) as SystemName[];
export const TASKS = ["all", "mentions", "spans", "arguments", "links", "extractive", "generative"] as const;
