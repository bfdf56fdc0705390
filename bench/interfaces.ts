// The default model through the library, the command and the server, on small and large inputs.
import { spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";
import { extractCorpus, loadExtractor } from "../src/index.js";
import { post, startServer } from "./client.js";
import { longText, SENTENCE, STORY, stories } from "./inputs.js";
import { command, commandSeconds, fileOf, median, middle, report, timed } from "./measure.js";
import { encoderSeconds, PRECISIONS } from "./pytorch.js";
import { watch } from "./watch.js";

const CLIENTS = 50;
/** PyTorch's passes over a corpus are those of every so many stories, scaled up. */
const STORY_STEP = 25;

async function throughCorpus(texts: readonly string[]): Promise<void> {
  for await (const { error } of extractCorpus(texts)) if (error) throw error;
}

/** Asks for the health check all through `work`. */
async function healthDuring(url: string, work: Promise<unknown>): Promise<number[]> {
  const waits: number[] = [];
  const done = work.then(() => true);
  while (!(await Promise.race([done, setTimeout(200, false)]))) {
    waits.push(1000 * (await timed(async () => (await fetch(`${url}/health`)).text())));
  }
  return waits;
}

export async function interfaces(data: string): Promise<void> {
  const corpus = await stories(data, 1000);
  const singles = { "a sentence": SENTENCE, "a story": STORY, "60,000 words": await longText(data, 60_000) };
  const extractor = await loadExtractor();
  const server = await startServer();
  await extractor.extract(STORY);
  await post(server.url, Array(20).fill(STORY), 8);

  const rows: Record<string, string | number>[] = [];
  const workloads: number[][] = [];
  const windowsOf = async (texts: readonly string[]): Promise<{ lengths: number[]; seconds: number }> => {
    const { passes, seconds } = await watch(async () => {
      for (const text of texts) await extractor.extract(text);
    });
    return { lengths: passes.flatMap(({ tokens }) => tokens || []), seconds };
  };
  for (const [input, text] of Object.entries(singles)) {
    const runs = text.length < 10_000 ? 9 : 1;
    const first = await windowsOf([text]);
    workloads.push(first.lengths);
    rows.push({
      input,
      library: runs > 1 ? await median(runs, () => timed(() => extractor.extract(text))) : first.seconds,
      command: await commandSeconds(Math.min(5, runs), "extract", fileOf(input, [text])),
      server: await median(runs, () => timed(() => post(server.url, [text], 1))),
    });
  }
  const sampled = await windowsOf(corpus.filter((_, index) => index % STORY_STEP === 0));
  workloads.push(Array(STORY_STEP).fill(sampled.lengths).flat());

  const library = await timed(() => throughCorpus(corpus));
  const byCommand = (await command("extract", fileOf("corpus", corpus))).seconds;
  const answered = post(server.url, corpus, CLIENTS);
  const [served, waits] = await Promise.all([timed(() => answered), healthDuring(server.url, answered)]);
  await server.stop();
  rows.push({ input: "1,000 stories", library, command: byCommand, server: served });

  for (const precision of PRECISIONS) {
    encoderSeconds(extractor.config.backbone, precision, workloads).forEach((seconds, index) => {
      rows[index][`PyTorch ${precision}`] = seconds;
    });
  }
  report("news, in seconds. PyTorch does only the encoder passes, at the same size and over the same windows", rows);

  const bareNode = await median(9, () => timed(async () => spawnSync(process.execPath, ["-e", "0"])));
  report("Ratios", [
    { "": "command, % of the library's throughput on 1,000 stories", value: (100 * library) / byCommand },
    { "": `server with ${CLIENTS} clients, the same`, value: (100 * library) / served },
    {
      "": "their requests answered with status 200",
      value: (await answered).filter((status) => status === 200).length,
    },
    { "": "health check meanwhile, median milliseconds", value: middle(waits) },
    { "": "health check meanwhile, longest milliseconds", value: Math.max(...waits) },
    { "": "cold start with one story, x node -e 0", value: Number(rows[1].command) / bareNode },
  ]);
}
