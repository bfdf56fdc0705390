import type { EncoderConfig } from "../../backbones/encoder.js";
import type { Schema } from "../../document/schema.js";
import type { Floats } from "../../tensor/array.js";
import { add, mul } from "../../tensor/operators.js";
import type { Parameters } from "../../tensor/parameters.js";
import type { Feeds } from "../../tensor/program.js";
import type { Tensor } from "../../tensor/tensor.js";
import type { Passage } from "../passage.js";
import type { DeeiaConfig } from "./config.js";
import { decodeSlots, decodeWords, type Vote } from "./decode.js";
import type { Layout } from "./marking.js";
import { matchingFeeds, matchingLoss } from "./matching.js";
import type { SpanScores } from "./selectors.js";
import type { Window } from "./windows.js";
import { wordFeeds, wordTargets } from "./word-feeds.js";
import { type WordScores, wordLoss } from "./word-roles.js";

export interface NetworkSetup {
  schema: Schema;
  backbone: EncoderConfig;
  config: DeeiaConfig;
}

/** Finds the arguments of given triggers: DEEIA, or a baseline. */
export interface ArgumentNetwork<L extends Layout = Layout, Output extends string = string> {
  /** The passes through the backbone that a window takes. */
  layOut(passage: Passage, window: Window): L[];
  feeds(layouts: readonly L[]): Feeds;
  score(p: Parameters, padded: boolean): Record<Output, Tensor>;
  loss(scores: Record<Output, Tensor>): Tensor;
  lossFeeds(layouts: readonly L[]): Feeds;
  decode(layout: L, scores: Record<Output, Floats>): Vote[];
}

type SlotNetwork<L extends Layout> = ArgumentNetwork<L, "start" | "end">;

/** A network whose slots each select a span has the matching loss, and decodes by Eq. 9. */
export function withSlots<L extends Layout>(
  { maxSpanWords }: DeeiaConfig,
  own: Pick<SlotNetwork<L>, "layOut" | "feeds" | "score">,
): SlotNetwork<L> {
  return {
    ...own,
    loss: matchingLoss,
    lossFeeds: matchingFeeds,
    decode: (layout, scores) => decodeSlots(layout, scores, maxSpanWords),
  };
}

/** The words vote too, with as much weight as the slots. A slot's loss counts a start and an end, so it is halved. */
export function withWordRoles<L extends Layout>(
  { maxSpanWords }: DeeiaConfig,
  slots: SlotNetwork<L>,
): ArgumentNetwork<L, "start" | "end" | keyof WordScores> {
  return {
    layOut: slots.layOut,
    feeds: (layouts) => ({ ...slots.feeds(layouts), ...wordFeeds(layouts, maxSpanWords) }),
    score: (p, padded) => slots.score(p, padded) as SpanScores & WordScores,
    loss: (scores) => add(mul(slots.loss(scores), 0.5), wordLoss(scores)),
    lossFeeds: (layouts) => ({ ...slots.lossFeeds(layouts), ...wordTargets(layouts, maxSpanWords) }),
    decode: (layout, scores) =>
      [...slots.decode(layout, scores), ...decodeWords(layout, scores)].map((vote) => ({
        ...vote,
        score: vote.score / 2,
      })),
  };
}
