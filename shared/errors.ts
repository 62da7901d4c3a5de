/** A fault in what the user gave us. Its message is shown as it is, so it names the file and the cause. */
export class InputError extends Error {
  override name = 'InputError';
}

/** A wrong or incomplete call, such as a choice that we refuse to guess. The command line exits with 2. */
export class UsageError extends InputError {
  override name = 'UsageError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The same failure with the file's name in front: parsers see only bytes, so their callers add it. */
export function blame(file: string, error: unknown): InputError {
  const Kind = error instanceof UsageError ? UsageError : InputError;
  return new Kind(`${file}: ${messageOf(error)}`, { cause: error });
}

export function inFile<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw blame(file, error);
  }
}
