// Trains one of the papers' systems on one of their data sets, and scores it on the test split.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { Argument, Command, Option } from "commander";
import { count, integer } from "../../src/cli/numbers.js";
import { scoreTables } from "../../src/cli/score-tables.js";
import { note, showDownload, showNote } from "../../src/cli/terminal.js";
import { showProgress } from "../../src/cli/train.js";
import { schemaShape } from "../../src/document/schema.js";
import { readJson } from "../../src/files.js";
import { InputError } from "../../src/index.js";
import { CONFIG_FILE } from "../../src/models/stored.js";
import { train } from "../../src/training/index.js";
import { SYSTEM_NAMES, type SystemName } from "../../src/training/systems.js";
import { corpusOf, DATA_SETS, type DataSetName, inRepository, readDataSet } from "./data-sets.js";
import { offsetsOnly } from "./offsets.js";
import { scoreOnTest } from "./result.js";
import { runScript } from "./script.js";
import { compactStages, givesTriggers, largeStages, paperStages } from "./stages.js";

interface Flags {
  system: SystemName;
  large?: boolean;
  paper?: boolean;
  data: string;
  out: string;
  seed: number;
  steps?: number;
  threads?: number;
}

async function runRecipe(
  dataSet: DataSetName,
  { system, large, paper, data, out, seed, steps, threads }: Flags,
): Promise<void> {
  if (!givesTriggers(system) && dataSet !== "wikievents") {
    throw new InputError(`${system} needs core events, which ${dataSet} does not mark. Run it on wikievents.`);
  }
  const corpus = corpusOf(dataSet);
  const documents = await readDataSet(dataSet, data);
  const schema = await readJson(inRepository(`schemas/${corpus}.json`), schemaShape);
  const variant = [large && "large", paper && "paper", seed !== 1 && `seed${seed}`, steps && `steps${steps}`].filter(
    Boolean,
  );

  // MLEE's dev split is a part of the paper's training data, and a large run needs none to choose a checkpoint.
  const splits =
    large && corpus === "mlee"
      ? { train: [...documents.train, ...documents.dev], dev: [] }
      : { train: documents.train, dev: documents.dev };

  const stagesFor = paper ? paperStages : large ? largeStages : compactStages;
  let from: string | undefined;
  for (const { name, settings } of stagesFor(system, corpus)) {
    const folder = join(out, [dataSet, ...variant].join("-"), name);
    if (existsSync(join(folder, CONFIG_FILE))) note(`${folder} is already trained. Delete it to train it again.`);
    else {
      await train({
        ...{ ...splits, out: folder, schema, threads },
        settings: { ...settings, from, seed, ...(steps && { steps, evaluations: 1 }) },
        storage: paper ? "fp32" : "adapters",
        ...{ onProgress: showProgress, onNote: showNote, onDownload: showDownload },
      });
    }
    from = folder;
  }

  const { result, predicted } = await scoreOnTest(from as string, { dataSet, system, seed }, documents);
  await writeFile(join(from as string, "result.json"), `${JSON.stringify(result)}\n`);
  if (givesTriggers(system)) await writeFile(join(from as string, "predictions.jsonl"), offsetsOnly(predicted));
  const setting = givesTriggers(system) ? "goldTriggers" : "rawText";
  console.log(`${system} on the test split of ${result.source}, in ${result.seconds.toFixed(1)} s`);
  console.log(
    scoreTables(
      { [setting]: { ...result, baselines: {} } },
      givesTriggers(system) ? [] : ["event-coreference", "core"],
    ),
  );
}

await runScript(
  new Command("npm run recipe --")
    .addArgument(new Argument("<data set>").choices(DATA_SETS))
    .addOption(new Option("--system <name>", "what to train").choices(SYSTEM_NAMES).default("deeia-ours"))
    .addOption(
      new Option("--large", "use RoBERTa-large with adapters, for one to two hours of one core").conflicts("paper"),
    )
    .option("--paper", "use the paper's backbone and settings, which take days on two cores")
    .option("--data <dir>", "holds a folder for each data set", "data")
    .option("--out <dir>", "gets a folder for each model", "runs")
    .option("--seed <n>", "of the run", integer, 1)
    .option("--steps <n>", "stop after this many batches, to try a recipe out", count)
    .option("--threads <n>", "to train with (default: one a core, up to 8)", count)
    .action(runRecipe),
);
