import { join } from "node:path";
import { readDocuments } from "../../src/index.js";

/** The text of each story in a folder with ECB+ and Wikinews, under the id that labels/everyday gives it. */
export async function readNews(folder: string): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const { id, text } of await readDocuments(join(folder, "ecbplus.jsonl"))) texts.set(`ecbplus/${id}`, text);
  for (const file of ["wikinews_2019", "wikinews_2020"]) {
    for (const [row, { text, meta }] of (await readDocuments(join(folder, `${file}.csv`))).entries()) {
      texts.set(`${file}/${row + 1}`, `${meta?.title}\n\n${text}`);
    }
  }
  return texts;
}
