#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, InvalidArgumentError, Option } from "commander";
import { InputError } from "../errors.js";
import { printable } from "./terminal.js";

function number(valid: (value: number) => boolean, wanted: string): (text: string) => number {
  return (text) => {
    if (text.trim() === "" || !valid(Number(text))) throw new InvalidArgumentError(`Give ${wanted}.`);
    return Number(text);
  };
}
const integer = number(Number.isSafeInteger, "a whole number");
const count = number((value) => Number.isSafeInteger(value) && value > 0, "a whole number above 0");
const positive = number((value) => Number.isFinite(value) && value > 0, "a number above 0");

const choice = (flags: string, description: string, choices: string[]): Option =>
  new Option(flags, description).choices(choices);
const threads = new Option("--threads <n>", "threads to compute with (default: one a core, up to 8)").argParser(count);
const precision = choice("--precision <type>", "of the backbone's products (default: int8)", ["int8", "fp32"]);

const { version, description } = createRequire(import.meta.url)("../../package.json");
const program = new Command("docevents").description(description).version(version);

// Each command's code loads only when it runs, which keeps start-up short.
program
  .command("extract")
  .description("find the events in text")
  .argument("[files...]", 'text or JSONL files; "-" or none reads standard input')
  .option("--model <name|dir>", "a bundled model or a model folder", "news")
  .addOption(choice("--format <format>", "(default: pretty on a terminal, else jsonl)", ["pretty", "jsonl"]))
  .option("--out <path>", "write to this file")
  .addOption(choice("--given <layer>", "keep the input's triggers and their types", ["triggers"]))
  .option("--core", "give only the core events")
  .addOption(precision)
  .addOption(threads)
  .action(async (files, options) => (await import("./extract.js")).extractCommand(files, options));

program
  .command("train")
  .description("train a model; the same command resumes a run that was stopped")
  .requiredOption("--train <path>", "labelled documents")
  .option("--dev <path>", "labelled documents that choose the best checkpoint")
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
  .option("--schema <file>", "event types, roles and templates (default: those of the data)")
  .option("--settings <file>", "JSON with any further settings; flags override it")
  .option("--epochs <n>", "passes over the data (default: 12)", count)
  .option("--max-minutes <n>", "fit the schedule into this time", positive)
  .option("--seed <n>", "(default: 1)", integer)
  .addOption(choice("--storage <form>", "how the model is stored (default: int8)", ["int8", "fp32", "adapters"]))
  .addOption(threads)
  .action(async (options) => (await import("./train.js")).trainCommand(options));

program
  .command("evaluate")
  .description("score a model, or a file of predictions, against labelled documents")
  .requiredOption("--gold <path>", "labelled documents")
  .option("--model <name|dir>", "a bundled model or a model folder", "news")
  .addOption(new Option("--predictions <file>", "documents to score, matched by id").conflicts(["model", "given"]))
  .addOption(choice("--given <layer>", "score only with the gold triggers given", ["triggers"]))
  .option("--by-type", "add scores for each entity type and event type")
  .option("--json", "print JSON")
  .addOption(precision)
  .addOption(threads)
  .action(async (options) => (await import("./evaluate.js")).evaluateCommand(options));

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") console.error(`docevents: cannot write the output: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  await program.parseAsync();
} catch (error) {
  // System errors, such as a full disk, name their cause and path. Anything else is our bug, and keeps its stack.
  if (!(error instanceof InputError || (error instanceof Error && "syscall" in error))) throw error;
  console.error(`docevents: ${printable(error.message)}`);
  process.exitCode = 1;
}
