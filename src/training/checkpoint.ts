import { existsSync } from "node:fs";
import { open, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { at, placed } from "../errors.js";
import type { Weights } from "../tensor/array.js";
import { decodeHeader, headerLength, type Safetensors, safetensorsPieces } from "../tensor/safetensors.js";
import { parseJson, validate } from "../validation.js";

export const CHECKPOINT_FILE = "checkpoint.safetensors";
const FORMAT_VERSION = 1;

const count = z.number().int().nonnegative();
const positionShape = z.object({
  step: count,
  epoch: count,
  /** Batches done in this epoch. */
  batch: count,
  seconds: z.number(),
  /** The share of the schedule that is behind. */
  done: z.number(),
  /** The dev scores so far. */
  history: z.array(z.object({ step: count, score: z.number(), details: z.record(z.string(), z.number()) })),
});
export type Position = z.infer<typeof positionShape>;

const GROUPS = ["trained", "best", "optimizer"] as const;

/** All that a run needs to go on. It is one file, replaced atomically, so a kill leaves the old one or the new. */
export interface Checkpoint extends Record<(typeof GROUPS)[number], Weights> {
  position: Position;
}

export async function writeCheckpoint(folder: string, checkpoint: Checkpoint): Promise<void> {
  const arrays: Weights = new Map();
  for (const group of GROUPS) for (const [name, array] of checkpoint[group]) arrays.set(`${group}/${name}`, array);
  const metadata = { formatVersion: String(FORMAT_VERSION), position: JSON.stringify(checkpoint.position) };
  const path = join(folder, CHECKPOINT_FILE);
  const partial = `${path}.tmp-${process.pid}`;
  await writeFile(partial, safetensorsPieces({ arrays, metadata }), { flush: true });
  await rename(partial, path);
}

const metadataShape = z.object({
  formatVersion: z.literal(String(FORMAT_VERSION), "A later version of docevents wrote this: upgrade to resume it"),
  position: z.string().transform(parseJson).pipe(positionShape),
});

/** An array at a time: fine-tuning a large backbone in full makes a file that no one buffer can hold. */
async function readInPieces(path: string): Promise<Safetensors> {
  const file = await open(path);
  const read = async (start: number, end: number): Promise<Uint8Array> =>
    (await file.read(new Uint8Array(end - start), { position: start })).buffer;
  try {
    const { size } = await file.stat();
    const { entries, metadata } = decodeHeader(await read(0, headerLength(await read(0, 8), size)), size);
    const arrays: Weights = new Map();
    for (const { name, start, end, decode } of entries) arrays.set(name, decode(await read(start, end)));
    return { arrays, metadata };
  } catch (error) {
    throw placed(path, error);
  } finally {
    await file.close();
  }
}

export async function readCheckpoint(folder: string): Promise<Checkpoint | undefined> {
  const path = join(folder, CHECKPOINT_FILE);
  if (!existsSync(path)) return undefined;
  const { arrays, metadata } = await readInPieces(path);
  return at(path, () => {
    const [trained, best, optimizer] = GROUPS.map((group): Weights => {
      const members = [...arrays].filter(([name]) => name.startsWith(`${group}/`));
      return new Map(members.map(([name, array]) => [name.slice(group.length + 1), array]));
    });
    return { trained, best, optimizer, position: validate(metadataShape, metadata).position };
  });
}
