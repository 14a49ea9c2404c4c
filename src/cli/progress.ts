import type { Progress } from '../library/ingest/result.js';
import { tell } from './output.js';

const TERMINAL_MS = 100;
const LOG_MS = 10_000;

/** Progress on standard error: one line that changes in a terminal, and an occasional line in a log. */
export class ProgressLine {
  private shownAt = Date.now();

  constructor(private readonly unit: string) {}

  readonly show = ({ done, total }: Progress): void => {
    if (Date.now() - this.shownAt < (process.stderr.isTTY ? TERMINAL_MS : LOG_MS)) return;
    this.shownAt = Date.now();
    const text = `${done} of ${total} ${this.unit}`;
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
    else tell(text);
  };

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
