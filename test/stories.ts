/** A labelled document. Each event is [type, trigger, { role: word or words }], and each word is at its first place. */
export function story(id, text, events, entities = {}) {
  const span = (word) => ({ start: text.indexOf(word), end: text.indexOf(word) + word.length, text: word });
  return {
    id,
    text,
    entities: Object.entries(entities).map(([word, type]) => ({ type, mentions: [span(word)] })),
    events: events.map(([type, trigger, roles]) => ({
      type,
      mentions: [
        {
          trigger: span(trigger),
          arguments: Object.entries(roles).flatMap(([role, words]) =>
            [words].flat().map((word) => ({ role, ...span(word) })),
          ),
        },
      ],
    })),
  };
}

export const STORIES = [
  story(
    "market",
    "A car bomb exploded in Kano, killing shoppers and workers. Police arrested Musa Danjuma.",
    [
      ["Attack", "exploded", { Weapon: "bomb", Place: "Kano" }],
      ["Die", "killing", { Victim: ["shoppers", "workers"] }],
      ["Arrest", "arrested", { Jailer: "Police", Detainee: "Musa Danjuma" }],
    ],
    { Kano: "GPE", shoppers: "PER", workers: "PER", Police: "PER", "Musa Danjuma": "PER" },
  ),
  story(
    "hospital",
    "Two children died at the hospital, and the blast killed a mechanic in Nigeria.",
    [
      ["Die", "died", { Victim: "children", Place: "hospital" }],
      ["Attack", "blast", { Place: "Nigeria" }],
      ["Die", "killed", { Victim: "mechanic", Place: "Nigeria" }],
    ],
    { children: "PER", mechanic: "PER", Nigeria: "GPE" },
  ),
  story(
    "gate",
    "On Wednesday soldiers arrested the people near the gate.",
    [["Arrest", "arrested", { Jailer: "soldiers", Detainee: "people" }]],
    { soldiers: "PER", people: "PER" },
  ),
  story("quiet", "Several shops were crowded on Tuesday.", []),
];

export const WIKIEVENTS_RECORD = {
  doc_id: "raid",
  text: "Rebels attackThey raided Kano.",
  sentences: [
    [
      [
        ["Rebels", 50, 56],
        ["attack", 57, 63],
      ],
      "Rebels attack",
    ],
    [
      [
        ["They", 70, 74],
        ["raided", 75, 81],
        ["Kano", 82, 86],
        [".", 86, 87],
      ],
      "They raided Kano.",
    ],
  ],
  entity_mentions: [
    { id: "T1", start: 0, end: 1, entity_type: "ORG" },
    { id: "T2", start: 2, end: 3, entity_type: "PER" },
    { id: "T3", start: 4, end: 5, entity_type: "GPE" },
  ],
  event_mentions: [
    {
      event_type: "Conflict.Attack.Unspecified",
      trigger: { start: 1, end: 2 },
      arguments: [{ entity_id: "T1", role: "Attacker" }],
    },
    {
      event_type: "Conflict.Attack.Unspecified",
      trigger: { start: 3, end: 4 },
      arguments: [
        { entity_id: "T2", role: "Attacker" },
        { entity_id: "T3", role: "Place" },
      ],
    },
  ],
};

/** A document labelled in every layer, from stories whose events of one type corefer, as do the words of each entity. */
export function linkedStory(id, text, events, entities, core) {
  const plain = story(id, text, events);
  const span = (word) => ({ start: text.indexOf(word), end: text.indexOf(word) + word.length, text: word });
  return {
    ...plain,
    entities: entities.map(([type, ...words]) => ({ type, name: span(words[0]), mentions: words.map(span) })),
    events: [...new Set(events.map(([type]) => type))].map((type) => ({
      type,
      core: type === core,
      mentions: plain.events.filter((event) => event.type === type).flatMap(({ mentions }) => mentions),
    })),
  };
}

