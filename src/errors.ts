/** A mistake in what the user gave us. Its message names the place, the value and the remedy. */
export class InputError extends Error {
  override name = "InputError";
}

/** Runs `work`, and prefixes `place` (a file and line, say) to any input error that it throws. */
export function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
  }
}

/** Quotes a user's value for a message, shortened so that a whole document cannot flood the terminal. */
export function quote(value: unknown): string {
  const shown = JSON.stringify(value) ?? "nothing";
  return shown.length > 80 ? `${shown.slice(0, 77)}...` : shown;
}
