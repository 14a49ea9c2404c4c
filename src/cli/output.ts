/** A result, on standard output. */
export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Progress or a warning, on standard error. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

/** Control characters in a document or a draft could otherwise drive the terminal. */
function inert(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}
