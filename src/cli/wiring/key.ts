import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, PlainError, UsageError } from '../../domain/errors.js';
import { KEY_FILE, makePrivateFolder } from '../../ledger/home.js';
import { newKeyPem, parseSigningKey, type SigningKey } from '../../ledger/key.js';
import { hadKey, hasLedger } from '../../ledger/losses.js';
import { readSnapshot } from '../../ledger/open.js';
import { decodeText } from '../../library/read/bytes.js';
import { type Environment, readSettings } from '../settings.js';

/** The key in COUNTERSIGN_SIGNING_KEY (a PEM, or the path of one), or else the home folder's own, made on first use. */
export function signingKey(env: Environment, home: string): SigningKey {
  const { COUNTERSIGN_SIGNING_KEY: supplied } = readSettings(env, { COUNTERSIGN_SIGNING_KEY: z.string().optional() });
  if (supplied !== undefined) return suppliedKey(supplied);
  const path = join(home, KEY_FILE);
  if (isKeyLost(env, home)) {
    throw new PlainError(
      `The key that has signed this ledger is gone: there is no ${path}, and COUNTERSIGN_SIGNING_KEY is not set. Put it back, or run "countersign accept key" to make a new one.`,
    );
  }
  if (!existsSync(path)) createKey(home);
  return parseSigningKey(readFileSync(path, 'utf8'), path);
}

export function isKeyLost(env: Environment, home: string): boolean {
  if (env.COUNTERSIGN_SIGNING_KEY || existsSync(join(home, KEY_FILE))) return false;
  return hasLedger(home) && readSnapshot(home, hadKey);
}

function suppliedKey(setting: string): SigningKey {
  const inline = setting.includes('-----');
  // The value is never repeated in an error: it may be a mangled secret.
  if (!inline && !existsSync(setting)) {
    throw new UsageError('COUNTERSIGN_SIGNING_KEY is neither a key in PEM form nor the path of a file.');
  }
  try {
    return parseSigningKey(inline ? setting : decodeText(readFileSync(setting)), 'it');
  } catch (error) {
    throw new UsageError(`COUNTERSIGN_SIGNING_KEY: ${messageOf(error)}`);
  }
}

/** A link appears whole and never replaces a file, so two first runs at once agree on one key. */
export function createKey(home: string): void {
  makePrivateFolder(home);
  const path = join(home, KEY_FILE);
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, newKeyPem(), { mode: 0o600, flush: true });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft);
  }
}
