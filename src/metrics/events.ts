import { type Argument, coreOf, type Document, type Event, mentionsOf, spanKey } from "../document/document.js";
import { entityFinder } from "../document/merge.js";
import { typeFamily } from "../document/type-names.js";
import { type Clusters, links } from "./coreference.js";
import { bestPairing, type Counts, matched, overlap } from "./counts.js";
import { triggerKey } from "./mentions.js";

const triggersOf = ({ mentions }: Event): Set<string> => new Set(mentions.map(({ trigger }) => spanKey(trigger)));
const shareTrigger = (a: Event, b: Event): boolean => overlap(triggersOf(a), triggersOf(b)) > 0;

export const eventClusters = ({ events }: Document): Clusters => events.map(triggersOf).filter(({ size }) => size > 0);
export const entityClusters = ({ entities }: Document): Clusters =>
  entities.map(({ mentions }) => new Set(mentions.map(spanKey)));

/** Pairs the sets one to one within each label, and credits each pair with the F1 of its two sets. */
function matchSets(itemsOf: (document: Document) => { label: string; spans: Set<string> }[]) {
  return (predicted: Document, gold: Document): Counts => {
    const [found, wanted] = [predicted, gold].map(itemsOf);
    const right = bestPairing(found, wanted, (a, b) => (a.label === b.label ? overlap(a.spans, b.spans) : 0));
    return matched(right, found.length, wanted.length);
  };
}

/** The spans of all mentions of the entity that an argument stands for. */
function coreferents({ entities }: Document): (argument: Argument) => Set<string> {
  const find = entityFinder(entities);
  return (argument) => new Set((find(argument)?.mentions ?? [argument]).map(spanKey));
}

export const docTriCounts = matchSets(({ events }) =>
  events.map((event) => ({ label: event.type, spans: triggersOf(event) })),
);

export const docArgCounts = matchSets((document) => {
  const spansOf = coreferents(document);
  return document.events.flatMap(({ type, arguments: merged }) =>
    merged.map((argument) => ({ label: `${type} ${argument.role}`, spans: spansOf(argument) })),
  );
});

/** Coreference links among the triggers that both documents have, with the same type. */
export function eventLinkCounts(predicted: Document, gold: Document): Counts {
  const among = (document: Document, other: Document): Clusters => {
    const shared = new Set(mentionsOf(other).map(triggerKey));
    return document.events.map(({ mentions }) => new Set(mentions.map(triggerKey).filter((key) => shared.has(key))));
  };
  return links(among(predicted, gold), among(gold, predicted));
}

function matchCore(agree: (a: Event, b: Event) => boolean) {
  return (predicted: Document, gold: Document): Counts => {
    const [found, wanted] = [predicted.events, gold.events].map(coreOf);
    return matched(
      bestPairing(found, wanted, (a, b) => Number(agree(a, b))),
      found.length,
      wanted.length,
    );
  };
}

export const coreCounts = matchCore(shareTrigger);
export const coreTypeCounts = matchCore((a, b) => shareTrigger(a, b) && typeFamily(a.type) === typeFamily(b.type));

/** Core events pair up if they have one type or share a trigger, in the way that gets the most arguments right. */
export function coreArgumentCounts(
  predicted: Document,
  gold: Document,
  hits: (a: Argument, b: Argument) => boolean,
): Counts {
  const [found, wanted] = [predicted.events, gold.events].map(coreOf);
  const right = bestPairing(found, wanted, (a, b) =>
    a.type === b.type || shareTrigger(a, b)
      ? bestPairing(a.arguments, b.arguments, (x, y) => Number(x.role === y.role && hits(x, y)))
      : 0,
  );
  const [foundCount, wantedCount] = [found, wanted].map((events) => events.flatMap((event) => event.arguments).length);
  return matched(right, foundCount, wantedCount);
}

export function corefCounts(predicted: Document, gold: Document): Counts {
  const spansOf = coreferents(gold);
  return coreArgumentCounts(predicted, gold, (found, wanted) =>
    // What is no entity, such as a crime, has no other mentions to go by, so its words count wherever they stand.
    wanted.entity === undefined
      ? found.text.toLowerCase() === wanted.text.toLowerCase()
      : spansOf(wanted).has(spanKey(found)),
  );
}

export function informativeCounts(predicted: Document, gold: Document): Counts {
  const wording = ({ text }: Argument): string => text.replace(/^(the|an?)\s+/i, "").replace(/\s+/g, "");
  const spansOf = coreferents(gold);
  return coreArgumentCounts(predicted, gold, (found, wanted) => {
    const isThatEntity = spansOf(wanted).has(spanKey(found)) || found.end === wanted.end;
    return isThatEntity && wording(found) === wording(wanted);
  });
}
