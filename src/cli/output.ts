import { extname } from "node:path";
import type { Document } from "../document/document.js";
import { InputError } from "../errors.js";
import { jsonLine } from "../formats/source.js";
import type { Format, Written } from "../formats/write.js";
import { checkFile, checkFolder, writeWhole } from "./destination.js";
import { note } from "./terminal.js";

export interface OutputFlags {
  format?: Format | "pretty" | "html";
  out?: string;
}

export interface Output {
  add(document: Document): void;
  finish(): Promise<void>;
}

const FORMAT_BY_EXTENSION: Record<string, OutputFlags["format"]> = { ".csv": "csv", ".html": "html", ".htm": "html" };
const companionOf = (out: string, extension: string): string =>
  out.slice(0, out.length - extname(out).length) + extension;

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
  if (render && !out) return { add: (document) => process.stdout.write(render(document)), finish: async () => {} };

  const documents: Document[] = [];
  async function written(): Promise<Written> {
    if (render) return { content: documents.map(render).join(""), losses: [] };
    if (format === "html") return { content: (await import("../viewer/page.js")).viewerPage(documents), losses: [] };
    return (await import("../formats/write.js")).formatDocuments(documents, format as Format);
  }
  return {
    add: (document) => documents.push(document),
    async finish() {
      const { content, companion, losses } = await written();
      // Without a byte order mark, Excel reads a CSV file in the system's old encoding.
      if (out) await writeWhole(out, format === "csv" ? `\uFEFF${content}` : content);
      else process.stdout.write(content as string);
      if (companion && out) await writeWhole(companionOf(out, companion.extension), companion.content);
      if (companion)
        note(
          out
            ? `The labelling config is ${companionOf(out, companion.extension)}`
            : "Use --out to get the labelling config too.",
        );
      if (losses.length > 0) note(`Note: ${format} does not hold ${losses.join(", ")}.`);
    },
  };
}
