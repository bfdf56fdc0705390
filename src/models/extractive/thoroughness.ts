import { sumBy } from "../../collections.js";
import { mentionsOf } from "../../document/document.js";
import { byDataSet, type Example } from "../objective.js";

/** A word tells of thoroughness if it is a trigger this often, and in this share of its uses. */
const LEAST_TRIGGERS = 5;
const LEAST_RATE = 0.2;
/** As if every document had this many more triggers, all labelled: a short one is not judged by chance. */
const BENEFIT_OF_DOUBT = 2;

/**
 * For each document, the share of its triggers that its labeller marked, beside a thorough one: from 0 to 1.
 * It is judged by the words that are often triggers elsewhere, such as "killed".
 */
export function thoroughnessOf(examples: readonly Example[]): number[] {
  // A text that is labelled as having no events was chosen for it.
  const withEvents = examples.filter(({ document }) => document.events.length > 0);
  const shares = new Map(
    byDataSet(withEvents).flatMap((members) => withinDataSet(members).map((share, index) => [members[index], share])),
  );
  return examples.map((example) => shares.get(example) ?? 1);
}

function withinDataSet(examples: readonly Example[]): number[] {
  const uses = examples.map(({ document, passage }) => {
    const marked = new Set(mentionsOf(document).map(({ trigger }) => passage.rangeOf(trigger).end - 1));
    const words = document.annotated?.includes("events") ? passage.words : [];
    return words.map(({ text }, index) => ({ word: text.toLowerCase(), marked: Number(marked.has(index)) }));
  });
  const rates = new Map<string, number>();
  for (const [word, ofWord] of Map.groupBy(uses.flat(), ({ word }) => word)) {
    const triggers = sumBy(ofWord, ({ marked }) => marked);
    if (triggers >= LEAST_TRIGGERS && triggers >= LEAST_RATE * ofWord.length) rates.set(word, triggers / ofWord.length);
  }
  const ratios = uses.map((ofDocument) => {
    const telling = ofDocument.filter(({ word }) => rates.has(word));
    const expected = sumBy(telling, ({ word }) => rates.get(word) ?? 0);
    return (sumBy(telling, ({ marked }) => marked) + BENEFIT_OF_DOUBT) / (expected + BENEFIT_OF_DOUBT);
  });
  const thorough = ratios.toSorted((a, b) => a - b)[Math.floor(0.75 * ratios.length)];
  return ratios.map((ratio) => Math.min(1, ratio / thorough));
}
