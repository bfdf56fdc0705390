// What kind of file something is, by its name or by how it begins.
import { extname } from "node:path";
import { InputError } from "../errors.js";
import { decodeText } from "../files.js";
import type { Source } from "./source.js";

const KINDS = {
  text: [".txt", ".text", ".md", ".markdown"],
  json: [".json", ".jsonl", ".jsonlines", ".ndjson"],
  table: [".csv", ".tsv", ".tab"],
  page: [".html", ".htm", ".xhtml"],
};
type Kind = keyof typeof KINDS;

/** Formats that we do not read, by how their bytes begin. */
const FOREIGN: [opening: string, remedy: string][] = [
  ["%PDF-", "this is a PDF. Convert it to text first, for example with: pdftotext FILE.pdf"],
  ["PK\x03\x04", "this is a Word, Excel or ZIP file. Save it as plain text (.txt) or CSV, or unpack it."],
  ["\xD0\xCF\x11\xE0", "this is an old Word or Excel file. Save it as plain text (.txt) or CSV."],
  ["{\\rtf", "this is an RTF file. Save it as plain text (.txt)."],
];

export const withoutGz = (path: string): string => path.replace(/\.gz$/i, "");

export function kindByName(path: string): Kind | undefined {
  const extension = extname(withoutGz(path)).toLowerCase();
  return (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].includes(extension));
}

/** A file's extension tells its format; for plain text or none, so does how it begins. */
export function kindOf(opening: string, { name, textColumn }: Source): Kind {
  const named = kindByName(name);
  if (named && named !== "text") return named;
  if (/^\s*(\[\s*)?\{\s*"/.test(opening)) return "json";
  if (/^\s*(<!doctype html|<html[\s>])/i.test(opening)) return "page";
  return textColumn && !named ? "table" : "text";
}

/** Refuses what is not text, by how it begins. */
export function checkIsText(bytes: Buffer): void {
  const foreign = FOREIGN.find(([opening]) => bytes.toString("latin1", 0, opening.length) === opening);
  if (foreign) throw new InputError(foreign[1]);
  // A stray NUL, as some exports leave, does not make a file binary.
  const opening = decodeText(bytes.subarray(0, 8000));
  const controls = opening.match(/[^\P{Cc}\s\x7f-\x9f]/gu)?.length ?? 0;
  if (controls > Math.max(1, opening.length / 20)) {
    throw new InputError("this is a binary file, or UTF-16 without a byte order mark. Save it as plain text in UTF-8.");
  }
}
