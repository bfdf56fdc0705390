import type { ZodType } from "zod";
import { InputError, quote } from "./errors.js";
import { checkNesting } from "./limits.js";

function checkValueNesting(value: unknown): void {
  const isNested = (item: unknown): boolean => typeof item === "object" && item !== null;
  checkNesting(value, (item) => (isNested(item) ? Object.values(item as object).filter(isNested) : []), "Flatten it");
}

export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`broken JSON (${(error as Error).message.replace(/\p{Cc}+/gu, " ")}). Mend or remove it.`);
  }
  checkValueNesting(value);
  return value;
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
