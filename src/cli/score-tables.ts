import type { Layer } from "../document/document.js";
import type { Evaluation } from "../extractor/evaluate.js";
import { ERROR_CLASSES, type ErrorClass } from "../metrics/errors.js";
import { METRICS, type MetricName, type Scores } from "../metrics/score.js";
import { printable } from "./terminal.js";

const TITLES = { rawText: "From raw text", goldTriggers: "With gold triggers", predictions: "Predictions" };
export type Report = Partial<Record<keyof typeof TITLES, Evaluation>>;

function line(name: string, rates: string[], interval: string, counts: string[], note: string): string {
  const cells = (values: string[]): string => values.map((value) => value.padStart(7)).join("");
  return `  ${name.padEnd(15)}${cells(rates)}${interval.padStart(12)}${cells(counts)}  ${note}`;
}

function errorRows(errors: Record<ErrorClass, number>): string[] {
  const rows = Object.entries(ERROR_CLASSES).map(
    ([name, meaning]) => `  ${name.padEnd(16)}${String(errors[name as ErrorClass]).padStart(6)}  ${meaning}`,
  );
  return ["", "  Mistakes among the arguments of right triggers", ...rows];
}

/** `evaluate`'s output for a person. Scores that rest on a model-labelled layer are marked. */
export function scoreTables(report: Report, modelLabelled: readonly Layer[]): string {
  const rows = (scores: Scores, note?: string): string[] =>
    Object.entries(scores).map(([name, { precision, recall, f1, interval, right, predicted, gold }]) => {
      const { layers, counts } = METRICS[name as MetricName];
      return line(
        layers.some((layer) => modelLabelled.includes(layer)) ? `${name}*` : name,
        [precision, recall, f1].map((rate) => rate.toFixed(2)),
        interval.map((end) => end.toFixed(1)).join("-"),
        [right, predicted, gold].map((count) => String(Math.round(count))),
        note ?? counts,
      );
    });
  const tables = Object.entries(report).map(
    ([setting, { scores, baselines, byType = {}, byEventCount = [], errors, tokens }]) =>
      [
        TITLES[setting as keyof Report] +
          (tokens ? ` (${tokens.toLocaleString("en")} tokens through the backbone)` : ""),
        line("", ["P", "R", "F1"], "95% range", ["right", "found", "gold"], "counts"),
        ...rows(scores),
        ...Object.entries(baselines).flatMap(([name, ofBaseline]) => rows(ofBaseline, `baseline: ${name}`)),
        ...Object.entries(byType).flatMap(([type, ofType]) => rows(ofType, `only ${printable(type)}`)),
        ...byEventCount.flatMap((group) =>
          rows({ "Arg-C": group }, `events in the sentence: ${group.events} (${group.triggers} triggers)`),
        ),
        ...(errors ? errorRows(errors) : []),
      ].join("\n"),
  );
  if (modelLabelled.length > 0)
    tables.push(`* Against model-labelled gold (${modelLabelled.join(", ")}), not people's.`);
  return tables.join("\n\n");
}
