import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import type { ZodType } from "zod";
import type { Document } from "../document/document.js";
import { at, InputError, placed } from "../errors.js";
import { checkLength } from "../limits.js";
import { validate } from "../validation.js";
import { fromBrat } from "./brat-read.js";
import { kindByName, kindOf, withoutGz } from "./contents.js";
import { fromJsonPieces, jsonRecords } from "./json.js";
import { lookAhead, textPieces, wholeText } from "./pieces.js";
import { documentsOf, type Located, plainDocument, type ReadOptions, type Source } from "./source.js";
import { corefShape, eventLinksShape, type SideLabels } from "./wikievents.js";

export const BRAT_EXTENSIONS = [".ann", ".a1", ".a2"];
const isBratAnnotation = (path: string): boolean => BRAT_EXTENSIONS.some((extension) => path.endsWith(extension));
const stemOf = (path: string): string => withoutGz(path).replace(/(?<=[^/\\])\.[^./\\]*$/, "");

export function readText(path: string): Promise<string> {
  return wholeText(textPieces(path)).catch((error) => Promise.reject(placed(path, error)));
}

/** WikiEvents' SPLIT.jsonl may have coref/SPLIT.jsonlines and event-links/SPLIT.jsonl beside it. */
async function readSideLabels(path: string): Promise<SideLabels> {
  async function read<T>(folder: string, extension: string, shape: ZodType<T>): Promise<T[]> {
    const name = join(dirname(path), folder, basename(stemOf(path)) + extension);
    const records = existsSync(name) ? jsonRecords(await readText(name), { name, id: "" }) : [];
    return records.map(({ value, place }) => at(place, () => validate(shape, value)));
  }
  return {
    coref: new Map((await read("coref", ".jsonlines", corefShape)).map((labels) => [labels.doc_key, labels])),
    eventLinks: new Map(
      (await read("event-links", ".jsonl", eventLinksShape)).map((labels) => [labels.doc_id, labels]),
    ),
  };
}

async function readBrat(stem: string, source: Source): Promise<Located[]> {
  const annotations = new Map<string, string>();
  for (const path of BRAT_EXTENSIONS.map((extension) => stem + extension).filter((path) => existsSync(path))) {
    annotations.set(path, await readText(path));
  }
  const conf = join(dirname(stem), "visual.conf");
  const files = {
    text: await readText(`${stem}.txt`),
    annotations,
    visualConf: existsSync(conf) ? await readText(conf) : "",
  };
  return [{ document: fromBrat(files, source), place: [...annotations.keys()].at(-1) ?? source.name }];
}

async function* readContents(path: string, source: Source): AsyncGenerator<Located[]> {
  const showsKind = (seen: string[]): boolean => /[^\s[{]/.test(seen[seen.length - 1]);
  const [seen, pieces] = await lookAhead(textPieces(path, source.onBytes), showsKind);
  const opening = seen.join("");
  const { id, name: place } = source;
  const kind = kindOf(opening, source);
  if (kind === "json") {
    yield* fromJsonPieces(
      opening,
      pieces,
      source,
      opening.includes('"event_mentions"') ? await readSideLabels(path) : {},
    );
  } else if (kind === "text") {
    yield [{ document: plainDocument(id, await wholeText(pieces, checkLength)), place }];
  } else if (kind === "table") {
    // Tables and pages load their libraries only when needed, which keeps start-up short.
    yield* (await import("./table.js")).fromTable(pieces, source);
  } else {
    const { checkPageLength, fromWebPage } = await import("./web-page.js");
    yield [{ document: fromWebPage(await wholeText(pieces, checkPageLength), id), place }];
  }
}

async function* readOneFile(path: string, source: Source): AsyncGenerator<Located[]> {
  const stem = stemOf(path);
  const hasAnnotations = path.endsWith(".txt") && BRAT_EXTENSIONS.some((extension) => existsSync(stem + extension));
  const isBrat = hasAnnotations || (isBratAnnotation(path) && existsSync(path));
  try {
    if (isBrat) yield await readBrat(stem, source);
    else yield* readContents(path, source);
  } catch (thrown) {
    const error = isBrat ? thrown : placed(source.name, thrown);
    if (!(source.onError && error instanceof InputError)) throw error;
    source.onError(error);
  }
}

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Every file under a folder, hidden ones aside, in the order that a person would number them. */
export async function filesIn(folder: string): Promise<string[]> {
  const paths = (await readdir(folder, { recursive: true }))
    .filter((path) => !path.split(sep).some((part) => part.startsWith(".")))
    .map((path) => join(folder, path));
  return paths.filter((path) => !isFolder(path)).sort(new Intl.Collator("en", { numeric: true }).compare);
}

/** A file to read, with what its documents' ids begin with. */
export interface InputFile {
  path: string;
  id: string;
}

/** The files that a path stands for: itself, or those of a folder that we can read. */
export async function inputFiles(given: string, { onNote }: ReadOptions): Promise<InputFile[]> {
  if (given === "-") return [{ path: given, id: "stdin" }];
  if (!isFolder(given)) return [{ path: given, id: basename(stemOf(given)) }];
  const files = (await filesIn(given)).flatMap((path) => {
    const isOrphan = isBratAnnotation(path) && !existsSync(`${stemOf(path)}.txt`);
    if (kindByName(path) || isOrphan) return { path, id: stemOf(relative(given, path)).replaceAll(sep, "/") };
    if (!isBratAnnotation(path) && !path.endsWith(".conf")) {
      onNote?.(`${path}: skipped, as its extension is not that of text, JSON, CSV or HTML. Convert or rename it`);
    }
    return [];
  });
  if (files.length === 0) throw new InputError(`${given}: no text, JSON, CSV or HTML files here. Check the folder.`);
  return files;
}

/** The documents of files in any format that we know, a few at a time. The path "-" is standard input. */
export async function* readBatches(files: readonly InputFile[], options: ReadOptions): AsyncGenerator<Located[]> {
  for (const { path, id } of files) yield* readOneFile(path, { ...options, name: path === "-" ? "stdin" : path, id });
}

export async function readLocated(path: string, options: ReadOptions = {}): Promise<Located[]> {
  const batches = await Array.fromAsync(readBatches(await inputFiles(path, options), options));
  return batches.flat();
}

const withWarnings = (options: ReadOptions): ReadOptions => ({
  ...options,
  onNote: options.onNote ?? ((note) => console.warn(`docevents: ${note}`)),
});

/** The documents of a file or folder, one by one. JSONL, tables and folders of any size take little memory. */
export async function* streamDocuments(path: string, given: ReadOptions = {}): AsyncGenerator<Document> {
  const options = withWarnings(given);
  for await (const batch of readBatches(await inputFiles(path, options), options)) yield* documentsOf(batch);
}

export async function readDocuments(path: string, options: ReadOptions = {}): Promise<Document[]> {
  return documentsOf(await readLocated(path, withWarnings(options)));
}
