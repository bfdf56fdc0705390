import type { Document } from "../document/document.js";
import { parseDocument } from "../document/parse.js";
import { at, InputError, quote } from "../errors.js";
import { parseJson } from "../validation.js";
import { fromDygie, fromEeqa } from "./ace.js";
import { fromLabelStudio, isLabelStudioTask, triggerTest } from "./label-studio-read.js";
import { fromOneIe } from "./oneie.js";
import { wholeText } from "./pieces.js";
import { fromRams } from "./rams.js";
import { attempt, findName, LINE_END, type Located, type Source } from "./source.js";
import { fromTabEae } from "./tabeae.js";
import { fromWikiEvents, type SideLabels } from "./wikievents.js";

interface JsonRecord {
  value: unknown;
  /** Its line, or its place in an array, from 1. */
  number: number;
  place: string;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function lineRecords(lines: readonly string[], linesBefore: number, source: Source): JsonRecord[] {
  return lines.flatMap((line, index) => {
    const number = linesBefore + index + 1;
    const place = `${source.name}:${number}`;
    return line.trim() ? attempt(source, place, () => ({ value: parseJson(line.trim()), number, place })) : [];
  });
}

/** The records of JSON Lines, of one array, or of one object that runs over several lines. */
export function jsonRecords(text: string, source: Source): JsonRecord[] {
  const lines = text.split(LINE_END);
  const filled = lines.filter((line) => line.trim());
  const isOneValue = /^\s*(\[|\{\s*$)/.test(filled[0] ?? "") || (filled.length > 1 && isJson(text));
  if (!isOneValue) return lineRecords(lines, 0, source);
  const whole = at(source.name, () => parseJson(text));
  if (!Array.isArray(whole)) return [{ value: whole, number: 1, place: source.name }];
  return whole.map((value, index) => ({ value, number: index + 1, place: `${source.name}, item ${index + 1}` }));
}

/** Our own shape, with the text under the name that the user gave, or under "text" in any letter case. */
function fromOurs(record: Record<string, unknown>, id: string, { textColumn, textOf }: Source): Document {
  const fields = Object.keys(record);
  const field = findName(fields, textColumn ?? "text");
  if (!field && textOf && "id" in record) return parseDocument({ ...record, text: textOf(String(record.id)) }, id);
  if (!field) {
    throw new InputError(
      `no field ${quote(textColumn ?? "text")} among ${quote(fields)}. Name the text's with --text-column.`,
    );
  }
  const idField = findName(fields, "id") ?? "id";
  const { [field]: text, [idField]: ownId, text: displaced, ...rest } = record;
  const meta = field !== "text" && displaced !== undefined && { meta: { ...(rest.meta as object), text: displaced } };
  return parseDocument({ ...rest, ...meta, id: ownId ?? undefined, text }, id);
}

/** Reads each record in the format that its fields show. */
function fromRecords(records: readonly JsonRecord[], source: Source, side: SideLabels): Located[] {
  let isTrigger: ReturnType<typeof triggerTest> | undefined;

  function fromRecord(record: unknown, id: string): Document {
    if (typeof record === "string") return parseDocument({ text: record }, id);
    if (typeof record !== "object" || record === null || Array.isArray(record)) {
      throw new InputError(`${quote(record)} is no document. Write each as an object, such as {"text": "..."}.`);
    }
    const has = (...fields: string[]): boolean => fields.every((field) => field in record);
    if (has("event_mentions", "sentences")) return fromWikiEvents(record, side);
    if (has("event_mentions")) return fromOneIe(record, id, source.onNote);
    if (has("evt_triggers")) return fromRams(record);
    if (has("doc_key", "sentences")) return fromDygie(record, source.onNote);
    if (has("sentence", "s_start")) return fromEeqa(record, id, source.onNote);
    if (has("context", "events") && !has("text")) return fromTabEae(record);
    if (!isLabelStudioTask(record, source.textColumn)) return fromOurs(record as Record<string, unknown>, id, source);
    isTrigger ??= triggerTest(records.map(({ value }) => value));
    return fromLabelStudio(record, id, isTrigger, source);
  }

  return records.flatMap(({ value, number, place }) =>
    attempt(source, place, () => ({ document: fromRecord(value, `${source.id}-${number}`), place })),
  );
}

export function fromJson(text: string, source: Source, side: SideLabels = {}): Located[] {
  return fromRecords(jsonRecords(text, source), source, side);
}

/**
 * Whether a file's opening shows one record a line, even if the first is broken. Label Studio's tasks do not count:
 * which of their labels are triggers shows only in the whole file.
 */
function isJsonLines(opening: string, { textColumn }: Source): boolean {
  const lines = opening.trimStart().split(LINE_END, 3);
  if (/^(\[|\{\s*$)/.test(lines[0])) return false;
  const record = lines.find((line) => /^[{"]/.test(line) && isJson(line));
  return record !== undefined && !isLabelStudioTask(Object(JSON.parse(record)), textColumn);
}

/** JSON Lines are read as they come; any other JSON is read whole. */
export async function* fromJsonPieces(
  opening: string,
  pieces: AsyncIterable<string>,
  source: Source,
  side: SideLabels,
): AsyncGenerator<Located[]> {
  if (!isJsonLines(opening, source)) return yield fromJson(await wholeText(pieces), source, side);
  let linesBefore = 0;
  for await (const piece of pieces) {
    const lines = piece.split(LINE_END);
    yield fromRecords(lineRecords(lines, linesBefore, source), source, side);
    linesBefore += lines.length - 1;
  }
}
