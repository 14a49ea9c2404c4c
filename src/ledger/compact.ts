import Sqlite, { type Database } from 'better-sqlite3';
import { BUSY_MILLISECONDS, existingLedger } from './open.js';

/** The number of the last erasure that is gone from every file under the home folder. */
export const SWEPT_BOOKMARK = 'erasures_swept';

/**
 * Writes the whole file afresh. SQLite zeroes what is deleted, but when it moves a row to another page it can leave a
 * copy in the unused part of the old one, and only this removes those.
 */
export function compactLedger({ home }: { home: string }): void {
  const db = new Sqlite(existingLedger(home), { timeout: BUSY_MILLISECONDS });
  try {
    db.exec('VACUUM');
    emptyLog(db);
  } finally {
    db.close();
  }
}

/** Empties the write-ahead log, which holds older versions of pages. False, at once, while anything reads from it. */
export function emptyLog(db: Database): boolean {
  db.pragma('busy_timeout = 0');
  try {
    return db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    db.pragma(`busy_timeout = ${BUSY_MILLISECONDS}`);
  }
}
