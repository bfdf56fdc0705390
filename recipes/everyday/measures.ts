import { sumBy } from "../../src/collections.js";
import { type Argument, type Document, mentionsOf, spanKey } from "../../src/document/document.js";
import { entityFinder } from "../../src/document/merge.js";
import { ratesOf, total } from "../../src/metrics/counts.js";
import { coreArgumentCounts } from "../../src/metrics/events.js";
import { score } from "../../src/metrics/score.js";

const NAMED_TYPES = ["PER", "ORG", "GPE", "LOC", "FAC"];

/** The recall of core events' participants that have a proper name, counting those given at a mention with that name. */
function namedRecall(predicted: readonly Document[], gold: readonly Document[]): number {
  const counts = gold.map((document, index) => {
    const find = entityFinder(document.entities);
    const isCapitalised = (word: string): boolean =>
      /^\p{Lu}/u.test(word) && !new RegExp(`\\b${word.toLowerCase().replace(/\W/g, ".")}\\b`).test(document.text);
    // A capital that opens a sentence makes no name, unless the word has one within a sentence too.
    const isProper = (word: string): boolean =>
      isCapitalised(word) &&
      document.text
        .split(word)
        .slice(0, -1)
        .some((before) => /[\p{L},] $/u.test(before));
    const namesOf = (argument: Argument): string[] =>
      NAMED_TYPES.includes(find(argument)?.type ?? "") ? argument.text.split(/\s+/).filter(isProper) : [];
    const events = document.events.map((event) => ({
      ...event,
      arguments: event.arguments.filter((argument) => namesOf(argument).length > 0),
    }));
    return coreArgumentCounts(
      predicted[index],
      { ...document, events },
      (found, wanted) =>
        !!find(wanted)?.mentions.some((mention) => spanKey(mention) === spanKey(found)) &&
        namesOf(wanted).some((name) => found.text.toLowerCase().includes(name.toLowerCase())),
    );
  });
  return ratesOf(total(counts)).recall;
}

/** What an analyst would ask of a model, as percentages but for the count of events in texts that have none. */
export function measure(predicted: readonly Document[], gold: readonly Document[]): Record<string, number | undefined> {
  const scores = score(predicted, gold, [
    "Core types",
    "Coref",
    "Modality",
    "Unreal",
    "Tri-C",
    "Arg-C",
    "Time",
    "Phrase",
  ]);
  const eventless = predicted.filter((_, index) => mentionsOf(gold[index]).length === 0);
  return {
    "core events found": scores["Core types"]?.recall,
    "core flags right": scores["Core types"]?.precision,
    "participants in role": scores.Coref?.recall,
    "named ones by name": namedRecall(predicted, gold),
    "events a text with none": sumBy(eventless, ({ events }) => events.length) / eventless.length,
    "modality right": scores.Modality?.precision,
    "negated and possible found": scores.Unreal?.recall,
    ...Object.fromEntries((["Tri-C", "Arg-C", "Time", "Phrase"] as const).map((name) => [name, scores[name]?.f1])),
  };
}
