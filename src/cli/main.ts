#!/usr/bin/env node
import { InputError } from "../errors.js";
import { program } from "./program.js";
import { printable } from "./terminal.js";

function fail(error: unknown): never {
  // A reader that has seen enough, such as `head`, is no failure.
  if ((error as NodeJS.ErrnoException).code === "EPIPE") process.exit(0);
  // System errors, such as a full disk, name their cause and path. Anything else is our bug, and keeps its stack.
  if (!(error instanceof InputError || (error instanceof Error && "syscall" in error))) throw error;
  console.error(`docevents: ${printable(error.message)}`);
  process.exit(1);
}

// The process must not exit while a thread is inside the runtime, so a failed write waits for the command to end.
let unwritten: unknown;
process.stdout.on("error", (error) => {
  unwritten = error;
});
process.once("beforeExit", () => unwritten && fail(unwritten));
await program.parseAsync().catch(fail);
