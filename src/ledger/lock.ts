import { join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { messageOf, PlainError } from '../domain/errors.js';
import { makePrivateFolder } from './home.js';
import { isBusy } from './open.js';

/** Keeps each lock from the garbage collector, which would close it. */
const held = new Set<Database>();

/** Claims the home folder for one process. It is the system's lock on a file, so even a kill releases it. */
export function lockHome(home: string): { release(): void } {
  makePrivateFolder(home);
  const lock = new Sqlite(join(home, 'bot.lock'), { timeout: 250 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    throw new PlainError(
      isBusy(error)
        ? `Another Countersign is already running in ${home}. Stop it first, or set another COUNTERSIGN_HOME.`
        : `Cannot lock ${home}: ${messageOf(error)}`,
    );
  }
  held.add(lock);
  return {
    release() {
      held.delete(lock);
      lock.close();
    },
  };
}
