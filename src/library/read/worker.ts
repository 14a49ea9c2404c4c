// The tasks that off-thread.ts runs in worker threads.
import { readFile } from './read-file.js';
import type { Reading, ReadOptions } from './reading.js';

export function read(file: { name: string; bytes: Uint8Array; options: ReadOptions }): Promise<Reading> {
  return readFile(file.name, file.bytes, file.options);
}
