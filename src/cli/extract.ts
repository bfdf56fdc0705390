import { statSync } from "node:fs";
import { writeFile } from "atomically";
import { type Document, mentionsOf } from "../document/document.js";
import { eventTypeOf } from "../document/schema.js";
import { at, InputError } from "../errors.js";
import type { ExtractOptions } from "../extractor/extractor.js";
import { type LoadOptions, loadExtractor } from "../extractor/load.js";
import { type Located, readLocated } from "../formats/read.js";
import { pretty } from "./pretty.js";
import { showDownload } from "./terminal.js";

interface Flags extends ExtractOptions, LoadOptions {
  model: string;
  format?: "pretty" | "jsonl";
  out?: string;
}

function checkOut(out: string, paths: readonly string[]): void {
  const target = statSync(out, { throwIfNoEntry: false });
  if (!target) return;
  if (!target.isFile()) throw new InputError(`--out ${out} is not a plain file. Name a file.`);
  const inputs = paths.filter((path) => path !== "-").map((path) => statSync(path));
  if (inputs.some(({ dev, ino }) => dev === target.dev && ino === target.ino)) {
    throw new InputError(`--out ${out} is also an input. Choose another path.`);
  }
}

export async function extractCommand(files: string[], flags: Flags): Promise<void> {
  const { given, core, out } = flags;
  if (files.length === 0 && process.stdin.isTTY) throw new InputError("no input. Name a file, or pipe text in.");
  const paths = files.length > 0 ? files : ["-"];
  const batches: Located[][] = [];
  for (const path of paths) batches.push(await readLocated(path));
  const inputs = batches.flat();
  if (out) checkOut(out, paths);

  const extractor = await loadExtractor(flags.model, { ...flags, onDownload: showDownload });
  if (given) {
    if (inputs.length > 0 && inputs.every(({ document }) => document.events.length === 0)) {
      throw new InputError(`${inputs[0].place}: no triggers are given. Give JSONL with "events", or drop --given.`);
    }
    for (const { document, place } of inputs) {
      for (const { type } of mentionsOf(document)) at(place, () => eventTypeOf(extractor.schema, type));
    }
  }

  const onTerminal = !out && process.stdout.isTTY === true;
  const render = (document: Document): string =>
    (flags.format ?? (onTerminal ? "pretty" : "jsonl")) === "pretty"
      ? pretty(document, { colour: onTerminal && process.stdout.hasColors(), columns: process.stdout.columns || 100 })
      : `${JSON.stringify(document)}\n`;
  const results: string[] = [];
  for (const { document } of inputs) {
    const result = render(await extractor.extract(document, { given, core }));
    if (out) results.push(result);
    else process.stdout.write(result);
  }
  if (out) await writeFile(out, results.join(""));
}
