type Write = (fields: Record<string, unknown>, message: string) => void;

/** Structured logs. They carry ids and causes, never a secret, a question or a draft. */
export interface Log {
  info: Write;
  warn: Write;
  error: Write;
}
