import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { messageOf, PlainError } from '../domain/errors.js';

export const LEDGER_FILE = 'ledger.db';
export const KEY_FILE = 'signing-key.pem';
export const ORIGINALS_FOLDER = 'originals';

/** Creates the folder if need be, and closes it to other accounts: it holds drafts that nobody has approved. */
export function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { mode, uid } = statSync(folder);
    // A volume that another account mounted keeps the rights that it was given.
    if (uid === process.getuid?.() && (mode & 0o077) !== 0) chmodSync(folder, 0o700);
  } catch (error) {
    throw new PlainError(`Cannot use the folder ${folder}: ${messageOf(error)}`, { cause: error });
  }
}
