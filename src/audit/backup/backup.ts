import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { UsageError } from '../../domain/errors.js';
import type { Person } from '../../domain/events.js';
import { inScratchFolder } from '../../ledger/home.js';
import type { SigningKey } from '../../ledger/key.js';
import type { Ledger } from '../../ledger/ledger.js';
import { fillNewFolder } from '../files.js';
import { offThread } from '../off-thread.js';
import type { Backup } from './copy.js';

export type { Backup };

/** Backs up while the bot goes on writing: to a new folder, or with `recipients` to one encrypted file. */
export async function backUp(
  ledger: Ledger,
  key: SigningKey,
  out: string,
  actor: Person | null,
  { recipients, signal }: { recipients?: string[]; signal?: AbortSignal | undefined } = {},
): Promise<Backup> {
  const { home } = ledger;
  const copyTo = (folder: string): Promise<Backup> =>
    offThread('copyHome', { home, folder, key, madeAt: ledger.clock().toISOString() }, signal);
  const record = (backup: Backup): Backup => {
    ledger.append({ type: 'backup.made', case: null, actor, data: backup.head });
    return backup;
  };
  if (!recipients) return fillNewFolder(out, async () => record(await copyTo(out)));

  if (existsSync(out)) throw new UsageError(`${out} exists. Name a new file, so that nothing is overwritten.`);
  await mkdir(dirname(out), { recursive: true });
  // The plain copy never leaves the home folder.
  return inScratchFolder(home, async (folder) => {
    const backup = await copyTo(folder);
    await offThread('encryptFolder', { folder, outFile: out, recipients }, signal);
    return record(backup);
  });
}
