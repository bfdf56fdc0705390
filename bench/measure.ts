import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

export const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
export const MAIN = here("../dist/cli/main.js");

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export const middle = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function median(runs: number, measure: () => Promise<number>): Promise<number> {
  const values: number[] = [];
  while (values.length < runs) values.push(await measure());
  return middle(values);
}

const REPORT_PEAK = `data:text/javascript,process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS))`;

/** Runs the command in a new process, from its start to its exit. */
export async function command(...args: string[]): Promise<{ seconds: number; megabytes: number }> {
  const started = performance.now();
  // A direct child would inherit this process's peak memory as its own.
  const child = spawn("sh", ["-c", '"$@"; exit', "sh", process.execPath, "--import", REPORT_PEAK, MAIN, ...args], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const [said, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  if (status !== 0) throw new Error(said);
  return { seconds: (performance.now() - started) / 1000, megabytes: Number(/peak (\d+)\s*$/.exec(said)?.[1]) / 1000 };
}

export const commandSeconds = (runs: number, ...args: string[]): Promise<number> =>
  median(runs, async () => (await command(...args)).seconds);

const folder = mkdtempSync(join(tmpdir(), "docevents-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** A JSONL file of the texts, which goes when the benchmark ends. */
export function fileOf(name: string, texts: readonly string[]): string {
  const path = join(folder, `${name}.jsonl`);
  writeFileSync(path, texts.map((text) => `${JSON.stringify({ text })}\n`).join(""));
  return path;
}

/** Prints a Markdown table, with numbers to three figures. */
export function report(title: string, rows: readonly Record<string, string | number>[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const shown = (value: string | number = ""): string =>
    typeof value === "string"
      ? value
      : (value >= 100 ? Math.round(value) : Number(value.toPrecision(3))).toLocaleString("en", {
          maximumFractionDigits: 5,
        });
  const lines = [columns, columns.map(() => "---"), ...rows.map((row) => columns.map((name) => shown(row[name])))];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
