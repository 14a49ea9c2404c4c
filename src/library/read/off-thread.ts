import { extname } from 'node:path';
import type { DocumentInfo } from '../../domain/documents.js';
import type { TableQuery } from '../tables/query.js';
import { Pool } from './pool.js';
import type { Reading, ReadOptions } from './reading.js';
import type * as tasks from './worker.js';

const WORKER = { module: 'dist/library/read/worker.js', firstTask: 'read', heapMegabytes: 1536, seconds: 120 };
/** A table with more cells than this has a thread of its own, so that questions on small ones never wait for it. */
const LARGE_TABLE = 500_000;

const pools: Partial<Record<'files' | 'small tables' | 'large tables', Pool<typeof tasks>>> = {};

/**
 * Reads a file that someone is waiting for, in a worker thread, and stores nothing.
 * A file that cannot be read, or that passes a limit, rejects with a PlainError that names the cause.
 */
export function readOffThread(
  name: string,
  bytes: Uint8Array,
  { signal, ...options }: ReadOptions & { signal?: AbortSignal } = {},
): Promise<Reading> {
  pools.files ??= new Pool({ ...WORKER, threads: 2, idleSeconds: 10 });
  return pools.files.run('read', { name, bytes, options }, signal);
}

/** Answers from a table in a worker thread, which keeps it in memory for the next question. */
export async function queryOffThread(
  { doc, sha256, sheets }: Pick<DocumentInfo, 'doc' | 'sha256' | 'sheets'>,
  original: () => Promise<Uint8Array>,
  query: TableQuery,
): Promise<string> {
  const cells = sheets.reduce((sum, sheet) => sum + sheet.rows * sheet.columns.length, 0);
  const size = cells > LARGE_TABLE ? 'large tables' : 'small tables';
  pools[size] ??= new Pool({ ...WORKER, threads: 1, idleSeconds: 60 });
  const pool = pools[size];
  const task = { key: sha256 + extname(doc), name: doc, query };
  return (await pool.run('query', task)) ?? (await pool.run('query', { ...task, bytes: await original() })) ?? '';
}
