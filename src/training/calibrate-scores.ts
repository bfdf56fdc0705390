import { coreOf, type Document, mentionsOf, spanKey } from "../document/document.js";
import type { Extractor } from "../extractor/extractor.js";
import { triggerKey } from "../metrics/mentions.js";
import { type Calibration, fitScaling } from "../models/calibration.js";
import { layersOf } from "../models/model.js";

type Outcomes = Record<keyof Calibration, { score: number; right: boolean }[]>;

/** Whether each scored thing in `predicted` is right. An argument is judged only where its trigger is right. */
export function outcomesOf(predicted: Document, gold: Document): Outcomes {
  const goldAt = Map.groupBy(mentionsOf(gold), triggerKey);
  const coreTriggers = new Set(mentionsOf({ events: coreOf(gold.events) }).map(({ trigger }) => spanKey(trigger)));
  const outcome = (score: number | undefined, right: boolean): Outcomes["triggers"] =>
    score === undefined ? [] : [{ score, right }];
  const ifLabelled = <T>(layer: NonNullable<Document["annotated"]>[number], items: T[]): T[] =>
    gold.annotated?.includes(layer) ? items : [];
  const mentions = mentionsOf(predicted);
  return {
    triggers: ifLabelled("events", mentions).flatMap((found) => outcome(found.score, goldAt.has(triggerKey(found)))),
    arguments: ifLabelled("arguments", mentions).flatMap((found) => {
      const wanted = goldAt
        .get(triggerKey(found))
        ?.flatMap((twin) => twin.arguments)
        .map((given) => `${spanKey(given)} ${given.role}`);
      if (!wanted) return [];
      return found.arguments.flatMap((given) =>
        outcome(given.score, wanted.includes(`${spanKey(given)} ${given.role}`)),
      );
    }),
    salience: ifLabelled("core", predicted.events).flatMap((event) =>
      outcome(
        event.salience,
        event.mentions.some(({ trigger }) => coreTriggers.has(spanKey(trigger))),
      ),
    ),
  };
}

/** The scalings under which an uncalibrated extractor's scores are the chances of being right on `dev`. */
export async function calibrateScores(extractor: Extractor, dev: readonly Document[]): Promise<Calibration> {
  const given = layersOf(extractor.config).includes("events") ? undefined : "triggers";
  const outcomes: Outcomes[] = [];
  for (const document of dev) outcomes.push(outcomesOf(await extractor.extract(document, { given }), document));
  return Object.fromEntries(
    (["triggers", "arguments", "salience"] as const)
      .map((kind) => [kind, outcomes.flatMap((ofDocument) => ofDocument[kind])] as const)
      .flatMap(([kind, ofKind]) => (ofKind.length > 0 ? [[kind, fitScaling(ofKind)]] : [])),
  );
}
