import { basename, extname } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Document } from "../document/document.js";
import { parseDocument } from "../document/parse.js";
import { at, InputError } from "../errors.js";
import { decodeText, parseJson, readBytes } from "../files.js";
import { fromRams } from "./rams.js";
import { fromTabEae } from "./tabeae.js";
import { fromWikiEvents } from "./wikievents.js";

/** A document, and the file and line that it came from. */
export interface Located {
  document: Document;
  place: string;
}

/** Other projects' records, each known by a field that only it has. */
const RECORD_READERS = { event_mentions: fromWikiEvents, evt_triggers: fromRams, context: fromTabEae };

function fromRecord(record: unknown, fallbackId: string): Document {
  const fields = typeof record === "object" && record !== null ? record : {};
  const foreign = "text" in fields && !("sentences" in fields) ? [] : Object.entries(RECORD_READERS);
  const read = foreign.find(([field]) => field in fields)?.[1] ?? parseDocument;
  return read(record, fallbackId);
}

/** The documents in a file's text: one for each line of JSONL, or the whole text as one. */
export function parseDocuments(text: string, source: string): Located[] {
  const extension = extname(source).toLowerCase();
  const id = basename(source, extname(source));
  const isJsonLines = /^\.(jsonl|jsonlines|ndjson|json)$/.test(extension) || /^\s*\{\s*"/.test(text);
  if (!isJsonLines) return [{ document: { id, text, entities: [], events: [] }, place: source }];

  return text.split(/\r\n|\n|\r/).flatMap((line, index) => {
    if (line.trim() === "") return [];
    const place = `${source}:${index + 1}`;
    return { document: at(place, () => fromRecord(parseJson(line), `${id}-${index + 1}`)), place };
  });
}

/** Reads a text file, our JSONL, WikiEvents, RAMS or TabEAE's windows. The path "-" is standard input. */
export async function readLocated(path: string): Promise<Located[]> {
  const source = path === "-" ? "stdin" : path;
  const bytes = path === "-" ? await buffer(process.stdin) : await readBytes(path);
  const text = at(source, () => decodeText(bytes));
  if (text.includes("\0")) {
    throw new InputError(`${source}: not UTF-8 text, as it holds NUL bytes. Save it as plain text in UTF-8.`);
  }
  return parseDocuments(text, source);
}

export async function readDocuments(path: string): Promise<Document[]> {
  return (await readLocated(path)).map(({ document }) => document);
}
