import { readFile } from "node:fs/promises";
import type { ZodType } from "zod";
import { at, InputError, quote } from "./errors.js";

const REMEDIES: Record<string, string> = {
  ENOENT: "no such file. Check the path.",
  ENOTDIR: "no such file: part of the path is not a folder. Check the path.",
  EISDIR: "this is a folder. Name a file in it.",
  EACCES: "permission denied. Check who may read the file.",
};

export async function readBytes(path: string): Promise<Buffer> {
  try {
    return await readFile(path);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new InputError(`${path}: ${REMEDIES[code] ?? message}`);
  }
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError("not UTF-8 text. Save it as plain text in the UTF-8 encoding.");
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InputError(`broken JSON (${(error as Error).message.replace(/\p{Cc}+/gu, " ")}). Mend or remove it.`);
  }
}

/** Checks `value` against `shape`, and reports the first field that does not fit. */
export function validate<T>(shape: ZodType<T>, value: unknown): T {
  const result = shape.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const [{ path, message, input }] = result.error.issues;
  const field = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`)).join("");
  throw new InputError(`${field.replace(/^\./, "") || "the value"} is ${quote(input)}. ${message}.`);
}

export async function readJson<T>(path: string, shape: ZodType<T>): Promise<T> {
  const bytes = await readBytes(path);
  return at(path, () => validate(shape, parseJson(decodeText(bytes))));
}
