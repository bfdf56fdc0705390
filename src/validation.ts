import type { ZodType } from "zod";
import { InputError, quote } from "./errors.js";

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

/** Reads one of a model's own JSON files, which are always UTF-8. */
export function decodeJson<T>(bytes: Uint8Array, shape: ZodType<T>): T {
  return validate(shape, parseJson(new TextDecoder().decode(bytes)));
}
