import { pipeline, Readable } from "node:stream";
import { type Options, parse as parseStream } from "csv-parse";
import { parse } from "csv-parse/sync";
import { maxBy, sumBy } from "../collections.js";
import { InputError, quote } from "../errors.js";
import { inMegabytes, LIMITS } from "../limits.js";
import { lookAhead } from "./pieces.js";
import { attempt, findName, type Located, plainDocument, type Source } from "./source.js";

const DELIMITERS = [",", ";", "\t", "|"];
const TEXT_NAMES = [
  "text",
  "full_text",
  "full text",
  "article_text",
  "body",
  "content",
  "article",
  "story",
  "sentence",
];
/** How far down a header is sought, and how many rows judge a delimiter. */
const SAMPLE_ROWS = 50;
const SAMPLE_CHARACTERS = 1_000_000;

interface Row {
  cells: string[];
  line: number;
}

/** Has the parser give the rows that are not empty, each with the line that it starts on. */
function asRows(delimiter: string, onFault?: (line: number) => void): Options {
  let line = 1;
  const toRow = (cells: string[]): Row | null => {
    const row = { cells, line };
    line += 1 + sumBy(cells, (cell) => cell.match(/\r\n|\n|\r/g)?.length ?? 0);
    return cells.some((cell) => cell.trim()) ? row : null;
  };
  return {
    ...{ delimiter, record_delimiter: ["\r\n", "\n", "\r"], relax_column_count: true, relax_quotes: true, ltrim: true },
    max_record_size: LIMITS.lineBytes,
    skip_records_with_error: true,
    on_skip: () => void onFault?.(line),
    on_record: toRow as unknown as Options["on_record"],
  };
}

function sampleRows(opening: string, delimiter: string): Row[] {
  return parse(opening, { ...asRows(delimiter), to: SAMPLE_ROWS }) as unknown as Row[];
}

const filled = ({ cells }: Row): number => cells.filter((cell) => cell.trim()).length;

function namedColumn({ cells }: Row, textColumn?: string): number {
  const names = (textColumn ? [textColumn] : TEXT_NAMES).flatMap((name) => findName(cells, name) ?? []);
  // "text" settles it; two of the other names do not.
  const settled = names.length === 1 || names[0]?.trim().toLowerCase() === "text";
  return settled ? cells.indexOf(names[0]) : -1;
}

/** The one column that holds prose, under a short name. */
function proseColumn(header: Row, body: readonly Row[]): number {
  const lengths = header.cells.map((_, column) => sumBy(body, ({ cells }) => cells[column]?.length ?? 0) / body.length);
  const [longest, second = 0] = lengths.toSorted((a, b) => b - a);
  const column = lengths.indexOf(longest);
  const isName = /^[^.!?]{1,30}$/.test(header.cells[column]?.trim() ?? "");
  return isName && longest >= 30 && longest >= 3 * second ? column : -1;
}

