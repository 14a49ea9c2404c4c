import type { Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../domain/errors.js';

export interface Listing {
  /** A file's stamp changes whenever its content may have. */
  files: { source: string; stamp: string; size: number }[];
  /** A folder's stamp changes when another takes its place, as when a volume is unmounted. */
  folders: { source: string; stamp: string; empty: boolean }[];
  /** What could not be looked at, and so may still hold documents. */
  faults: { source: string; problem: string }[];
}

/** Hidden files, Office's lock files and the system's own litter. */
const IGNORED = /^(\.|~\$|(thumbs\.db|desktop\.ini|__macosx|node_modules|lost\+found)$)/i;

/** Lists a file, or all that is under a folder but `excluded`. Links are followed. */
export async function walk(root: string, excluded: string): Promise<Listing> {
  const listing: Listing = { files: [], folders: [], faults: [] };

  async function visit(source: string, ancestors: readonly string[]): Promise<void> {
    const stats = await stat(source);
    if (stats.isFile()) return void listing.files.push({ source, stamp: stampOf(stats), size: stats.size });
    if (!stats.isDirectory()) throw new Error('It is neither a file nor a folder.');
    const stamp = `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`;
    if (ancestors.includes(stamp)) return;
    const names = (await readdir(source)).sort();
    listing.folders.push({ source, stamp, empty: names.length === 0 });
    for (const name of names) {
      const path = join(source, name);
      if (!IGNORED.test(name) && path !== excluded) await tryVisit(path, [...ancestors, stamp]);
    }
  }

  async function tryVisit(source: string, ancestors: readonly string[]): Promise<void> {
    await visit(source, ancestors).catch((error: unknown) => listing.faults.push({ source, problem: causeOf(error) }));
  }

  await tryVisit(root, []);
  return listing;
}

function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs} ${ino}`;
}

function causeOf(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? error.code : null;
  if (code === 'ENOENT' || code === 'ENOTDIR') return 'There is no such file or folder.';
  return code === 'EACCES' || code === 'EPERM' ? 'Permission to read it was denied.' : messageOf(error);
}