export const LINKED_STORIES = [
  linkedStory(
    "claim",
    "A bomb exploded in Kano. Police arrested a mechanic. They claimed the attack, said Boko Haram.",
    [
      ["Attack", "exploded", { Place: "Kano" }],
      ["Arrest", "arrested", { Detainee: "mechanic" }],
      ["Attack", "attack", { Attacker: "They" }],
    ],
    [
      ["ORG", "Boko Haram", "They"],
      ["GPE", "Kano"],
      ["PER", "Police"],
      ["PER", "mechanic"],
    ],
    "Attack",
  ),
  linkedStory(
    "charge",
    "Soldiers took Musa Danjuma after the blast in Nigeria. Prosecutors said they arrested him at home.",
    [
      ["Arrest", "took", { Detainee: "Musa Danjuma" }],
      ["Attack", "blast", { Place: "Nigeria" }],
      ["Arrest", "arrested", { Detainee: "him" }],
    ],
    [
      ["PER", "Musa Danjuma", "him"],
      ["GPE", "Nigeria"],
      ["PER", "Soldiers"],
      ["PER", "Prosecutors", "they"],
    ],
    "Arrest",
  ),
];

const RUMOUR = "At least 14 people died on Monday. Police arrested nobody. Rebels may attack today. Wars kill.";
const inRumour = (text) => ({ start: RUMOUR.indexOf(text), end: RUMOUR.indexOf(text) + text.length, text });

/** An event of each modality, two times and a phrase. */
export const QUALIFIED_STORY = {
  id: "rumour",
  text: RUMOUR,
  events: [
    {
      type: "Die",
      mentions: [
        {
          trigger: inRumour("died"),
          modality: "actual",
          time: inRumour("on Monday"),
          arguments: [{ role: "Victim", ...inRumour("people"), phrase: inRumour("At least 14 people") }],
        },
      ],
    },
    {
      type: "Arrest",
      modality: "negated",
      mentions: [{ trigger: inRumour("arrested"), arguments: [{ role: "Jailer", ...inRumour("Police") }] }],
    },
    { type: "Attack", time: inRumour("today"), mentions: [{ trigger: inRumour("attack"), modality: "possible" }] },
    { type: "Die", mentions: [{ trigger: inRumour("kill"), modality: "generic" }] },
  ],
};

const words = ["Armed", "rebels", "attacked"];
const region = (id, label, start, end) => ({
  id,
  type: "labels",
  from_name: "label",
  value: { start, end, labels: [label] },
});

/** One event, as each of the other JSON formats writes it. */
export const FOREIGN_RECORDS = {
  RAMS: {
    doc_key: "r",
    sentences: [words],
    evt_triggers: [[2, 2, [["attack", 1]]]],
    gold_evt_links: [[[2, 2], [0, 1], "evt001arg01attacker"]],
  },
  TabEAE: {
    id: "t",
    context: words,
    events: [{ event_type: "attack", trigger: [2, 3, ""], args: [[0, 2, "", "attacker"]] }],
  },
  EEQA: {
    sentence: words,
    s_start: 100,
    event: [
      [
        [102, "attack"],
        [100, 101, "attacker"],
      ],
    ],
  },
  "DyGIE++": {
    doc_key: "d",
    sentences: [words.slice(0, 2), words.slice(2)],
    ner: [[[0, 1, "PER"]], []],
    events: [
      [],
      [
        [
          [2, "attack"],
          [0, 1, "attacker"],
        ],
      ],
    ],
  },
  OneIE: {
    doc_id: "o",
    sent_id: "o-1",
    sentence: words.join(" "),
    tokens: words,
    entity_mentions: [{ id: "m", start: 0, end: 2, entity_type: "PER" }],
    event_mentions: [
      { event_type: "attack", trigger: { start: 2, end: 3 }, arguments: [{ entity_id: "m", role: "attacker" }] },
    ],
  },
  "Label Studio": {
    id: 7,
    data: { body: words.join(" ") },
    annotations: [
      {
        result: [
          region("a", "PER", 0, 12),
          region("b", "attack", 13, 21),
          { type: "relation", from_id: "a", to_id: "b", direction: "left", labels: ["attacker"] },
        ],
      },
    ],
  },
};