/** The header is the first row that names the text column or, failing that, the first that is not a short title. */
function findHeader(rows: readonly Row[], textColumn?: string): { at: number; column: number } {
  const sample = rows.slice(0, SAMPLE_ROWS);
  const widest = Math.max(...sample.map(filled));
  const isWide = (row: Row): boolean => 2 * filled(row) > widest;
  // A row of data may have a cell such as "article", but beside prose, which no header has.
  const isData = ({ cells }: Row): boolean =>
    !textColumn && cells.some((cell) => cell.length > 30 && /[.!?]["”]?\s*$/.test(cell)) && !findName(cells, "text");
  const named = sample.flatMap((row, index) =>
    namedColumn(row, textColumn) >= 0 && !(index > 0 && isData(row)) ? index : [],
  );
  const at = named.find((index) => isWide(sample[index])) ?? named[0] ?? sample.findIndex(isWide);
  if (named.length > 0) return { at, column: namedColumn(rows[at], textColumn) };
  return { at, column: textColumn || at < 0 ? -1 : proseColumn(rows[at], rows.slice(at + 1)) };
}

/** The delimiter under which the header has a text column and the most rows fit it. */
function delimiterOf(text: string, textColumn?: string): string {
  return maxBy(DELIMITERS, (delimiter) => {
    const rows = sampleRows(text, delimiter);
    const { at, column } = findHeader(rows, textColumn);
    const width = rows[at]?.cells.length ?? 0;
    const fitting = rows.slice(at).filter(({ cells }) => cells.length === width).length / (rows.length - at) || 0;
    // Under the wrong delimiter, a quoted cell does not end where its quotes do, and so keeps them.
    const strayQuotes = rows.some(({ cells }) => cells.some((cell) => /^"[^"]*"[,;\t|]/.test(cell)));
    const isNamed = at >= 0 && namedColumn(rows[at], textColumn) >= 0;
    return 4 * Number(isNamed) + Number(width > 1) + fitting + Number(column >= 0) / 2 - 2 * Number(strayQuotes);
  });
}

/** Finds the header among the first rows, and gives the line that it is on and how to read the rows below. */
function layoutOf(
  rows: readonly Row[],
  source: Source,
): { headerLine: number; read(row: Row, index: number): Located } {
  const { name, textColumn } = source;
  const { at, column } = findHeader(rows, textColumn);
  const { cells: titles, line: headerLine } = rows[at];
  const header = titles.map((cell) => cell.trim());
  if (column < 0) {
    const problem = textColumn
      ? `no column is called ${quote(textColumn)}`
      : "it is not clear which column holds the text";
    throw new InputError(
      `${name}:${headerLine}: ${problem}. Name one of ${quote(header)} with --text-column, or add a header row.`,
    );
  }
  if (header.filter((cell) => cell === header[column]).length > 1) {
    throw new InputError(`${name}:${headerLine}: two columns are called ${quote(header[column])}. Rename one.`);
  }
  if (at > 0) source.onNote?.(`${name}: left out ${at} row(s) above the header on line ${headerLine}`);
  const idColumn = header.indexOf(findName(header, "id") ?? "id");

  function read({ cells, line }: Row, index: number): Located {
    if (cells.length <= column || cells.slice(header.length).some((cell) => cell.trim())) {
      throw new InputError(
        `this row has ${cells.length} cells, and the header ${header.length}. Put quotes around a cell that holds the separator.`,
      );
    }
    const others = header.flatMap((title, place) => {
      if (place === column || place === idColumn || !(title || cells[place])) return [];
      return [
        [title && header.indexOf(title) === place ? title : `${title || "column"} ${place + 1}`, cells[place] ?? ""],
      ];
    });
    const id = cells[idColumn]?.trim() || `${source.id}-${index + 1}`;
    return { document: plainDocument(id, cells[column], Object.fromEntries(others)), place: `${name}:${line}` };
  }
  return { headerLine, read };
}

/** A row that cannot be parsed goes to `onFault`. Thrown, its error would overtake the rows before it. */
async function* rowsOf(
  source: AsyncGenerator<string>,
  textColumn: string | undefined,
  onFault: (line: number) => void,
): AsyncGenerator<Row> {
  const [seen, pieces] = await lookAhead(source, (some) => sumBy(some, ({ length }) => length) >= SAMPLE_CHARACTERS);
  const [, stated] = /^"?sep=(.)"?\r?$/im.exec(seen[0]?.slice(0, 9) ?? "") ?? [];
  if (stated) seen[0] = seen[0].replace(/^.*/, "");
  const parser = parseStream(asRows(stated ?? delimiterOf(seen.join(""), textColumn), onFault));
  yield* pipeline(Readable.from(pieces), parser, () => {});
}

/** One document for each row of a CSV or TSV file. The other columns go to `meta`. */
export async function* fromTable(pieces: AsyncGenerator<string>, source: Source): AsyncGenerator<Located[]> {
  let faultyLine = 0;
  const parsed = rowsOf(pieces, source.textColumn, (line) => {
    faultyLine ||= line;
  });
  const [sample, rows] = await lookAhead(parsed, ({ length }) => length >= SAMPLE_ROWS);
  const layout = sample.length > 0 && layoutOf(sample, source);
  let index = 0;
  for await (const row of rows) {
    if (faultyLine && row.line >= faultyLine) break;
    if (layout && row.line > layout.headerLine) {
      yield attempt(source, `${source.name}:${row.line}`, () => layout.read(row, index++));
    }
  }
  if (faultyLine) {
    throw new InputError(
      `${source.name}:${faultyLine}: this row does not end, or is over ${inMegabytes(LIMITS.lineBytes)}, so no later row can be read. ` +
        "Close the quote, or double it inside a cell.",
    );
  }
}
