import { Pool } from './pool.js';
import type { Reading, ReadOptions } from './reading.js';
import type * as tasks from './worker.js';

const WORKER = { module: 'dist/library/read/worker.js', firstTask: 'read', heapMegabytes: 1536 };

let readers: Pool<typeof tasks> | undefined;

/**
 * Reads a file that someone is waiting for, in a worker thread, and stores nothing.
 * A file that cannot be read, or that passes a limit, rejects with a PlainError that names the cause.
 */
export function readOffThread(
  name: string,
  bytes: Uint8Array,
  { signal, ...options }: ReadOptions & { signal?: AbortSignal } = {},
): Promise<Reading> {
  readers ??= new Pool({ ...WORKER, threads: 2, seconds: 120, idleSeconds: 10 });
  return readers.run('read', { name, bytes, options }, signal);
}
