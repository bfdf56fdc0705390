import type { Command } from "commander";
import { InputError } from "../../src/errors.js";

/** Runs a recipe's command. A mistake in its input is one line, as it is for docevents itself. */
export async function runScript(command: Command): Promise<void> {
  await command.parseAsync().catch((error) => {
    if (!(error instanceof InputError)) throw error;
    command.error(`error: ${error.message}`);
  });
}
