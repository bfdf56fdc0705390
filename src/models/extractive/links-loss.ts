import { longest, MASKED } from "../../backbones/token-batch.js";
import type { Schema } from "../../document/schema.js";
import { indicesOf, type Range } from "../../document/words.js";
import type { Random } from "../../random.js";
import { floats, ints } from "../../tensor/array.js";
import { add, logSoftmax, mul, pick, sub, sum } from "../../tensor/operators.js";
import type { Parameters } from "../../tensor/parameters.js";
import type { Feeds } from "../../tensor/program.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import { groupTwins } from "../deeia/twins.js";
import { labelFeeds, labelLoss } from "../label-loss.js";
import type { Example } from "../objective.js";
import { standingsOf } from "./core.js";
import { entityAntecedents } from "./entity-pairs.js";
import { describeEvents, eventAntecedents } from "./event-pairs.js";
import { interact, scoreCore, scoreCoreference, scoreRoles } from "./global.js";
import { coreFeeds, pairFeeds, pooled, spanFeeds } from "./global-feeds.js";
import type { GoldSpans } from "./gold.js";
import type { LinksConfig } from "./links-config.js";
import { describeMentions, type Mention } from "./mentions.js";
import { pairsOf } from "./pairs.js";
import { roleCandidates, roleMask, rolesOf } from "./role-pairs.js";

/** What one label adds to the loss. The sums are of like size over an ordinary news story. */
const WEIGHTS = {
  entities: { pair: 0.003, mention: 0.02 },
  events: { pair: 0.03, mention: 0.05 },
  role: 0.03,
  core: 0.1,
};
/** The share of gold arguments and of entity links that the event features do not see: at inference they are guesses. */
const HIDDEN_SHARE = 0.25;

export interface LinksSetup {
  config: LinksConfig;
  schema: Schema;
  /** Sentences on each side of a trigger in which roles are sought. */
  reach: number;
}

/** Eq. 3's cross-entropy, plus the chance that a mention's antecedent is any of its right ones. */
function coreferenceLoss(p: Parameters, config: LinksConfig, relation: "entities" | "events", spans: Tensor): Tensor {
  const { corefer, antecedent } = scoreCoreference(p, config, relation, spans);
  const shape = [`${relation}Mentions`, `${relation}Choices`];
  const logits = mul(pick(antecedent, input(`${relation}Choice`, shape, "int32")), input(`${relation}IsPair`, shape));
  const [ofAll, ofRight] = ["All", "Gold"].map((part) =>
    logSoftmax(add(logits, input(`${relation}${part}Mask`, shape))),
  );
  // At any right choice, the two differ by the log of the right choices' total probability.
  const ranking = labelLoss(`${relation}Ranking`, sub(ofAll, ofRight));
  return add(labelLoss(`${relation}Corefer`, corefer), ranking);
}

/** The last three terms of Eq. 5, over one block's word vectors. */
export function linksLoss(p: Parameters, { config, schema }: LinksSetup, words: Tensor): Tensor {
  const spans = interact(p, config, schema, words);
  const terms = [
    config.entities ? coreferenceLoss(p, config, "entities", spans) : [],
    config.events ? coreferenceLoss(p, config, "events", spans) : [],
    config.roleWeight === null ? [] : labelLoss("roles", scoreRoles(p, config, schema, spans)),
    config.coreThreshold === null ? [] : labelLoss("core", scoreCore(p, spans)),
  ];
  return sum(terms.flat().reduce((total, term) => add(total, term)));
}

/** `corefer` is undefined where the labels do not say; a mention is ranked only if `isLabelled`. */
function coreferenceFeeds<T extends Mention>(
  relation: "entities" | "events",
  mentions: readonly T[],
  candidates: readonly T[][],
  rowOf: (mention: Mention) => number,
  corefer: (a: T, b: T) => boolean | undefined,
  isLabelled: (mention: T) => boolean,
): Feeds {
  const known = candidates.map((others, index) =>
    others.filter((other) => corefer(mentions[index], other) !== undefined),
  );
  const pairs = pairsOf(mentions, known);
  const width = longest(known) + 1;
  const shape = [Math.max(1, mentions.length), width];
  const [choice, isPair, allMask, goldMask] = [
    ints(shape),
    floats(shape),
    floats(shape, MASKED),
    floats(shape, MASKED),
  ];
  let pair = 0;
  // Choice 0 is to have no antecedent.
  const ranked = mentions.map((mention, row) => {
    let label = 0;
    known[row].forEach((other, index) => {
      const offset = row * width + index + 1;
      choice.data[offset] = pair++;
      isPair.data[offset] = 1;
      allMask.data[offset] = 0;
      if (!corefer(mention, other)) return;
      goldMask.data[offset] = 0;
      label = index + 1;
    });
    allMask.data[row * width] = 0;
    goldMask.data[row * width + label] = 0;
    return isLabelled(mention) ? label : undefined;
  });
  const labels = pairs.map(([a, b]) => Number(corefer(a, b)));
  return {
    ...pairFeeds(relation, pairs, rowOf),
    ...labelFeeds(`${relation}Corefer`, labels, 2, WEIGHTS[relation].pair),
    ...labelFeeds(`${relation}Ranking`, ranked, width, WEIGHTS[relation].mention),
    [`${relation}Choice`]: choice,
    [`${relation}IsPair`]: isPair,
    [`${relation}AllMask`]: allMask,
    [`${relation}GoldMask`]: goldMask,
  };
}

