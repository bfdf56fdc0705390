import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { ZodType } from "zod";
import type { Document } from "../document/document.js";
import { parseDocument } from "../document/parse.js";
import { at, InputError } from "../errors.js";
import { decodeText, readBytes, validate } from "../files.js";
import { mapJsonLines } from "./json-lines.js";
import { fromRams } from "./rams.js";
import { fromTabEae } from "./tabeae.js";
import { corefShape, eventLinksShape, fromWikiEvents, type SideLabels } from "./wikievents.js";

/** A document, and the file and line that it came from. */
export interface Located {
  document: Document;
  place: string;
}

const stemOf = (path: string): string => basename(path, extname(path));

/** Other projects' records are each known by fields that only they have. */
function fromRecord(record: unknown, fallbackId: string, side: SideLabels): Document {
  const has = (field: string): boolean => typeof record === "object" && record !== null && field in record;
  if (has("event_mentions")) return fromWikiEvents(record, side);
  if (has("evt_triggers")) return fromRams(record);
  if (has("context") && has("events") && !has("text")) return fromTabEae(record);
  return parseDocument(record, fallbackId);
}

/** The documents in a file's text: one for each line of JSONL, or the whole text as one. */
export function parseDocuments(text: string, source: string, side: SideLabels = {}): Located[] {
  const id = stemOf(source);
  const isJsonLines = /\.(jsonl|jsonlines|ndjson|json)$/i.test(source) || /^\s*\{\s*"/.test(text);
  if (!isJsonLines) return [{ document: { id, text, entities: [], events: [] }, place: source }];
  return mapJsonLines(text, source, (record, line) => ({
    document: fromRecord(record, `${id}-${line}`, side),
    place: `${source}:${line}`,
  }));
}

async function readText(path: string, source = path): Promise<string> {
  const bytes = path === "-" ? await buffer(process.stdin) : await readBytes(path);
  const text = at(source, () => decodeText(bytes));
  if (text.includes("\0")) {
    throw new InputError(`${source}: not UTF-8 text, as it holds NUL bytes. Save it as plain text in UTF-8.`);
  }
  return text;
}

/** WikiEvents' SPLIT.jsonl may have coref/SPLIT.jsonlines and event-links/SPLIT.jsonl beside it. */
async function readSideLabels(path: string): Promise<SideLabels> {
  async function read<T>(folder: string, extension: string, shape: ZodType<T>): Promise<T[]> {
    const sidePath = join(dirname(path), folder, stemOf(path) + extension);
    if (!existsSync(sidePath)) return [];
    return mapJsonLines(await readText(sidePath), sidePath, (record) => validate(shape, record));
  }
  return {
    coref: new Map((await read("coref", ".jsonlines", corefShape)).map((labels) => [labels.doc_key, labels])),
    eventLinks: new Map(
      (await read("event-links", ".jsonl", eventLinksShape)).map((labels) => [labels.doc_id, labels]),
    ),
  };
}

/** Reads a text file, our JSONL, WikiEvents, RAMS or TabEAE's windows. The path "-" is standard input. */
export async function readLocated(path: string): Promise<Located[]> {
  const source = path === "-" ? "stdin" : path;
  const text = await readText(path, source);
  return parseDocuments(text, source, text.includes('"event_mentions"') ? await readSideLabels(path) : {});
}

export async function readDocuments(path: string): Promise<Document[]> {
  return (await readLocated(path)).map(({ document }) => document);
}
