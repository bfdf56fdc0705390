import { z } from "zod";
import { type Document, mentionsOf } from "../../document/document.js";

const size = z.number().int().positive();
const share = z.number().min(0).max(1);

/** A mention joins the cluster that scores highest, if that reaches `threshold`. See `cluster`. */
const clusteringShape = z.strictObject({ antecedentWeight: share, threshold: share });
export type Clustering = z.infer<typeof clusteringShape>;

export const linksConfigShape = z.strictObject({
  /** The global-aware Transformer. The paper's has 4 layers at the backbone's width; 0 is its -GlobalInter. */
  layers: z.number().int().nonnegative(),
  width: size.multipleOf(4),
  pairWidth: size,
  /** Spans attend to each other within runs of sentences of up to this many tokens. */
  blockTokens: size,
  /** Each of these is null where the training data lacked the layer. */
  entities: clusteringShape.nullable(),
  events: clusteringShape.nullable(),
  /** An argument's score is this share of the pairwise role's probability, and the rest of DEEIA's. */
  roleWeight: share.nullable(),
  /** An event is core if its salience reaches this; the most salient one, if it reaches `leadThreshold`. */
  coreThreshold: share.nullable(),
  leadThreshold: share.default(0),
});
export type LinksConfig = z.infer<typeof linksConfigShape>;

export function linksConfigFor(documents: readonly Document[]): LinksConfig {
  const layers = new Set(documents.flatMap(({ annotated = [] }) => annotated));
  const given = documents.flatMap(mentionsOf).flatMap((mention) => mention.arguments);
  // Pairs can find only the arguments that are entity mentions.
  const argumentsAreEntities = given.filter(({ entity }) => entity).length > 0.8 * given.length;
  return {
    layers: 2,
    width: 256,
    pairWidth: 96,
    blockTokens: 1200,
    entities: layers.has("entity-coreference") ? { antecedentWeight: 0.5, threshold: 0.42 } : null,
    events: layers.has("event-coreference") ? { antecedentWeight: 0.3, threshold: 0.45 } : null,
    roleWeight: layers.has("entities") && argumentsAreEntities ? 0.5 : null,
    coreThreshold: layers.has("core") ? 0.3 : null,
    leadThreshold: 0,
  };
}
