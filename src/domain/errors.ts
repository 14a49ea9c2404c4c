/** A failure whose message names the cause for a person, and is shown without a stack trace. */
export class PlainError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** Wrong usage or settings: the command exits with status 2. */
export class UsageError extends PlainError {}

/** A mistake in one field of a form, which is shown beside it. */
export class FieldError extends UsageError {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The disk is full, read-only, failing or locked: no fault of the work in hand, which can be tried again. */
export function isStorageError(error: unknown): boolean {
  const code = error instanceof Error && 'code' in error ? String(error.code) : '';
  return /^(SQLITE_(FULL|IOERR|READONLY|BUSY|CANTOPEN)|ENOSPC)/.test(code);
}
