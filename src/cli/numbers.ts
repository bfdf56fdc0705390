// Parsers for options that take a number.
import { InvalidArgumentError } from "commander";

function number(valid: (value: number) => boolean, wanted: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !valid(Number(text))) throw new InvalidArgumentError(`Give ${wanted}.`);
    return Number(text);
  };
}
export const integer = number(Number.isSafeInteger, "a whole number");
export const count = number((value) => Number.isSafeInteger(value) && value > 0, "a whole number above 0");
export const positive = number((value) => Number.isFinite(value) && value > 0, "a number above 0");
export const share = number((value) => value >= 0 && value <= 1, "a number from 0 to 1");
export const port = number((value) => Number.isInteger(value) && value >= 0 && value < 65536, "a port from 0 to 65535");
