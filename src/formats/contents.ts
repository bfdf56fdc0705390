import { constants } from "node:buffer";
import { extname } from "node:path";
import { gunzipSync } from "node:zlib";
import { InputError } from "../errors.js";
import { decodeText } from "../files.js";
import { fromJson } from "./json.js";
import { attempt, type Located, plainDocument, type Source } from "./source.js";
import type { SideLabels } from "./wikievents.js";

const KINDS = {
  text: [".txt", ".text", ".md", ".markdown"],
  json: [".json", ".jsonl", ".jsonlines", ".ndjson"],
  table: [".csv", ".tsv", ".tab"],
  page: [".html", ".htm", ".xhtml"],
};

/** Formats that we do not read, by how their bytes begin. */
const FOREIGN: [opening: string, remedy: string][] = [
  ["%PDF-", "this is a PDF. Convert it to text first, for example with: pdftotext FILE.pdf"],
  ["PK\x03\x04", "this is a Word, Excel or ZIP file. Save it as plain text (.txt) or CSV, or unpack it."],
  ["\xD0\xCF\x11\xE0", "this is an old Word or Excel file. Save it as plain text (.txt) or CSV."],
  ["{\\rtf", "this is an RTF file. Save it as plain text (.txt)."],
];

export const withoutGz = (path: string): string => path.replace(/\.gz$/i, "");

export function kindByName(path: string): keyof typeof KINDS | undefined {
  const extension = extname(withoutGz(path)).toLowerCase();
  return (Object.keys(KINDS) as (keyof typeof KINDS)[]).find((kind) => KINDS[kind].includes(extension));
}

function kindByContent(text: string, { textColumn }: Source): keyof typeof KINDS {
  if (/^\s*(\[\s*)?\{\s*"/.test(text)) return "json";
  if (/^\s*(<!doctype html|<html[\s>])/i.test(text)) return "page";
  return textColumn ? "table" : "text";
}

export function unpacked(bytes: Buffer): Buffer {
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  try {
    return gunzipSync(bytes, { maxOutputLength: constants.MAX_STRING_LENGTH });
  } catch (error) {
    throw new InputError(
      `cannot unpack it (${(error as Error).message}). Get a fresh copy, or split it if it is over 500 MB.`,
    );
  }
}

/** Decodes text, and refuses anything else. */
export function checkedText(bytes: Buffer): string {
  const foreign = FOREIGN.find(([opening]) => bytes.toString("latin1", 0, opening.length) === opening);
  if (foreign) throw new InputError(foreign[1]);
  if (bytes.length > constants.MAX_STRING_LENGTH)
    throw new InputError("it is over 500 MB. Split it into smaller files.");
  const text = decodeText(bytes);
  // A stray NUL, as some exports leave, does not make a file binary.
  const opening = text.slice(0, 8000);
  const controls = opening.match(/[^\P{Cc}\s\x7f-\x9f]/gu)?.length ?? 0;
  if (controls > Math.max(1, opening.length / 20)) {
    throw new InputError("this is a binary file, or UTF-16 without a byte order mark. Save it as plain text in UTF-8.");
  }
  return text;
}

/** The documents in a file's text. Its extension tells the format; for plain text or none, so does how it begins. */
export async function parseDocuments(text: string, source: Source, side: SideLabels = {}): Promise<Located[]> {
  const named = kindByName(source.name);
  const kind =
    named && named !== "text" ? named : kindByContent(text, named ? { ...source, textColumn: undefined } : source);
  const { id, name: place } = source;
  if (kind === "json") return fromJson(text, source, side);
  // These two load their libraries only when needed, which keeps start-up short.
  if (kind === "table") return (await import("./table.js")).fromTable(text, source);
  if (kind === "text") return [{ document: plainDocument(id, text), place }];
  const { fromWebPage } = await import("./web-page.js");
  return attempt(source, place, () => ({ document: fromWebPage(text, id), place }));
}
