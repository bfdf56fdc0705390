import { InputError } from "../errors.js";
import { readLocated } from "../formats/read.js";
import type { Located, ReadOptions } from "../formats/source.js";
import { note } from "./terminal.js";

const NOTES_SHOWN = 10;

/** The paths to read: standard input, where none is given. */
export function inputPaths(files: readonly string[]): readonly string[] {
  if (files.length === 0 && process.stdin.isTTY) throw new InputError("no input. Name a file, or pipe text in.");
  return files.length > 0 ? files : ["-"];
}

/** Reads all of the input before any work starts, so that a mistake in it shows at once. */
export async function readInputs(paths: readonly string[], { textColumn }: ReadOptions): Promise<Located[]> {
  const notes: string[] = [];
  const batches: Located[][] = [];
  for (const path of paths) batches.push(await readLocated(path, { textColumn, onNote: (text) => notes.push(text) }));
  for (const text of notes.slice(0, NOTES_SHOWN)) note(`Note: ${text}.`);
  if (notes.length > NOTES_SHOWN)
    note(`Note: ${notes.length - NOTES_SHOWN} more such notes; "docevents check" lists all.`);
  return batches.flat();
}
