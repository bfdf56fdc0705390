import { rename } from "node:fs/promises";
import { extname } from "node:path";
import type { Document } from "../document/document.js";
import { InputError } from "../errors.js";
import { jsonLine } from "../formats/source.js";
import type { Format, Written } from "../formats/write.js";
import { checkFile, checkFolder, targetOf, writeWhole } from "./destination.js";
import { clearStatus, note, showNote } from "./terminal.js";

export interface OutputFlags {
  format?: Format | "pretty" | "html";
  out?: string;
}

/** Documents that can be gone through more than once. */
export interface Results {
  documents(): Iterable<Document> | AsyncIterable<Document>;
  /** A file that holds them as JSONL, and may be moved. */
  resultsPath?: string;
}

export interface Output {
  /** Present where each document goes to standard output as it comes. */
  print?(document: Document): Promise<void>;
  write(results: Results): Promise<void>;
}

type Rendered = Omit<Written, "content"> & { content: Written["content"] | AsyncIterable<string> };

const FORMAT_BY_EXTENSION: Record<string, OutputFlags["format"]> = { ".csv": "csv", ".html": "html", ".htm": "html" };
const companionOf = (out: string, extension: string): string =>
  out.slice(0, out.length - extname(out).length) + extension;

function print(text: string): Promise<void> {
  if (process.stdout.isTTY) clearStatus();
  return new Promise((resolve, reject) => process.stdout.write(text, (error) => (error ? reject(error) : resolve())));
}

/** How to show one document, in the formats that need not wait for the others. */
async function renderer(
  format: OutputFlags["format"],
  onTerminal: boolean,
): Promise<((document: Document) => string) | undefined> {
  if (format === "jsonl") return jsonLine;
  if (format !== "pretty") return undefined;
  const { pretty } = await import("./pretty.js");
  const look = {
    colour: onTerminal && process.stdout.hasColors(),
    columns: (onTerminal && process.stdout.columns) || 100,
  };
  return (document) => pretty(document, look);
}

async function* oneByOne(
  results: Results,
  render: (document: Document) => string,
  opening = "",
): AsyncGenerator<string> {
  yield opening;
  for await (const document of results.documents()) yield render(document);
}

async function asTable(results: Results, toFile: boolean): Promise<Rendered> {
  const writer = new (await import("../formats/csv-write.js")).CsvWriter();
  for await (const document of results.documents()) writer.survey(document);
  // Without a byte order mark, Excel reads a CSV file in the system's old encoding.
  const header = (toFile ? "\uFEFF" : "") + writer.header();
  return { content: oneByOne(results, (document) => writer.rows(document), header), losses: writer.losses };
}

/** The formats for reading and labelling by hand, which are made from all documents at once. */
async function allAtOnce(results: Results, format: Format | "html"): Promise<Rendered> {
  const documents = await Array.fromAsync(results.documents());
  if (format === "html") return { content: (await import("../viewer/page.js")).viewerPage(documents), losses: [] };
  return (await import("../formats/write.js")).formatDocuments(documents, format);
}

/** Checks where the results are to go, before any work is done. */
export async function openOutput(flags: OutputFlags, inputs: readonly string[]): Promise<Output> {
  const { out } = flags;
  const onTerminal = !out && process.stdout.isTTY === true;
  const format =
    flags.format ?? FORMAT_BY_EXTENSION[extname(out ?? "").toLowerCase()] ?? (onTerminal ? "pretty" : "jsonl");
  if (format === "brat" && !out) throw new InputError("brat is a folder of files. Name one with --out.");
  if (out && format === "brat") checkFolder(out);
  else if (out) await checkFile(out, inputs);
  if (out && format === "label-studio") await checkFile(companionOf(out, ".config.xml"), inputs);

  const render = await renderer(format, onTerminal);
  async function rendered(results: Results): Promise<Rendered> {
    if (render) return { content: oneByOne(results, render), losses: [] };
    return format === "csv" ? asTable(results, Boolean(out)) : allAtOnce(results, format as Format);
  }
  return {
    ...(render && !out && { print: (document) => print(render(document)) }),
    async write(results) {
      if (out && format === "jsonl" && results.resultsPath) return rename(results.resultsPath, targetOf(out));
      const { content, companion, losses } = await rendered(results);
      if (out) await writeWhole(out, content);
      else for await (const text of typeof content === "string" ? [content] : content) await print(text as string);
      if (companion && out) {
        await writeWhole(companionOf(out, companion.extension), companion.content);
        note(`The labelling config is ${companionOf(out, companion.extension)}`);
      } else if (companion) note("Use --out to get the labelling config too.");
      if (losses.length > 0) showNote(`${format} does not hold ${losses.join(", ")}`);
    },
  };
}
