import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { UsageError } from '../domain/errors.js';
import type { Person } from '../domain/events.js';
import type { SigningKey } from '../ledger/key.js';
import type { Ledger } from '../ledger/ledger.js';
import type { ExportResult } from './export/write.js';
import { fillNewFolder } from './files.js';
import type { ExportFilter } from './filter.js';
import { localTimeIn } from './local-time.js';
import { offThread } from './off-thread.js';

interface ExportRequest {
  ledger: Ledger;
  key: SigningKey;
  filter: ExportFilter;
  withSources: boolean;
  slice?: boolean | undefined;
  actor: Person | null;
  signal?: AbortSignal;
}

/** Exports into a new or empty folder. An export that cannot be recorded is not left behind. */
export function exportFolder(request: ExportRequest & { folder: string }): Promise<ExportResult> {
  return fillNewFolder(request.folder, async () => record(request, await write(request, request.folder)));
}

/** The same export as one zip, in a file that must not exist yet. */
export async function exportArchive(request: ExportRequest & { outFile: string }): Promise<ExportResult> {
  const { outFile, signal } = request;
  if (existsSync(outFile)) throw new UsageError(`${outFile} exists. Name a new file, so that nothing is overwritten.`);
  await mkdir(dirname(outFile), { recursive: true });
  const folder = await mkdtemp(join(dirname(outFile), '.export-'));
  try {
    const result = await write(request, folder);
    await offThread('zipFolder', { folder, outFile }, signal);
    return record(request, result);
  } catch (error) {
    await rm(outFile, { force: true });
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function write(
  { ledger, key, filter, withSources, slice, actor, signal }: ExportRequest,
  folder: string,
): Promise<ExportResult> {
  const madeAt = ledger.clock().toISOString();
  return offThread(
    'writeExport',
    { home: ledger.home, folder, key, filter, withSources, slice, actor, madeAt },
    signal,
  );
}

function record({ ledger, key, actor, filter, withSources, slice }: ExportRequest, result: ExportResult): ExportResult {
  const { cases, caseIds, manifestHash } = result;
  const { about, ...rest } = filter;
  const recorded = {
    ...rest,
    ...(about && { searched: 'yes' }),
    ...(withSources && { withSources: 'yes' }),
    ...(slice && { slice: 'yes' }),
  };
  // Words that found no case could never be erased, and may be the very name that just was.
  const search = about && cases > 0 ? { about, quotes: caseIds } : {};
  const data = { filter: recorded, cases, manifestHash, publicKey: key.publicKey, ...search };
  ledger.append({ type: 'export.made', case: null, actor, data });
  return result;
}

/** Tells one export from another by its filter and its manifest. It never holds the words that were searched for. */
export function exportFileName(filter: ExportFilter, { manifestHash }: ExportResult, now: Date): string {
  const { from, to, user, channel, outcome, about, cites, timeZone } = filter;
  const period = [from && `from-${from}`, to && `to-${to}`];
  const only = [user, channel, outcome, about && 'search', cites && `cites-${cites.slice(0, 40)}`];
  const made = localTimeIn(timeZone)(now.toISOString()).slice(0, 10);
  const parts = ['countersign-export', made, ...period, ...only, manifestHash.slice(0, 8)].filter(Boolean);
  return `${parts.join('-').replace(/[^\w-]+/g, '_')}.zip`;
}
