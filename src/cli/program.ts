import { Command, InvalidArgumentError, Option } from "commander";
import { DESCRIPTION, VERSION } from "../package.js";

function number(valid: (value: number) => boolean, wanted: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !valid(Number(text))) throw new InvalidArgumentError(`Give ${wanted}.`);
    return Number(text);
  };
}
const integer = number(Number.isSafeInteger, "a whole number");
const count = number((value) => Number.isSafeInteger(value) && value > 0, "a whole number above 0");
const positive = number((value) => Number.isFinite(value) && value > 0, "a number above 0");
const share = number((value) => value >= 0 && value <= 1, "a number from 0 to 1");
const port = number((value) => Number.isInteger(value) && value >= 0 && value < 65536, "a port from 0 to 65535");

const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices);
const PATHS = 'files or folders; "-" or none reads standard input';
const FORMATS = ["pretty", "jsonl", "csv", "brat", "label-studio", "textee", "html"];
const model = new Option("--model <name|dir>", "news, news-base, or a model folder").default("news");
const threads = new Option("--threads <n>", "threads to compute with (default: one a core, up to 8)").argParser(count);
const precision = choice("--precision <type>", "of the backbone's products (default: int8, or fp32 on a GPU)", [
  "int8",
  "fp32",
]);
const device = choice("--device <device>", "what computes (default: cpu)", ["cpu", "webgpu", "cuda", "coreml", "dml"]);
const workers = new Option("--workers <n>", "documents read at once (default: one a core)").argParser(count);
const redis = (description: string): Option => new Option("--redis <url>", description);
const queue = new Option("--queue <name>", "the Redis queue; each model needs its own (default: events)");
const textColumn = new Option("--text-column <name>", "the CSV column or JSON field that holds the text");
const format = choice(
  "--format <format>",
  "(default: by --out's extension; pretty on a terminal; else jsonl)",
  FORMATS,
);
const out = new Option("--out <path>", "write to this file, or for brat this folder");
const json = new Option("--json", "print JSON");

export const program = new Command("docevents").description(DESCRIPTION).version(VERSION);

// Each command's code loads only when it runs, which keeps start-up short.
program
  .command("extract")
  .description("find the events in text")
  .argument("[paths...]", PATHS)
  .addOption(model)
  .addOption(format)
  .addOption(out)
  .addOption(choice("--given <layer>", "keep the input's triggers and their types", ["triggers"]))
  .option("--core", "give only the core events")
  .option("--min-score <p>", "leave out triggers and arguments that are less likely than this to be right", share)
  .addOption(workers)
  .addOption(redis("have the workers of this Redis server do the work").conflicts(["workers", "threads"]))
  .addOption(queue)
  .addOption(textColumn)
  .addOption(precision)
  .addOption(threads)
  .addOption(device)
  .action(async (paths, flags) => (await import("./extract.js")).extractCommand(paths, flags));

program
  .command("train")
  .description("train a model; the same command resumes a run that was stopped")
  .requiredOption("--train <path>", "labelled documents")
  .option("--dev <path>", "labelled documents that choose the best checkpoint (default: a tenth of --train)")
  .requiredOption("--out <dir>", "a new or empty folder, or one to resume")
  .addOption(
    choice("--task <task>", "what to learn (default: all that the data has)", [
      "all",
      "mentions",
      "spans",
      "arguments",
      "links",
    ]),
  )
  .option("--backbone <name|dir>", "a BERT- or RoBERTa-family checkpoint (default: FacebookAI/roberta-base)")
  .addOption(new Option("--from <name|dir>", "go on from this model").conflicts("backbone"))
  .addOption(choice("--method <method>", "adapters, or every weight (default: lora)", ["lora", "full"]))
  .option("--schema <file>", "event types, roles and templates as JSON, or PAIE's prompt CSV (default: from the data)")
  .option("--settings <file>", "JSON with any further settings; flags override it")
  .option("--epochs <n>", "passes over the data (default: 10, or more for small data)", count)
  .option("--max-minutes <n>", "fit the schedule into this time", positive)
  .option("--seed <n>", "(default: 1)", integer)
  .addOption(choice("--storage <form>", "how the model is stored (default: int8)", ["int8", "fp32", "adapters"]))
  .addOption(textColumn)
  .addOption(threads)
  .addOption(device)
  .action(async (flags) => (await import("./train.js")).trainCommand(flags));

program
  .command("evaluate")
  .description("score a model, or a file of predictions, against labelled documents")
  .requiredOption("--gold <path>", "labelled documents")
  .addOption(model)
  .addOption(new Option("--predictions <path>", "documents to score, matched by id").conflicts(["model", "given"]))
  .addOption(choice("--given <layer>", "score only with the gold triggers given", ["triggers"]))
  .option("--by-type", "add scores for each entity type and event type")
  .addOption(json)
  .addOption(textColumn)
  .addOption(precision)
  .addOption(threads)
  .addOption(device)
  .action(async (flags) => (await import("./evaluate.js")).evaluateCommand(flags));

program
  .command("check")
  .description("count labelled data, and list bad spans, rare types and leaks between splits")
  .argument("[paths...]", "one file or folder for each split")
  .option("--schema <file>", "also check the types and roles against this")
  .addOption(json)
  .addOption(textColumn)
  .action(async (paths, flags) => (await import("./check.js")).checkCommand(paths, flags));

program
  .command("convert")
  .description("write documents in another format, and report what it cannot hold")
  .argument("[paths...]", PATHS)
  .addOption(format)
  .addOption(out)
  .addOption(textColumn)
  .action(async (paths, flags) => (await import("./convert.js")).convertCommand(paths, flags));

program
  .command("schema")
  .description("list a model's event types, roles and entity types")
  .addOption(model)
  .addOption(json)
  .action(async (flags) => (await import("./schema.js")).schemaCommand(flags));

program
  .command("serve")
  .description("serve POST /extract, and a page to paste text into")
  .addOption(model)
  .option("--host <address>", "any but loopback needs a token (default: 127.0.0.1)")
  .option("--port <n>", "(default: 8080)", port)
  .addOption(new Option("--token <secret>", "that /extract requires as a bearer token").env("DOCEVENTS_TOKEN"))
  .addOption(workers)
  .option("--max-body <bytes>", "(default: 1000000)", count)
  .option("--max-queue <n>", "requests running or waiting (default: 64)", count)
  .addOption(precision)
  .addOption(device)
  .action(async (flags) => (await import("./serve.js")).serveCommand(flags));

program
  .command("worker")
  .description("do the work of extract --redis, until stopped")
  .addOption(redis("such as redis://:password@host:6379").env("DOCEVENTS_REDIS").makeOptionMandatory())
  .addOption(queue)
  .addOption(model)
  .addOption(workers)
  .addOption(precision)
  .addOption(threads)
  .addOption(device)
  .action(async (flags) => (await import("./worker.js")).workerCommand(flags));
