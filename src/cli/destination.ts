import { existsSync, readdirSync, type Stats, statSync } from "node:fs";
import { mkdir, rename, rm, writeFile as writePlainly } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { writeFile } from "atomically";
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

/** A file or a folder appears whole or not at all. */
export async function writeWhole(out: string, content: string | ReadonlyMap<string, string>): Promise<void> {
  if (typeof content === "string") return writeFile(out, content);
  const folder = resolve(out);
  const partial = join(dirname(folder), `.${basename(folder)}.${process.pid}.partial`);
  try {
    await mkdir(partial, { recursive: true });
    for (const [name, text] of content) await writePlainly(join(partial, name), text);
    await rename(partial, folder);
  } finally {
    await rm(partial, { recursive: true, force: true });
  }
}
