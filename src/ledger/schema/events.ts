/** The chain, and the repeated texts that its bodies name. docs/format.md describes both. */
export const EVENTS_SCHEMA = `
  CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    type TEXT NOT NULL,
    case_id TEXT,
    body_hash TEXT NOT NULL,
    prev TEXT NOT NULL,
    hash TEXT NOT NULL,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX events_by_case ON events (case_id) WHERE case_id IS NOT NULL;
  CREATE INDEX events_by_type ON events (type);

  CREATE TABLE texts (
    id INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL
  ) STRICT;

  CREATE TRIGGER events_no_update BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER events_no_delete BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER texts_no_update BEFORE UPDATE ON texts
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER texts_no_delete BEFORE DELETE ON texts
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;

  -- INSERT OR REPLACE would remove a row without firing a delete trigger.
  CREATE TRIGGER events_at_end BEFORE INSERT ON events
    WHEN NEW.seq IS NOT (SELECT coalesce(max(seq), 0) + 1 FROM events)
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER texts_once BEFORE INSERT ON texts
    WHEN EXISTS (SELECT 1 FROM texts WHERE hash = NEW.hash OR id = NEW.id)
    BEGIN SELECT RAISE(IGNORE); END;
`;
