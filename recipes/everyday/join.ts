// Joins labels/everyday to the text that it lacks, and writes each split alone and with WikiEvents' split of that name.
//   tsx recipes/everyday/join.ts NEWS_FOLDER WIKIEVENTS_FOLDER OUT_FOLDER
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { writeFile } from "atomically";
import { LAYERS } from "../../src/document/document.js";
import { parseDocument } from "../../src/document/parse.js";
import { jsonLine } from "../../src/formats/source.js";
import { readDocuments } from "../../src/index.js";
import { readNews } from "./news.js";

const [newsFolder, wikiEvents, out] = process.argv.slice(2);
const texts = await readNews(newsFolder);
for (const split of ["train", "dev", "test", "second-pass"]) {
  const lines = await readFile(new URL(`../../labels/everyday/${split}.jsonl`, import.meta.url), "utf8");
  const everyday = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((labels) =>
      parseDocument({ text: texts.get(labels.id), ...labels, annotated: LAYERS, modelLabelled: LAYERS }, labels.id),
    );
  await writeFile(join(out, `${split}.jsonl`), everyday.map(jsonLine).join(""));
  if (split === "test" || split === "second-pass") continue;
  const both = [...(await readDocuments(join(wikiEvents, `${split}.jsonl`))), ...everyday];
  await writeFile(join(out, `both-${split}.jsonl`), both.map(jsonLine).join(""));
}
