// Sections 4.2.3 to 4.2.5 of "Towards Focused and Connected Document-Level Event Extraction". Equation numbers are its.
import { type EncoderConfig, encoderLayer } from "../../backbones/encoder.js";
import type { Schema } from "../../document/schema.js";
import { embedding, linear, normalize } from "../../tensor/layers.js";
import { add, asRows, gather, gelu, lastDim, logSoftmax, max, mul, reshape, slice } from "../../tensor/operators.js";
import { filled, type Parameters, uniform } from "../../tensor/parameters.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import { CORE_FEATURES } from "./core.js";
import { ENTITY_PAIR_FEATURES } from "./entity-pairs.js";
import { EVENT_PAIR_FEATURES } from "./event-pairs.js";
import { widthOf } from "./features.js";
import type { LinksConfig } from "./links-config.js";
import { ROLE_PAIR_FEATURES, rolesOf } from "./role-pairs.js";

export const SENTENCE_POSITIONS = 64;
export const PAIR_FEATURES = { entities: ENTITY_PAIR_FEATURES, events: EVENT_PAIR_FEATURES, roles: ROLE_PAIR_FEATURES };
export type Relation = keyof typeof PAIR_FEATURES;

/** The largest value of each channel over some rows of `table`; a short group repeats a row. [groups, width] */
function maxPool(table: Tensor, name: string, groups: string): Tensor {
  const members = gather(table, input(name, [groups, `${name}Each`], "int32"));
  return reshape(max(members, 1), [groups, lastDim(table)]);
}

/** 4.2.3: triggers and entities, with their types and sentence positions, through a Transformer. [spans, width] */
export function interact(p: Parameters, config: LinksConfig, schema: Schema, words: Tensor): Tensor {
  const { width } = config;
  const types = 1 + schema.entityTypes.length + schema.eventTypes.length;
  const lookUp = (name: string, count: number): Tensor =>
    embedding(p, `links.${name}`, input(name, ["spans"], "int32"), [count, width], uniform(0.3));
  const local = linear(p, "links.span", p.dropout(maxPool(words, "spanWords", "spans")), width);
  const assembled = add(add(local, lookUp("spanTypes", types)), lookUp("spanSentences", SENTENCE_POSITIONS));

  const sizes = { width, heads: 4, feedForwardWidth: 2 * width, epsilon: 1e-5 } as EncoderConfig;
  const spans = normalize(p, "links.norm", assembled, sizes.epsilon);
  let hidden = reshape(spans, [1, "spans", width]);
  for (let index = 0; index < config.layers; index++)
    hidden = encoderLayer(p, sizes, `links.layer${index}`, hidden, {}).hidden;
  // The way around the new layers keeps each span's own vector in reach from the first step.
  return p.dropout(mul(add(asRows(hidden), spans), 0.5));
}

/** Eq. 1: a feed-forward network over [a; b; a * b] and the pair's features. Spans are projected before they pair up. */
function classifyPairs(p: Parameters, config: LinksConfig, relation: Relation, spans: Tensor, labels: number): Tensor {
  const { pairWidth } = config;
  const name = `links.${relation}`;
  const pairs = `${relation}Pairs`;
  const [left, right] = ["Left", "Right"].map((side) => input(relation + side, [pairs], "int32"));
  const features = input(`${relation}Features`, [pairs, widthOf(PAIR_FEATURES[relation])]);
  const project = (part: string): Tensor => linear(p, `${name}.${part}`, spans, pairWidth, uniform(0.03));
  const factors = linear(p, `${name}.factor`, spans, pairWidth);
  const hidden = [
    gather(project("left"), left),
    gather(project("right"), right),
    linear(p, `${name}.product`, mul(gather(factors, left), gather(factors, right)), pairWidth, uniform(0.05)),
    // A feature's weights are few and each is used once a pair, so they are scaled up to learn as fast as the rest.
    mul(linear(p, `${name}.features`, features, pairWidth, uniform(0.1)), 4),
  ].reduce((total, part) => add(total, part));
  return linear(p, `${name}.labels`, gelu(hidden), labels, uniform(0.1));
}

/** Eq. 2: the log probability of no role, and of each role. [pairs, roles + 1] */
export function scoreRoles(p: Parameters, config: LinksConfig, schema: Schema, spans: Tensor): Tensor {
  const labels = rolesOf(schema).length + 1;
  return logSoftmax(add(classifyPairs(p, config, "roles", spans, labels), input("roleMask", ["rolesPairs", labels])));
}

/** Eq. 3: the log probabilities [pairs, 2] that a pair does not and does corefer; and its logit as an antecedent. */
export function scoreCoreference(
  p: Parameters,
  config: LinksConfig,
  relation: "entities" | "events",
  spans: Tensor,
): { corefer: Tensor; antecedent: Tensor } {
  const logits = classifyPairs(p, config, relation, spans, 3);
  const [pairs] = logits.shape;
  return { corefer: logSoftmax(slice(logits, [pairs, 2])), antecedent: slice(logits, [pairs, 1], [0, 2]) };
}

/** Eq. 4, over an event's pooled triggers and its standing: the log probabilities of not core and core. [events, 2] */
export function scoreCore(p: Parameters, spans: Tensor): Tensor {
  const features = input("coreFeatures", ["events", widthOf(CORE_FEATURES)]);
  // With a core event or two a document, the wide vector would soon fit noise; the scales let the features lead.
  const fromTriggers = mul(
    linear(p, "links.core.triggers", maxPool(spans, "eventSpans", "events"), 2, filled(0)),
    0.25,
  );
  return logSoftmax(add(fromTriggers, mul(linear(p, "links.core.features", features, 2, filled(0)), 3)));
}
