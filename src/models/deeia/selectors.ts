// Span selection (Eq. 8 and 9), which DEEIA takes from PAIE and shares with the other baselines that have slots.
import { longest, MASKED, tokenFeeds } from "../../backbones/token-batch.js";
import { type Floats, floats, ints } from "../../tensor/array.js";
import { embedding, linear } from "../../tensor/layers.js";
import { add, asRows, concat, gather, lastDim, logSoftmax, matmul, mul, tanh } from "../../tensor/operators.js";
import { filled, type Parameters, uniform } from "../../tensor/parameters.js";
import type { Feeds } from "../../tensor/program.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import { MAX_SLOTS } from "./config.js";
import type { Layout } from "./marking.js";

/** Most slots stay empty, so that answer starts ahead. */
const EMPTY_LEAD = 6;

/** For each slot, the log probability that its argument starts, or ends, at each answer: [batch, slots, answers]. */
export type SpanScores<T = Tensor> = Record<"start" | "end", T>;

/** What tells apart the slots of one role. [batch, slots, width] */
export function rankVectors(p: Parameters, width: number): Tensor {
  return embedding(p, "deeia.ranks", input("ranks", ["batch", "slots"], "int32"), [MAX_SLOTS, width], uniform(0.5));
}

/** Eq. 7: each slot's vector, from its role's and any `further` ones. [batch, slots, width] */
export function fuseSlots(p: Parameters, role: Tensor, further: readonly Tensor[] = []): Tensor {
  const width = Number(lastDim(role));
  const rank = rankVectors(p, width);
  const fused = linear(p, "deeia.fuse", concat([role, ...further], -1), width, uniform(0.5 / Math.sqrt(width)));
  return tanh(add(add(fused, role), rank));
}

/** The first or the last token of each answer. [batch, answers, width] */
export function answerVectors(hidden: Tensor, rows: "firstRows" | "lastRows"): Tensor {
  return gather(asRows(hidden), input(rows, ["batch", "answers"], "int32"));
}

/** Scores the words of `hidden` for each of `slots`, plus any `preferences` [batch, slots, answers]. */
export function selectSpans(p: Parameters, slots: Tensor, hidden: Tensor, preferences?: Tensor): SpanScores {
  const width = Number(lastDim(hidden));
  const answerPrior = input("answerPrior", ["batch", 1, "answers"]);
  const prior = preferences ? add(preferences, answerPrior) : answerPrior;
  const select = (side: string, answers: Tensor): Tensor => {
    // The offset learns what any span's first or last word looks like, whatever its role.
    const weight = add(p.get(`deeia.${side}.weight`, [width], uniform(1.5)), 0.5);
    const selector = add(mul(slots, weight), mul(p.get(`deeia.${side}.offset`, [width], filled(0)), 4));
    return logSoftmax(add(matmul(selector, answers, { transposeRight: true, scale: 2 / Math.sqrt(width) }), prior));
  };
  return {
    start: select("start", answerVectors(hidden, "firstRows")),
    end: select("end", answerVectors(hidden, "lastRows")),
  };
}

/** For each window, a matrix whose product with `columns` rows gives the mean of each group of them. */
export function poolingOf(groups: readonly (readonly (readonly number[])[])[], columns: number): Floats {
  const rows = longest(groups);
  const pooling = floats([groups.length, rows, columns]);
  for (const [window, ofWindow] of groups.entries()) {
    for (const [row, members] of ofWindow.entries()) {
      for (const column of members) pooling.data[(window * rows + row) * columns + column] = 1 / members.length;
    }
  }
  return pooling;
}

/** The inputs of the text, the ranks and the selectors. */
export function selectorFeeds(layouts: readonly Layout[]): Feeds {
  const batch = layouts.length;
  const [tokens, slots, answers] = (["tokens", "slots", "answers"] as const).map((part) =>
    longest(layouts.map((layout) => layout[part])),
  );
  const [firstRows, lastRows] = [0, 1].map(() => ints([batch, answers]));
  const answerPrior = floats([batch, 1, answers], MASKED);
  const ranks = ints([batch, slots]);
  for (const [window, layout] of layouts.entries()) {
    for (const [answer, { first, last }] of layout.answers.entries()) {
      firstRows.data[window * answers + answer] = window * tokens + first;
      lastRows.data[window * answers + answer] = window * tokens + last;
      answerPrior.data[window * answers + answer] = answer === 0 ? EMPTY_LEAD : 0;
    }
    for (const [slot, { rank }] of layout.slots.entries()) ranks.data[window * slots + slot] = rank;
  }
  return { ...tokenFeeds(layouts.map((layout) => layout.tokens)), firstRows, lastRows, answerPrior, ranks };
}
