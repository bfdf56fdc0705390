import type { Range } from "../../document/words.js";
import type { Floats } from "../../tensor/array.js";
import type { DeeiaConfig } from "./config.js";
import type { Layout } from "./layout.js";
import type { Query } from "./windows.js";

export interface FoundArgument extends Range {
  role: string;
  score: number;
}

/** Eq. 9: the likeliest run of whole words, scored by the geometric mean of its start and end probabilities. */
function bestSpan(
  words: readonly number[],
  starts: Float32Array,
  ends: Float32Array,
  maxWords: number,
): Range & { score: number } {
  let best = { start: 0, end: 0, score: -Infinity };
  for (let first = 0; first < words.length; first++) {
    // A window may leave out sentences, and no span crosses such a gap.
    for (let last = first; last < first + maxWords && words[last] === words[first] + last - first; last++) {
      const score = starts[first + 1] + ends[last + 1];
      if (score > best.score) best = { start: words[first], end: words[last] + 1, score };
    }
  }
  return { ...best, score: Math.exp(best.score / 2) };
}

/** The arguments of each event of one window, in the order of the text. */
export function decodeArguments<Q extends Query>(
  layout: Layout<Q>,
  { start, end }: { start: Floats; end: Floats },
  { maxSpanWords, threshold }: DeeiaConfig,
): Map<Q, FoundArgument[]> {
  const width = layout.answers.length;
  const candidates = new Map(layout.queries.map((query): [Q, FoundArgument[]] => [query, []]));
  layout.slots.forEach(({ query, role }, slot) => {
    const [starts, ends] = [start, end].map(({ data }) => data.subarray(slot * width, (slot + 1) * width));
    const span = bestSpan(layout.words, starts, ends, maxSpanWords);
    const found = candidates.get(query) ?? [];
    const twin = found.find((other) => other.role === role && other.start === span.start && other.end === span.end);
    // A role's slots are interchangeable, so their votes for one span add up.
    if (twin) twin.score = Math.min(1, twin.score + span.score);
    else found.push({ role, ...span });
  });

  for (const [query, found] of candidates) {
    const kept: FoundArgument[] = [];
    for (const argument of found.sort((a, b) => b.score - a.score)) {
      const taken = kept.some((other) => other.start < argument.end && argument.start < other.end);
      if (argument.score >= threshold && !taken) kept.push(argument);
    }
    candidates.set(
      query,
      kept.sort((a, b) => a.start - b.start),
    );
  }
  return candidates;
}
