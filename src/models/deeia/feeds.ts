import { longest, MASKED } from "../../backbones/token-batch.js";
import { floats, ints } from "../../tensor/array.js";
import type { Feeds } from "../../tensor/program.js";
import { DISTANCES, distanceClass } from "./distances.js";
import type { DeeiaLayout } from "./layout.js";
import { poolingOf, selectorFeeds } from "./selectors.js";

/** Section 3.2.1: which pairs of linked tokens are of one event, and which of two. Triggers have no link to triggers. */
function dependencyFeeds(layouts: readonly DeeiaLayout[], linked: number): Feeds {
  const [intra, inter] = [0, 1].map(() => floats([layouts.length, 1, linked, linked]));
  const promptMask = floats([layouts.length, 1, 1, linked], MASKED);
  layouts.forEach(({ links }, window) => {
    links.forEach((from, row) => {
      if (!from.promptWord) return;
      promptMask.data[window * linked + row] = 0;
      const [prompt] = from.prompts;
      links.forEach((to, column) => {
        const { data } = to.prompts.has(prompt) ? intra : inter;
        data[(window * linked + row) * linked + column] = 1;
        data[(window * linked + column) * linked + row] = 1;
      });
    });
  });
  return { intra, inter, promptMask };
}

/** The inputs of `deeia` for a batch of windows. */
export function deeiaFeeds(layouts: readonly DeeiaLayout[]): Feeds {
  const [linked, slots, answers] = (["links", "slots", "answers"] as const).map((part) =>
    longest(layouts.map((layout) => layout[part])),
  );
  const [rolePooling, triggerPooling] = (["roleRows", "triggerRows"] as const).map((rows) =>
    poolingOf(
      layouts.map((layout) => layout.slots.map((slot) => slot[rows])),
      linked,
    ),
  );
  const distances = ints([layouts.length, slots, answers]);
  layouts.forEach((layout, window) => {
    layout.slots.forEach(({ query }, index) => {
      const slot = window * slots + index;
      distances.data[slot * answers] = slot * DISTANCES;
      layout.words.forEach((word, place) => {
        const distance = distanceClass(layout.passage, query.trigger, word);
        distances.data[slot * answers + place + 1] = slot * DISTANCES + distance;
      });
    });
  });
  return { ...selectorFeeds(layouts), ...dependencyFeeds(layouts, linked), rolePooling, triggerPooling, distances };
}
