import { Command, Option } from "commander";
import { DESCRIPTION, VERSION } from "../package.js";
import { SYSTEM_NAMES, TASKS } from "../training/systems.js";
import { count, integer, port, positive, share } from "./numbers.js";

const choice = (flags: string, description: string, choices: readonly string[]): Option =>
  new Option(flags, description).choices(choices);
const PATHS = 'files or folders; "-" or none reads standard input';
const FORMATS = ["pretty", "jsonl", "csv", "brat", "label-studio", "textee", "html"];
const model = new Option("--model <name|dir>", "news, news-base, news-generative, or a model folder").default("news");
const threads = new Option("--threads <n>", "threads to compute with (default: one a core, up to 8)").argParser(count);
const precision = choice("--precision <type>", "of the backbone's products (default: int8, or fp32 on a GPU)", [
  "int8",
  "fp32",
]);
const device = choice("--device <device>", "what computes (default: cpu)", ["cpu", "webgpu", "cuda", "coreml", "dml"]);
const workers = new Option(
  "--workers <n>",
  "documents read at once (default: one a core, as far as memory goes)",
).argParser(count);
const redis = (description: string): Option => new Option("--redis <url>", description);
const queue = new Option("--queue <name>", "the Redis queue; each model needs its own (default: events)");
const textColumn = new Option("--text-column <name>", "the CSV column or JSON field that holds the text");
const format = choice(
  "--format <format>",
  "(default: by --out's extension; pretty on a terminal; else jsonl)",
  FORMATS,
);
const out = new Option("--out <path>", "write to this file, or for brat this folder");
const given = choice("--given <layer>", "keep the input's triggers and their types", ["triggers"]);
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
  .addOption(given)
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
  .addOption(choice("--task <task>", "what to learn (default: all that the data has)", TASKS))
  .addOption(choice("--system <name>", "one of the papers' systems", SYSTEM_NAMES).conflicts("task"))
  .option(
    "--backbone <name|dir>",
    "a BERT, RoBERTa or BART checkpoint (default: FacebookAI/roberta-base; to generate, facebook/bart-base)",
  )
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
  .option("--analysis", "add Arg-C by the number of events in a sentence, and the five classes of error")
  .addOption(json)
  .addOption(textColumn)
  .addOption(precision)
  .addOption(threads)
  .addOption(device)
  .action(async (flags) => (await import("./evaluate.js")).evaluateCommand(flags));

program
  .command("explain")
  .description("write a page of the words that each argument drew on, and of the model's dependency bias")
  .argument("[paths...]", PATHS)
  .addOption(model)
  .option("--out <path>", "write to this file (default: standard output)")
  .addOption(given)
  .option("--json", "give the figures as JSON in place of the page")
  .addOption(textColumn)
  .addOption(precision)
  .addOption(threads)
  .addOption(device)
  .action(async (paths, flags) => (await import("./explain.js")).explainCommand(paths, flags));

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