/** The inputs of `linksLoss` for the spans of one `block` of words. */
export function linksFeeds(
  { schema, reach }: LinksSetup,
  { document, passage, tagged }: Example,
  spans: GoldSpans,
  block: Range,
  wordRow: (word: number) => number,
  random: Random,
): Feeds {
  const has = (layer: NonNullable<typeof document.annotated>[number]): boolean => !!document.annotated?.includes(layer);
  const seen = (): boolean => random() >= HIDDEN_SHARE;
  const allEntities = describeMentions(passage, spans.entities);
  const entityAt = new Map(
    allEntities.filter(seen).flatMap((span) => indicesOf(span).map((word) => [word, span.entity])),
  );
  const thinned = spans.triggers.map((span) => ({
    ...span,
    gold: span.arguments,
    arguments: span.arguments.filter(seen),
  }));
  const allTriggers = describeEvents(passage, schema, describeMentions(passage, thinned), (word) => entityAt.get(word));

  const inBlock = ({ start, end }: Range): boolean => block.start <= start && end <= block.end;
  const [triggers, entities] = [allTriggers.filter(inBlock), allEntities.filter(inBlock)];
  const rows = new Map<Mention, number>([...triggers, ...entities].map((mention, row) => [mention, row]));
  const rowOf = (mention: Mention): number => rows.get(mention) as number;

  // Where only arguments are marked, being marked gives the role away, so roles need all entities or a tagger's.
  const withRoles = has("arguments") && (has("entities") || tagged) ? triggers.filter(({ event }) => event) : [];
  const rolePairs = pairsOf(withRoles, roleCandidates(withRoles, entities, reach));
  const roles = rolesOf(schema);
  const goldOfTwins = new Map(
    groupTwins(withRoles, (trigger) => trigger).flatMap((twins) =>
      twins.map((twin) => [twin, twins.flatMap(({ gold }) => gold)]),
    ),
  );
  const roleLabels = rolePairs.map(([trigger, entity]) => {
    const role = goldOfTwins.get(trigger)?.find(({ end }) => end === entity.end)?.role;
    if (role === undefined) return 0;
    // The tagger may have given the trigger a type that lacks this role.
    return schema.eventTypes[trigger.type].roles.includes(role) ? roles.indexOf(role) + 1 : undefined;
  });

  const clusters = [...Map.groupBy(allTriggers, (trigger) => trigger.event ?? trigger).values()];
  const judged = standingsOf(clusters)
    .map((standing, index) => ({ standing, event: clusters[index][0].event }))
    .filter(({ standing, event }) => has("core") && event && inBlock(standing.mentions[0]));
  const coreLabels = judged.map(({ event }) => Number(event?.core === true));

  return {
    ...spanFeeds(schema, triggers, entities, wordRow),
    ...coreferenceFeeds(
      "entities",
      entities,
      entityAntecedents(entities),
      rowOf,
      (a, b) => (has("entity-coreference") && (a.entity || b.entity) ? a.entity === b.entity : undefined),
      ({ entity }) => entity !== undefined,
    ),
    ...coreferenceFeeds(
      "events",
      triggers,
      eventAntecedents(triggers),
      rowOf,
      (a, b) => (has("event-coreference") && a.event && b.event ? a.event === b.event : undefined),
      ({ event }) => event !== undefined,
    ),
    ...pairFeeds<Mention>("roles", rolePairs, rowOf),
    roleMask: roleMask(schema, rolePairs),
    ...labelFeeds("roles", roleLabels, roles.length + 1, WEIGHTS.role),
    ...coreFeeds(
      judged.map(({ standing }) => standing),
      ({ mentions }) => pooled(mentions.filter(inBlock)).map(rowOf),
    ),
    ...labelFeeds("core", coreLabels, 2, WEIGHTS.core),
  };
}
