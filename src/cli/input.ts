import { type Document, mentionsOf } from "../document/document.js";
import { InputError } from "../errors.js";
import { readLocated } from "../formats/read.js";
import type { Located, ReadOptions } from "../formats/source.js";
import { showNote } from "./terminal.js";

const NOTES_SHOWN = 10;

/** The paths to read: standard input, where none is given. */
export function inputPaths(files: readonly string[]): readonly string[] {
  if (files.length === 0 && process.stdin.isTTY) throw new InputError("no input. Name a file, or pipe text in.");
  return files.length > 0 ? files : ["-"];
}

/** Shows the first few of the readers' notes, and at the end how many more there were. */
export function noteTaker(): { onNote(text: string): void; finish(): void } {
  let count = 0;
  return {
    onNote(text) {
      if (count++ < NOTES_SHOWN) showNote(text);
    },
    finish() {
      if (count > NOTES_SHOWN) showNote(`${count - NOTES_SHOWN} more such notes; "docevents check" lists all`);
    },
  };
}

/** Reads all of the input before any work starts, so that a mistake in it shows at once. */
export async function readInputs(paths: readonly string[], { textColumn, textOf }: ReadOptions): Promise<Located[]> {
  const { onNote, finish } = noteTaker();
  const batches: Located[][] = [];
  for (const path of paths) batches.push(await readLocated(path, { textColumn, textOf, onNote }));
  finish();
  return batches.flat();
}

export const hasTriggers = (document: Document): boolean => mentionsOf(document).length > 0;

export function noTriggers(path: string): InputError {
  return new InputError(`${path}: no triggers are given. Give documents with events, or drop --given.`);
}
