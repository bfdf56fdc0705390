// Downloads the three public data sets from their authors, into the folders that the recipes read.
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { Argument, Command } from "commander";
import { extract } from "tar";
import { note } from "../../src/cli/terminal.js";
import { InputError } from "../../src/errors.js";
import { inRepository, SPLITS } from "./data-sets.js";
import { runScript } from "./script.js";

interface Fetching {
  /** Where the data set's files go. */
  folder: string;
  download(url: string, path: string): Promise<void>;
  /** Downloads an archive, and returns the folder that it is unpacked in. */
  unpack(url: string): Promise<string>;
}

const SOURCES = {
  wikievents: {
    licence: "Li, Ji and Han (2021), MIT. Its event links are this project's, and model-labelled",
    async fetch({ folder, download }: Fetching): Promise<void> {
      for (const file of SPLITS.flatMap((split) => [`${split}.jsonl`, `coref/${split}.jsonlines`])) {
        await download(`https://gen-arg-data.s3.us-east-2.amazonaws.com/wikievents/data/${file}`, join(folder, file));
      }
      await cp(inRepository("labels/wikievents/event-links"), join(folder, "event-links"), { recursive: true });
    },
  },
  mlee: {
    licence: "Pyysalo et al. (2012), CC BY-NC-SA 3.0",
    async fetch({ folder, unpack }: Fetching): Promise<void> {
      const root = await unpack("https://www.nactem.ac.uk/MLEE/MLEE-1.0.2-rev1.tar.gz");
      const standoff = join(root, "MLEE-1.0.2-rev1", "standoff");
      await rename(join(standoff, "test"), join(folder, "standoff"));
      const texts = (await readdir(join(standoff, "development", "test"))).filter((file) => file.endsWith(".txt"));
      await writeFile(join(folder, "dev-ids.txt"), texts.map((file) => `${basename(file, ".txt")}\n`).join(""));
    },
  },
  rams: {
    licence: "Ebner et al. (2020), CC BY-SA 4.0",
    async fetch({ folder, unpack }: Fetching): Promise<void> {
      const data = join(await unpack("https://nlp.jhu.edu/rams/RAMS_1.0c.tar.gz"), "RAMS_1.0c", "data");
      for (const file of SPLITS.map((split) => `${split}.jsonlines`))
        await rename(join(data, file), join(folder, file));
    },
  },
};
type Name = keyof typeof SOURCES;
const NAMES = Object.keys(SOURCES) as Name[];

/** A data set's folder appears whole or not at all. */
async function fetchDataSet(name: Name, data: string, mirror?: string): Promise<void> {
  const target = join(data, name);
  if (existsSync(target)) return note(`${target} is already there. Delete it to fetch it again.`);
  await mkdir(data, { recursive: true });
  const work = await mkdtemp(join(data, `.${name}-`));
  const folder = join(work, name);
  let address = "";

  async function download(url: string, path: string): Promise<void> {
    address = mirror ? mirror.replace(/\/$/, "") + new URL(url).pathname : url;
    note(`Downloading ${address}`);
    const response = await fetch(address);
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, response.body);
  }
  async function unpack(url: string): Promise<string> {
    const file = join(work, "archive.tar.gz");
    await download(url, file);
    await extract({ file, cwd: work, strict: true, preserveOwner: false });
    return work;
  }

  try {
    await mkdir(folder);
    await SOURCES[name].fetch({ folder, download, unpack });
    await rename(folder, target);
    note(`${target}: ${SOURCES[name].licence}.`);
  } catch (error) {
    const cause = (error as Error).message;
    throw new InputError(`cannot get ${name} from ${address}: ${cause}. Check the network, or give --mirror.`);
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}

await runScript(
  new Command("npm run fetch --")
    .addArgument(new Argument("[data sets...]", "(default: all)").choices(NAMES))
    .option("--data <dir>", "gets a folder for each data set", "data")
    .option("--mirror <url>", "a server that has the same paths as the official ones")
    .action(async (names: Name[], { data, mirror }) => {
      for (const name of names.length > 0 ? names : NAMES) await fetchDataSet(name, data, mirror);
    }),
);
