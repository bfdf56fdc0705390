// Prints, as JSONL, the news that a teacher may label: what has no labels, and shares no ECB+ topic with dev or test.
//   tsx recipes/everyday/unlabelled.ts NEWS_FOLDER JOINED_FOLDER
import { join } from "node:path";
import { jsonLine } from "../../src/formats/source.js";
import { readDocuments } from "../../src/index.js";
import { readNews } from "./news.js";

/** Stories of one ECB+ topic repeat each other, and Wikinews' longest are interviews. */
const STORIES_A_TOPIC = 14;
const MAX_CHARACTERS = 9000;

const [newsFolder, joined] = process.argv.slice(2);
const idsIn = async (split: string): Promise<string[]> =>
  (await readDocuments(join(joined, `${split}.jsonl`))).map(({ id }) => id);
const topicOf = (id: string): string => (id.startsWith("ecbplus/") ? id.split("_")[0] : id);

const trained = new Set(await idsIn("train"));
const heldOut = new Set([...(await idsIn("dev")), ...(await idsIn("test"))].map(topicOf));
const taken = new Map<string, number>();
for (const [id, text] of await readNews(newsFolder)) {
  const topic = topicOf(id);
  const count = taken.get(topic) ?? 0;
  if (trained.has(id) || heldOut.has(topic) || count >= STORIES_A_TOPIC || text.length > MAX_CHARACTERS) continue;
  taken.set(topic, count + 1);
  process.stdout.write(jsonLine({ id, text }));
}
