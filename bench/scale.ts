// How time and memory grow with workers, with a document's length, and with a corpus's size.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startCommand } from "./client.js";
import { firstWords, longText, stories } from "./inputs.js";
import { command, fileOf, report } from "./measure.js";

const REDIS_PORT = "16379";

/** Two workers of one thread each, and a Redis server, all on this machine. */
async function throughRedis(path: string): ReturnType<typeof command> {
  const server = spawn("redis-server", ["--bind", "127.0.0.1", "--port", REDIS_PORT, "--save", ""]);
  await once(server.stdout, "data");
  const redis = ["--redis", `redis://127.0.0.1:${REDIS_PORT}`];
  const workers = await Promise.all(
    [1, 2].map(() => startCommand("worker", ...redis, "--workers", "1", "--threads", "1")),
  );
  try {
    return await command("extract", path, ...redis);
  } finally {
    await Promise.all(workers.map(({ stop }) => stop()));
    server.kill();
  }
}

export async function scale(data: string): Promise<void> {
  const texts = (await stories(data, 1000)).filter((_, index) => index % 2 === 0);
  const corpus = fileOf("corpus", texts);
  const withWorkers = (count: number) => () => command("extract", corpus, "--workers", `${count}`, "--threads", "1");
  const ofLength = (words: number) => async () => command("extract", fileOf("long", [await longText(data, words)]));
  const ofSize = (count: number) => async () => {
    const briefs = (await stories(data, count)).map((text) => firstWords(text, 30));
    return command("extract", fileOf("briefs", briefs), "--out", fileOf("out", []));
  };
  const groups = [
    {
      [`${texts.length} stories, one worker`]: withWorkers(1),
      "two workers": withWorkers(2),
      "two workers through Redis": () => throughRedis(corpus),
    },
    { "one document of 6,000 words": ofLength(6000), "of 60,000 words": ofLength(60_000) },
    { "1,000 documents of 30 words": ofSize(1000), "10,000 of them": ofSize(10_000) },
  ];

  const rows = [];
  for (const group of groups) {
    let first = 0;
    for (const [run, measure] of Object.entries(group)) {
      const { seconds, megabytes } = await measure();
      first ||= seconds;
      rows.push({ run, seconds, "x the first's time": seconds / first, "peak MB": megabytes });
    }
  }
  report("The whole command, with news", rows);
}
