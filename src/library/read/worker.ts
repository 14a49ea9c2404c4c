// The tasks that off-thread.ts runs in worker threads.
import { analyse } from '../tables/analyse.js';
import type { TableQuery } from '../tables/query.js';
import { type Table, tableOf } from '../tables/read-table.js';
import { ReadJob, readFile } from './read-file.js';
import type { Reading, ReadOptions } from './reading.js';

export function read(file: { name: string; bytes: Uint8Array; options: ReadOptions }): Promise<Reading> {
  return readFile(file.name, file.bytes, file.options);
}

const MAX_KEPT_TABLES = 16;
const MAX_KEPT_BYTES = 50 * 2 ** 20;

/** By the file's hash and format, the least recently used first. */
const kept = new Map<string, { table: Table; size: number }>();

/** Null if the table is not in memory and its bytes were not sent. */
export async function query(task: {
  key: string;
  name: string;
  bytes?: Uint8Array;
  query: TableQuery;
}): Promise<string | null> {
  const { key, name, bytes } = task;
  let entry = kept.get(key);
  kept.delete(key);
  if (!entry) {
    if (!bytes) return null;
    makeRoom(bytes.length);
    entry = { table: tableOf(await new ReadJob().readGrids(name, bytes)), size: bytes.length };
  }
  kept.set(key, entry);
  return analyse(entry.table, task.query);
}

function makeRoom(size: number): void {
  for (const oldest of kept.keys()) {
    const total = [...kept.values()].reduce((sum, entry) => sum + entry.size, size);
    if (kept.size < MAX_KEPT_TABLES && total <= MAX_KEPT_BYTES) return;
    kept.delete(oldest);
  }
}
