// The inputs and the targets of word-roles.ts.
import { longest, MASKED } from "../../backbones/token-batch.js";
import { sumBy } from "../../collections.js";
import { floats, ints } from "../../tensor/array.js";
import type { Feeds } from "../../tensor/program.js";
import { distanceClass } from "./distances.js";
import type { Layout } from "./marking.js";

/** Most words have no role, so that choice starts ahead. */
const NO_ROLE_LEAD = 4;

function sizesOf(layouts: readonly Layout[]): Record<"events" | "slots" | "answers" | "choices", number> {
  const [events, slots, answers] = (["queries", "slots", "answers"] as const).map((part) =>
    longest(layouts.map((layout) => layout[part])),
  );
  const choices = 1 + longest(layouts.flatMap(({ queries }) => queries.map(({ prompt }) => prompt.roles)));
  return { events, slots, answers, choices };
}

function roleFeeds(layouts: readonly Layout[]): Feeds {
  const batch = layouts.length;
  const { events, slots, answers, choices } = sizesOf(layouts);
  const [eventSlots, roleSlots] = [ints([batch, events]), ints([batch, events, choices])];
  const wordDistances = ints([batch, events, answers]);
  const [isRole, rolePrior] = [0, MASKED].map((value) => floats([batch, events, 1, choices], value));
  layouts.forEach((layout, window) => {
    layout.queries.forEach((query, index) => {
      const event = window * events + index;
      layout.words.forEach((word, place) => {
        wordDistances.data[event * answers + place + 1] = distanceClass(layout.passage, query.trigger, word);
      });
      rolePrior.data[event * choices] = NO_ROLE_LEAD;
      query.prompt.roles.forEach(({ name }, role) => {
        const slot = window * slots + layout.slots.findIndex((slot) => slot.query === query && slot.role === name);
        const choice = event * choices + role + 1;
        eventSlots.data[event] = slot;
        roleSlots.data[choice] = slot;
        isRole.data[choice] = 1;
        if (!query.unknown?.has(name)) rolePrior.data[choice] = 0;
      });
    });
  });
  return { eventSlots, roleSlots, wordDistances, isRole, rolePrior };
}

function lengthFeeds(layouts: readonly Layout[], maxWords: number): Feeds {
  const { answers } = sizesOf(layouts);
  const shape = [layouts.length, answers, maxWords];
  const [spanOffsets, lengthPrior] = [ints(shape), floats(shape, MASKED)];
  layouts.forEach(({ words }, window) => {
    words.forEach((word, place) => {
      const last = window * answers + place + 1;
      // A window may leave out sentences, and no span crosses such a gap.
      for (let back = 0; back < maxWords && words[place - back] === word - back; back++) {
        spanOffsets.data[last * maxWords + back] = last * answers + place + 1 - back;
        lengthPrior.data[last * maxWords + back] = -back;
      }
    });
  });
  return { spanOffsets, lengthPrior };
}

export function wordFeeds(layouts: readonly Layout[], maxWords: number): Feeds {
  return { ...roleFeeds(layouts), ...lengthFeeds(layouts, maxWords) };
}

export function wordTargets(layouts: readonly Layout[], maxWords: number): Feeds {
  const { events, answers, choices } = sizesOf(layouts);
  const roleTargets = floats([layouts.length, events, answers, choices]);
  const lengthTargets = floats([layouts.length, answers, maxWords]);
  const weight = 1 / sumBy(layouts, ({ queries }) => queries.length);
  layouts.forEach(({ queries, words }, window) => {
    queries.forEach(({ prompt, unknown, arguments: gold = [] }, event) => {
      const noRole = (place: number): number => ((window * events + event) * answers + place + 1) * choices;
      for (const place of words.keys()) roleTargets.data[noRole(place)] = weight;
      for (const { role, start, end } of gold) {
        const [first, last] = [words.indexOf(start), words.indexOf(end - 1)];
        const choice = prompt.roles.findIndex(({ name }) => name === role);
        if (Math.min(first, last, choice) < 0 || unknown?.has(role)) continue;
        roleTargets.data[noRole(last)] = 0;
        roleTargets.data[noRole(last) + 1 + choice] = weight;
        if (last - first < maxWords)
          lengthTargets.data[(window * answers + last + 1) * maxWords + last - first] += weight;
      }
    });
  });
  return { roleTargets, lengthTargets };
}
