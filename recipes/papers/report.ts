// Prints the tables of docs/papers.md from the result files of the WikiEvents recipes.
//   tsx recipes/papers/report.ts results/papers
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { MetricName } from "../../src/index.js";
import { matched, ratesOf, total } from "../../src/metrics/counts.js";
import { ERROR_CLASSES, type ErrorClass } from "../../src/metrics/errors.js";
import { bootstrap } from "../../src/metrics/score.js";
import type { SystemName } from "../../src/training/systems.js";
import { FIRST_PAPER, type Row, SECOND_PAPER } from "./figures.js";
import type { Result } from "./result.js";

const resultOf = (system: SystemName): Result =>
  JSON.parse(readFileSync(join(process.argv[2], `wikievents-${system}.json`), "utf8"));

type Column = [title: string, cell: (row: Row, result: Result) => string | number | undefined];

const shown = (value?: number): string | undefined => value?.toFixed(1);
const signed = (value: number): string => (value >= 0 ? "+" : "") + value.toFixed(1);

/** The difference in F1 from the system compared with, and its 95% range when both get the same redrawn documents. */
function difference(metric: MetricName, rows: readonly Row[]): Column[] {
  const f1 = ({ counts }: Result, documents: readonly number[]): number =>
    ratesOf(total(documents.map((index) => matched(...(counts[metric]?.[index] ?? [0, 0, 0]))))).f1;
  const ours: Column[1] = ({ against }, result) => {
    if (!against) return undefined;
    const other = resultOf(against);
    const gap = (documents: readonly number[]): number => f1(result, documents) - f1(other, documents);
    const documents = [...(result.counts[metric] ?? []).keys()];
    const [low, high] = bootstrap(documents, gap);
    const cell = `${signed(gap(documents))} (${signed(low)} to ${signed(high)})`;
    return low > 0 || high < 0 ? `**${cell}**` : cell;
  };
  const theirs: Column[1] = ({ against, paper }) => {
    const [own, other] = [paper[metric], rows.find(({ system }) => system === against)?.paper[metric]];
    return own && other && signed(own - other);
  };
  return [
    [`${metric} against \`${rows[0].system}\``, ours],
    ["paper", theirs],
  ];
}

const beside = (metric: MetricName, withRange = false): Column[] => [
  [
    metric,
    (_, { scores: { [metric]: score } }) =>
      score && `${shown(score.f1)}${withRange ? ` (${score.interval.map(shown).join(" to ")})` : ""}`,
  ],
  ["paper", ({ paper }) => shown(paper[metric])],
];

const COSTS: Column[] = [
  ["training, min", (_, { trainingMinutes }) => trainingMinutes.toFixed(0)],
  ["inference, s", (_, { seconds }) => shown(seconds)],
];

const byEvents = (events: string): Column => [
  `Arg-C, ${events}`,
  (_, { byEventCount }) => shown(byEventCount?.find((group) => group.events === events)?.f1),
];
const ERRORS = Object.keys(ERROR_CLASSES).map(
  (name): Column => [name, (_, { errors }) => errors?.[name as ErrorClass]],
);

function table(rows: readonly Row[], columns: readonly Column[]): void {
  const lines = [
    ["system", ...columns.map(([title]) => title)],
    ["---", ...columns.map(() => "---")],
    ...rows.map((row) => [`\`${row.system}\``, ...columns.map(([, cell]) => cell(row, resultOf(row.system)) ?? "")]),
  ];
  console.log(`${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

table(FIRST_PAPER, [...beside("Arg-I"), ...beside("Arg-C", true), ...difference("Arg-C", FIRST_PAPER), ...COSTS]);
table(FIRST_PAPER, [byEvents("1"), byEvents("2 or more"), ...ERRORS]);
table(SECOND_PAPER, [
  ...beside("Coref", true),
  ...beside("Infor", true),
  ...difference("Coref", SECOND_PAPER),
  ...COSTS,
]);
table(
  SECOND_PAPER.filter(({ system }) => system.startsWith("extractive")),
  (["Entity-C", "Tri-C", "DocTri", "DocArg"] as const).flatMap((metric) => beside(metric)),
);
