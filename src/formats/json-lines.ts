import { at } from "../errors.js";
import { parseJson } from "../files.js";

/** Converts each line that is not blank. An error gets the file and the line. */
export function mapJsonLines<T>(text: string, source: string, convert: (record: unknown, line: number) => T): T[] {
  return text
    .split(/\r\n|\n|\r/)
    .flatMap((line, index) =>
      line.trim() === "" ? [] : [at(`${source}:${index + 1}`, () => convert(parseJson(line), index + 1))],
    );
}
