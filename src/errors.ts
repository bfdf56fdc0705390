/** A mistake in what the user gave us. Its message names the place, the value and the remedy. */
export class InputError extends Error {
  override name = "InputError";
}

/** Prefixes `place` (a file and line, say) to an input error that has none yet. Other errors stay as they are. */
export function placed<T>(place: string, error: T): T | InputError {
  return error instanceof InputError &&
    !error.message.startsWith(`${place}:`) &&
    !error.message.startsWith(`${place}, item`)
    ? new InputError(`${place}: ${error.message}`)
    : error;
}

/** Runs `work`, and gives `place` to any input error that it throws. */
export function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw placed(place, error);
  }
}

/** Quotes a user's value for a message, shortened so that a whole document cannot flood the terminal. */
export function quote(value: unknown): string {
  const shown = JSON.stringify(value) ?? "nothing";
  return shown.length > 80 ? `${shown.slice(0, 77)}...` : shown;
}
