#!/usr/bin/env node
import { InputError } from "../errors.js";
import { program } from "./program.js";
import { printable } from "./terminal.js";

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
