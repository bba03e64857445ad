/** A failure that the user can act on. The command prints its message and hint, and never a stack trace. */
export abstract class GfxkitError extends Error {
  abstract readonly exitCode: number;

  constructor(
    message: string,
    /** The next step, where there is one. */
    readonly hint?: string,
  ) {
    super(message);
    this.name = new.target.name;
  }
}

/** Bad usage or a bad input file. The message names the file and the cause. */
export class InputError extends GfxkitError {
  readonly exitCode = 2;
}

/** The machine lacks what the command needs: a GPU, a driver, a permission or a program. */
export class MachineError extends GfxkitError {
  readonly exitCode = 3;
}

/** The errno name (`ENOENT`) of a system error. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** The cause alone: Node wraps it as "ENOENT: no such file or directory, open 'x'". */
export function errorCause(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z0-9]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
