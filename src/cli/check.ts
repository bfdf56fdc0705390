import { findLeaks, RARE, type Summary, summarise, unevenSpans } from "../document/check.js";
import { checkEvents, schemaShape } from "../document/schema.js";
import type { InputError } from "../errors.js";
import { readJson } from "../files.js";
import { readLocated } from "../formats/read.js";
import { attempt, documentsOf, type Located } from "../formats/source.js";
import { inputPaths } from "./input.js";
import { printable } from "./terminal.js";

interface Report {
  files: (Summary & { path: string; rareTypes: string[] })[];
  /** Records that cannot be read, and so stop training. */
  errors: string[];
  leaks: string[];
  warnings: string[];
}

function leaksAmong(splits: readonly Located[][]): string[] {
  return splits.flatMap((split, index) =>
    splits
      .slice(0, index)
      .flatMap((before) =>
        findLeaks(documentsOf(before), documentsOf(split)).map(
          ({ earlier, later, share }) =>
            `${split[later].place}: ${Math.round(100 * share)}% of its text is also at ${before[earlier].place}`,
        ),
      ),
  );
}

function inWords({ files, errors, leaks, warnings }: Report): string {
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`${title} (${lines.length})`, ...lines.map((line) => `  ${printable(line)}`)] : [];
  const counted = (counts: Record<string, number>): string[] =>
    Object.entries(counts).map(([name, count]) => `${name} ${count}`);
  const summaries = files.map(({ path, documents, words, layers, eventTypes, roles, entityTypes, rareTypes }) => {
    const types = Object.entries(eventTypes).map(([type, count]) => {
      const ofType = counted(roles).flatMap((role) =>
        role.startsWith(`${type}: `) ? role.slice(type.length + 2) : [],
      );
      return `${type} ${count}${rareTypes.includes(type) ? " (rare)" : ""}${ofType.length > 0 ? `: ${ofType.join(", ")}` : ""}`;
    });
    return [
      `${printable(path)}: ${documents} documents, ${words} words`,
      `Labelled layers: ${counted(layers).join(", ") || "none"}`,
      ...section("Event types", types),
      ...section("Entity types", counted(entityTypes)),
    ];
  });
  const findings = [section("Warnings", warnings), section("Leaks between files", leaks), section("Errors", errors)];
  const verdict = [`${errors.length} errors, ${leaks.length} leaks, ${warnings.length} warnings.`];
  return [...summaries, ...findings, verdict]
    .flatMap((lines) => (lines.length > 0 ? lines.join("\n") : []))
    .join("\n\n");
}

/** Each path is one split. This reads on past a bad record, to list them all. */
export async function checkCommand(
  files: string[],
  flags: { schema?: string; textColumn?: string; json?: boolean },
): Promise<void> {
  const schema = flags.schema ? await readJson(flags.schema, schemaShape) : undefined;
  const report: Report = { files: [], errors: [], leaks: [], warnings: [] };
  const options = {
    textColumn: flags.textColumn,
    onError: ({ message }: InputError) => report.errors.push(message),
    onNote: (note: string) => report.warnings.push(note),
  };
  const splits: Located[][] = [];
  for (const path of inputPaths(files)) {
    const split = await readLocated(path, options);
    for (const { document, place } of split) {
      if (schema) attempt(options, place, () => checkEvents(document, schema));
      for (const fault of unevenSpans(document)) report.warnings.push(`${place}: ${fault}`);
    }
    for (const [first, ...twins] of Map.groupBy(split, ({ document }) => document.id).values()) {
      for (const { place } of twins) report.warnings.push(`${place}: has the same id as ${first.place}`);
    }
    const summary = summarise(documentsOf(split));
    const rareTypes = Object.keys(summary.eventTypes).filter((type) => summary.eventTypes[type] < RARE);
    report.files.push({ path, ...summary, rareTypes });
    splits.push(split);
  }
  report.leaks = leaksAmong(splits);
  console.log(flags.json ? JSON.stringify(report, null, 2) : inWords(report));
  if (report.errors.length > 0) process.exitCode = 1;
}
