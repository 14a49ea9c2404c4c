import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, PlainError } from '../../domain/errors.js';
import { sha256 as hashOf } from '../../domain/hash.js';

export function originalPath(home: string, sha256: string): string {
  if (!/^[0-9a-f]{64}$/.test(sha256)) throw new PlainError(`"${sha256}" is not the hash of a document.`);
  return join(home, 'originals', sha256);
}

/** On disk before the ledger names it. A copy that was lost or damaged is written again. */
export async function keepOriginal(home: string, sha256: string, bytes: Uint8Array): Promise<void> {
  const path = originalPath(home, sha256);
  if ((await readFile(path).catch(() => null))?.equals(bytes)) return;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const partial = join(dirname(path), `.${randomUUID()}.part`);
  try {
    await writeFile(partial, bytes, { flush: true, mode: 0o600 });
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

export async function readOriginal(home: string, sha256: string): Promise<Buffer> {
  const path = originalPath(home, sha256);
  return readFile(path).catch((error: unknown) => {
    throw new PlainError(`The stored original cannot be read: ${messageOf(error)}. Restore it from a backup.`);
  });
}

export async function readCheckedOriginal(home: string, sha256: string): Promise<Buffer> {
  const bytes = await readOriginal(home, sha256);
  if (hashOf(bytes) !== sha256)
    throw new PlainError(`The stored original ${sha256} was altered. Restore it from a backup.`);
  return bytes;
}
