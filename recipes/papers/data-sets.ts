// The four data sets of the papers, as they lie in a data folder.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Document, InputError, readDocuments } from "../../src/index.js";

export const inRepository = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export interface DataSet {
  /** What the documents are, for the record of a run. */
  source: string;
  train: Document[];
  dev: Document[];
  test: Document[];
}

async function readSplits(source: string, [train, dev, test]: string[]): Promise<DataSet> {
  return { source, train: await readDocuments(train), dev: await readDocuments(dev), test: await readDocuments(test) };
}

export const SPLITS = ["train", "dev", "test"];

/** The windows of one MLEE abstract are of one text. Any other document is a text of its own. */
export const textId = ({ id }: Document): string => /PMID-\d+/.exec(id)?.[0] ?? id;

const READERS = {
  wikievents: (folder: string) =>
    readSplits(
      "WikiEvents",
      SPLITS.map((split) => join(folder, `${split}.jsonl`)),
    ),

  /** The paper scores TabEAE's windows, which are not in the release. It has no dev split, so the release's serves. */
  async mlee(folder: string): Promise<DataSet> {
    const inWindows = existsSync(join(folder, "windows"));
    const read = (split: string): Promise<Document[]> =>
      readDocuments(inWindows ? join(folder, "windows", `${split}.jsonl`) : join(folder, "standoff", split));
    const devIds = new Set((await readFile(join(folder, "dev-ids.txt"), "utf8")).split(/\s+/));
    const isDev = (document: Document): boolean => devIds.has(textId(document));
    const all = await read("train");
    return {
      source: inWindows ? "MLEE, in TabEAE's windows" : "MLEE, as released",
      train: all.filter((document) => !isDev(document)),
      dev: all.filter(isDev),
      test: await read("test"),
    };
  },

  rams(folder: string): Promise<DataSet> {
    const isWhole = existsSync(join(folder, "train.jsonlines"));
    return readSplits(
      isWhole ? "RAMS" : "RAMS, with a part of its train split",
      [isWhole ? "train" : "train.partial", "dev", "test"].map((split) => join(folder, `${split}.jsonlines`)),
    );
  },

  ace05: (folder: string) =>
    readSplits(
      "ACE05",
      SPLITS.map((split) => join(folder, `${split}_convert.json`)),
    ),
};

export type Corpus = keyof typeof READERS;
/** ACE05 is licensed, so an invented sample in its form stands beside it. */
export const DATA_SETS = [...(Object.keys(READERS) as Corpus[]), "ace05-sample"] as const;
export type DataSetName = (typeof DATA_SETS)[number];

export const corpusOf = (name: DataSetName): Corpus => (name === "ace05-sample" ? "ace05" : name);

export async function readDataSet(name: DataSetName, dataFolder: string): Promise<DataSet> {
  if (name === "ace05-sample") {
    return { ...(await READERS.ace05(inRepository("recipes/ace05-sample"))), source: "an invented sample" };
  }
  const folder = join(dataFolder, name);
  if (existsSync(folder)) return READERS[name](folder);
  const remedy = name === "ace05" ? "Put EEQA's three files there" : `Get it with: npm run fetch -- ${name}`;
  throw new InputError(`${folder}: no such folder. ${remedy}, or give --data.`);
}
