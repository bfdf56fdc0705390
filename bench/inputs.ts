import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readDocuments } from "../src/index.js";
import { here } from "./measure.js";

export const SENTENCE = "Police arrested Musa Danjuma in Kano on Tuesday, after a car bomb killed 14 people.";
export const STORY = readFileSync(here("../examples/story.txt"), "utf8");

/** The stories of ECB+, over again as far as `count` needs. */
export async function stories(data: string, count: number): Promise<string[]> {
  const documents = await readDocuments(join(data, "news/ecbplus.jsonl"));
  return Array.from({ length: count }, (_, index) => documents[index % documents.length].text);
}

export const firstWords = (text: string, count: number): string => text.split(/(?<=\s)(?=\S)/, count).join("");

/** One document of so many words, from stories on many subjects. */
export async function longText(data: string, words: number): Promise<string> {
  const all = await stories(data, 1000);
  return firstWords(all.map((_, index) => all[(index * 37) % all.length]).join("\n\n"), words);
}
