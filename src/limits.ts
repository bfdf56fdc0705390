import { InputError } from "./errors.js";

const MB = 1_000_000;

/** Input past one of these is refused. docs/corpora.md lists them. */
export const LIMITS = {
  documentCharacters: 5_000_000,
  /** Room for the largest document with all its annotations, on one line. */
  lineBytes: 200 * MB,
  /** A file that cannot be read piece by piece: a JSON array, say. It must fit in one string. */
  wholeFileCharacters: 500 * MB,
  pageCharacters: 20 * MB,
  /** Of JSON values, and of a web page's elements. */
  nesting: 200,
  /** A gzip file may unpack to this many bytes, plus `unpackedRatio` times its own size. */
  unpackedBytes: 200 * MB,
  unpackedRatio: 100,
};

export const inMegabytes = (bytes: number): string => `${bytes / MB} MB`;

export function checkLength({ length }: { length: number }): void {
  if (length > LIMITS.documentCharacters) {
    const limit = LIMITS.documentCharacters.toLocaleString("en");
    throw new InputError(`the text has over ${limit} characters. Split it into several documents.`);
  }
}

/** Goes level by level: the limit is there because recursion would overflow the stack. */
export function checkNesting<T>(root: T, childrenOf: (node: T) => T[], remedy: string): void {
  for (let depth = 0, level = [root]; level.length > 0; depth++, level = level.flatMap(childrenOf)) {
    if (depth > LIMITS.nesting) throw new InputError(`it is nested over ${LIMITS.nesting} levels deep. ${remedy}.`);
  }
}
