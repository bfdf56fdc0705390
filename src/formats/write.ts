import type { Document } from "../document/document.js";
import { fromBrat } from "./brat-read.js";
import { toBrat } from "./brat-write.js";
import { CsvWriter } from "./csv-write.js";
import { fromJson } from "./json.js";
import { toLabelStudio } from "./label-studio-write.js";
import { lossesBetween } from "./losses.js";
import { documentsOf, jsonLine } from "./source.js";
import { toTextEe } from "./textee-write.js";

export interface Written {
  /** One file's content, or a folder's files by name. */
  content: string | ReadonlyMap<string, string>;
  /** A second file that belongs beside the first, with this extension. */
  companion?: { extension: string; content: string };
  /** What the format could not hold. */
  losses: string[];
}

/** Losses are found by reading the output back, so that none can go unreported. */
function checkedJson(documents: readonly Document[], content: string): Written {
  const copies = documentsOf(fromJson(content, { name: "the output", id: "" }));
  return { content, losses: lossesBetween(documents, copies) };
}

const WRITERS = {
  jsonl: (documents) => ({ content: documents.map(jsonLine).join(""), losses: [] }),
  textee: (documents) => checkedJson(documents, documents.map(toTextEe).map(jsonLine).join("")),
  "label-studio"(documents) {
    const { tasks, config } = toLabelStudio(documents);
    return { ...checkedJson(documents, tasks), companion: { extension: ".config.xml", content: config } };
  },
  brat(documents) {
    const { files, stems } = toBrat(documents);
    const copies = documents.map(({ text }, index) => {
      const name = `${stems[index]}.ann`;
      const annotations = new Map([[name, files.get(name) ?? ""]]);
      return fromBrat({ text, annotations, visualConf: files.get("visual.conf") }, { name, id: stems[index] });
    });
    return { content: files, losses: lossesBetween(documents, copies) };
  },
  csv(documents) {
    const writer = new CsvWriter();
    for (const document of documents) writer.survey(document);
    return {
      content: writer.header() + documents.map((document) => writer.rows(document)).join(""),
      losses: writer.losses,
    };
  },
} satisfies Record<string, (documents: readonly Document[]) => Written>;

export type Format = keyof typeof WRITERS;

export function formatDocuments(documents: readonly Document[], format: Format): Written {
  return WRITERS[format](documents);
}
