import type { Document } from "../document/document.js";
import { at, InputError } from "../errors.js";
import { checkLength } from "../limits.js";

/** A document, and the file and line that it came from. */
export interface Located {
  document: Document;
  place: string;
}

export function documentsOf(located: readonly Located[]): Document[] {
  return located.map(({ document }) => document);
}

export interface ReadOptions {
  /** The CSV column or JSON field that holds the text. */
  textColumn?: string;
  /** Gives the text of a JSON record that has only an id and offsets. */
  textOf?(id: string): string;
  /** Told of anything in the input that is left out. */
  onNote?(note: string): void;
  /** With this, a bad record is handed over and the rest are still read. */
  onError?(error: InputError): void;
  /** Told of each stretch of a file that is read. */
  onBytes?(count: number): void;
}

/** A file that is being read. */
export interface Source extends ReadOptions {
  /** What messages call it. */
  name: string;
  /** What its documents' ids begin with, where they have none of their own. */
  id: string;
}

/** Reads one record. Its error gets the place, and stops the reading unless the reader collects errors. */
export function attempt<T>({ onError }: ReadOptions, place: string, read: () => T): T[] {
  try {
    return [at(place, read)];
  } catch (error) {
    if (!(onError && error instanceof InputError)) throw error;
    onError(error);
    return [];
  }
}

/** Tells how many annotations of each kind a reader had no place for. */
export function noteLeftOut({ onNote }: ReadOptions, place: string, kinds: readonly string[]): void {
  for (const [kind, { length }] of Map.groupBy(kinds, (kind) => kind))
    onNote?.(`${place}: left out ${length} ${kind}(s)`);
}

export function plainDocument(id: string, text: string, meta: Record<string, unknown> = {}): Document {
  checkLength(text);
  return { id, text, ...(Object.keys(meta).length > 0 && { meta }), entities: [], events: [] };
}

export const jsonLine = (record: object): string => `${JSON.stringify(record)}\n`;

export const LINE_END = /\r\n|\n|\r/;

/** Finds a column or field by its name, whatever its letter case and the spaces around it. */
export function findName(names: readonly string[], wanted: string): string | undefined {
  const plain = (name: string): string => name.trim().toLowerCase();
  return names.find((name) => name === wanted) ?? names.find((name) => plain(name) === plain(wanted));
}
