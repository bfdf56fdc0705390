import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { ZodType } from "zod";
import { at, InputError, placed } from "./errors.js";
import { parseJson, validate } from "./validation.js";

const REMEDIES: Record<string, string> = {
  ENOENT: "no such file. Check the path.",
  ENOTDIR: "no such file: part of the path is not a folder. Check the path.",
  EISDIR: "this is a folder. Name a file in it.",
  EACCES: "permission denied. Check who may read the file.",
};

/** Why a file could not be read, without its path. */
export function fileError(error: unknown): InputError {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return new InputError(REMEDIES[code] ?? message);
}

export async function readBytes(path: string): Promise<Buffer> {
  try {
    return await readFile(path);
  } catch (error) {
    throw placed(path, fileError(error));
  }
}

/** UTF-8, UTF-16 with its byte order mark, or Windows-1252. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, isUtf8(bytes) ? "utf-8" : "windows-1252");
}

export async function readJson<T>(path: string, shape: ZodType<T>): Promise<T> {
  const text = decodeText(await readBytes(path));
  return at(path, () => validate(shape, parseJson(text)));
}
