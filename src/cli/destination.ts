import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../errors.js";
import { BRAT_EXTENSIONS, filesIn, isFolder } from "../formats/read.js";

function identity({ dev, ino }: Stats): string {
  return `${dev}:${ino}`;
}

/** Refuses a path that is one of the inputs under any name, or that is no plain file. */
export async function checkFile(out: string, inputs: readonly string[]): Promise<void> {
  if (!existsSync(out)) return;
  const target = statSync(out);
  if (!target.isFile()) throw new InputError(`--out ${out} is not a plain file. Name a file.`);
  for (const input of inputs) {
    // brat reads a text's annotations, or the other way round, without their being named.
    const family = [".txt", ...BRAT_EXTENSIONS];
    const own = family.find((extension) => input.endsWith(extension));
    const siblings = own ? family.map((extension) => input.slice(0, -own.length) + extension) : [input];
    const files = input === "-" ? ["/dev/stdin"] : isFolder(input) ? await filesIn(input) : siblings;
    if (files.some((path) => existsSync(path) && identity(statSync(path)) === identity(target))) {
      throw new InputError(`--out ${out} is also an input. Choose another path.`);
    }
  }
}

export function checkFolder(out: string): void {
  if (existsSync(out) && !(isFolder(out) && readdirSync(out).length === 0)) {
    throw new InputError(`--out ${out} is not an empty folder. Choose a new or empty one.`);
  }
}

/** What writing to `out` replaces: a link's target, and not the link. */
export const targetOf = (out: string): string => (existsSync(out) ? realpathSync(out) : resolve(out));
/** A file that is replaced stays as private as it was. */
export const modeOf = (path: string): number | undefined => (existsSync(path) ? statSync(path).mode : undefined);

/** A file or a folder appears whole or not at all. */
export async function writeWhole(
  out: string,
  content: string | AsyncIterable<string> | ReadonlyMap<string, string>,
): Promise<void> {
  const target = targetOf(out);
  const partial = join(dirname(target), `.${basename(target)}.${process.pid}.partial`);
  try {
    await mkdir(content instanceof Map ? partial : dirname(partial), { recursive: true });
    if (content instanceof Map) for (const [name, text] of content) await writeFile(join(partial, name), text);
    else await writeFile(partial, content as AsyncIterable<string>, { flush: true, mode: modeOf(target) });
    await rename(partial, target);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
