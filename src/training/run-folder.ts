import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import { z } from "zod";
import { InputError, quote } from "../errors.js";
import { readJson } from "../files.js";
import { CHECKPOINT_FILE } from "./checkpoint.js";

const RUN_FILE = "run.json";

/** Checks that `folder` is new, empty, or holds this same run, so that training never writes over anything else. */
export async function checkFolder(folder: string, run: Record<string, unknown>): Promise<void> {
  const path = join(folder, RUN_FILE);
  if (existsSync(path)) {
    const earlier = await readJson(path, z.record(z.string(), z.unknown()));
    const changed = Object.keys({ ...earlier, ...run }).find(
      (key) => JSON.stringify(earlier[key]) !== JSON.stringify(run[key]),
    );
    if (!changed) return;
    throw new InputError(
      `${folder} holds a run whose ${changed} is ${quote(earlier[changed])}, not ${quote(run[changed])}. ` +
        "Repeat that run's command to resume it, or choose a new folder.",
    );
  }
  const entries = await readdir(folder).catch(({ code }) => (code === "ENOENT" ? [] : undefined));
  if (entries?.length !== 0) throw new InputError(`${folder} is not an empty folder. Choose a new or empty one.`);
}

export async function claimFolder(folder: string, run: Record<string, unknown>): Promise<void> {
  await mkdir(folder, { recursive: true });
  // A kill in the middle of a checkpoint leaves its temporary file behind.
  for (const entry of await readdir(folder)) {
    if (entry.startsWith(`${CHECKPOINT_FILE}.tmp-`)) await rm(join(folder, entry));
  }
  await writeFile(join(folder, RUN_FILE), `${JSON.stringify(run, null, 2)}\n`);
}
