import { longest } from "../../backbones/token-batch.js";
import { sumBy } from "../../collections.js";
import { floats, ints } from "../../tensor/array.js";
import { add, max, mul, pick, sum } from "../../tensor/operators.js";
import type { Feeds } from "../../tensor/program.js";
import { input, type Tensor } from "../../tensor/tensor.js";
import type { Layout } from "./marking.js";
import type { SpanScores } from "./selectors.js";
import type { Query } from "./windows.js";

/**
 * Eq. 10. A role has few slots, so every assignment of its gold spans to them is fed in, and the graph keeps the
 * likeliest. That is the Hungarian algorithm's answer without a second run.
 */
export function matchingLoss({ start, end }: SpanScores): Tensor {
  const shape = ["roles", "assignments", "ranks"];
  const likelihoods = add(pick(start, input("starts", shape, "int32")), pick(end, input("ends", shape, "int32")));
  const ofAssignments = sum(mul(likelihoods, input("slotWeights", ["roles", 1, "ranks"])), [2]);
  return mul(sum(max(ofAssignments, 1)), -1);
}

/** Indices among a window's answers. */
type Answer = readonly [first: number, last: number];
const EMPTY: Answer = [0, 0];

/** Every way to give each slot one of the answers or none, placing as many answers as there is room for. */
function assignments(answers: readonly Answer[], slots: number): Answer[][] {
  if (slots === 0) return [[]];
  const choices = answers.length < slots ? [...answers, EMPTY] : answers;
  return choices.flatMap((choice) => {
    const rest = answers.filter((answer) => answer !== choice);
    return assignments(rest, slots - 1).map((tail) => [choice, ...tail]);
  });
}

/** A role's gold spans that the window holds, as far as the role has slots for them. */
export function reachableAnswers(words: readonly number[], query: Query, role: string, slots: number): Answer[] {
  const answers = (query.arguments ?? [])
    .filter((argument) => argument.role === role)
    .map(({ start, end }): Answer => [words.indexOf(start) + 1, words.indexOf(end - 1) + 1])
    .filter(([first, last]) => first > 0 && last > 0);
  return [...new Map(answers.map((answer) => [String(answer), answer])).values()].slice(0, slots);
}

export function matchingFeeds(layouts: readonly Layout[]): Feeds {
  const slotCount = longest(layouts.map(({ slots }) => slots));
  const answerCount = longest(layouts.map(({ answers }) => answers));
  const events = sumBy(layouts, ({ queries }) => queries.length);
  const roles = layouts.flatMap((layout, window) =>
    layout.slots.flatMap(({ query, role, rank }, index) => {
      if (rank > 0 || query.unknown?.has(role)) return [];
      const slots = layout.slots.filter((slot) => slot.query === query && slot.role === role).length;
      const options = assignments(reachableAnswers(layout.words, query, role, slots), slots);
      return { firstSlot: window * slotCount + index, options };
    }),
  );

  const optionCount = longest(roles.map(({ options }) => options));
  const rankCount = longest(roles.map(({ options }) => options[0]));
  const [starts, ends] = [0, 1].map(() => ints([roles.length, optionCount, rankCount]));
  const slotWeights = floats([roles.length, 1, rankCount]);
  roles.forEach(({ firstSlot, options }, role) => {
    slotWeights.data.fill(1 / events, role * rankCount, role * rankCount + options[0].length);
    for (let option = 0; option < optionCount; option++) {
      options[option % options.length].forEach(([first, last], rank) => {
        const offset = (role * optionCount + option) * rankCount + rank;
        starts.data[offset] = (firstSlot + rank) * answerCount + first;
        ends.data[offset] = (firstSlot + rank) * answerCount + last;
      });
    }
  });
  return { starts, ends, slotWeights };
}
