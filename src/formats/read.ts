import { existsSync, statSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, relative, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import type { ZodType } from "zod";
import type { Document } from "../document/document.js";
import { at, InputError } from "../errors.js";
import { readBytes } from "../files.js";
import { validate } from "../validation.js";
import { fromBrat } from "./brat-read.js";
import { checkedText, kindByName, parseDocuments, unpacked, withoutGz } from "./contents.js";
import { jsonRecords } from "./json.js";
import { documentsOf, type Located, type ReadOptions, type Source } from "./source.js";
import { corefShape, eventLinksShape, type SideLabels } from "./wikievents.js";

export const BRAT_EXTENSIONS = [".ann", ".a1", ".a2"];
const isBratAnnotation = (path: string): boolean => BRAT_EXTENSIONS.some((extension) => path.endsWith(extension));
const stemOf = (path: string): string => withoutGz(path).replace(/(?<=[^/\\])\.[^./\\]*$/, "");

export async function readText(path: string): Promise<string> {
  const bytes = path === "-" ? await buffer(process.stdin) : await readBytes(path);
  return at(path === "-" ? "stdin" : path, () => checkedText(unpacked(bytes)));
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

async function readOneFile(path: string, source: Source): Promise<Located[]> {
  const stem = stemOf(path);
  const hasAnnotations = path.endsWith(".txt") && BRAT_EXTENSIONS.some((extension) => existsSync(stem + extension));
  try {
    if (hasAnnotations || (isBratAnnotation(path) && existsSync(path))) return await readBrat(stem, source);
    const text = await readText(path);
    return await parseDocuments(text, source, text.includes('"event_mentions"') ? await readSideLabels(path) : {});
  } catch (error) {
    if (!(source.onError && error instanceof InputError)) throw error;
    source.onError(error);
    return [];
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

async function readFolder(folder: string, options: ReadOptions): Promise<Located[]> {
  const documents: Located[][] = [];
  for (const path of await filesIn(folder)) {
    const isOrphan = isBratAnnotation(path) && !existsSync(`${stemOf(path)}.txt`);
    if (kindByName(path) || isOrphan) {
      const id = stemOf(relative(folder, path)).replaceAll(sep, "/");
      documents.push(await readOneFile(path, { ...options, name: path, id }));
    } else if (!isBratAnnotation(path) && !path.endsWith(".conf")) {
      options.onNote?.(
        `${path}: skipped, as its extension is not that of text, JSON, CSV or HTML. Convert or rename it`,
      );
    }
  }
  if (documents.length === 0)
    throw new InputError(`${folder}: no text, JSON, CSV or HTML files here. Check the folder.`);
  return documents.flat();
}

/** Reads a file or a folder in any format that we know. The path "-" is standard input. */
export function readLocated(path: string, options: ReadOptions = {}): Promise<Located[]> {
  if (path !== "-" && isFolder(path)) return readFolder(path, options);
  const name = path === "-" ? "stdin" : path;
  return readOneFile(path, { ...options, name, id: basename(stemOf(name)) });
}

export async function readDocuments(path: string, options: ReadOptions = {}): Promise<Document[]> {
  const onNote = options.onNote ?? ((note: string) => console.warn(`docevents: ${note}`));
  return documentsOf(await readLocated(path, { ...options, onNote }));
}
