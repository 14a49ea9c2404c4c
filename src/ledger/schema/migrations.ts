import type { Database } from 'better-sqlite3';
import { PlainError } from '../../domain/errors.js';
import { CASES_SCHEMA } from './cases.js';
import { CATALOGUE_SCHEMA } from './catalogue.js';
import { ERASURE_SCHEMA } from './erasure.js';
import { EVENTS_SCHEMA } from './events.js';
import { FORMAT_2_SCHEMA } from './format-2.js';

/** "CSGN" in ASCII: marks the file as a ledger. */
const APPLICATION_ID = 0x4353474e;

/** Migration n takes the database to version n. A released one is never changed: add the next. */
const MIGRATIONS: readonly string[] = [
  [EVENTS_SCHEMA, CASES_SCHEMA, CATALOGUE_SCHEMA].join('\n'),
  FORMAT_2_SCHEMA + ERASURE_SCHEMA,
];

/** The database's version, 0 if it is empty. It writes nothing, so a file that it refuses is left as it was. */
export function knownVersion(db: Database): number {
  const { id, version, objects } = db
    .prepare(
      `SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
       FROM pragma_application_id, pragma_user_version`,
    )
    .get() as { id: number; version: number; objects: number };
  if (version > MIGRATIONS.length) {
    throw new PlainError(
      `${db.name} was written by a newer Countersign (ledger version ${version}; this one knows up to ` +
        `${MIGRATIONS.length}). It has not been changed. Upgrade Countersign to open it.`,
    );
  }
  if (objects > 0 && id !== APPLICATION_ID) throw new PlainError(`${db.name} is not a Countersign ledger.`);
  return version;
}

export function migrate(db: Database): void {
  if (knownVersion(db) === MIGRATIONS.length) return;
  db.transaction(() => {
    // Read again under the write lock: another process may have just done it.
    for (const migration of MIGRATIONS.slice(knownVersion(db))) db.exec(migration);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${MIGRATIONS.length}`);
  }).immediate();
}
