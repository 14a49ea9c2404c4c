/** Cases, as folds of their events; the tables that find them; and the outbox of Slack messages. */
export const CASES_SCHEMA = `
  CREATE TABLE cases (
    id TEXT PRIMARY KEY,
    channel TEXT NOT NULL,
    ts TEXT NOT NULL,
    thread TEXT NOT NULL,
    asker TEXT NOT NULL,
    state TEXT NOT NULL,
    asked_at TEXT NOT NULL,
    held_at TEXT,
    due_at TEXT,
    cost_usd REAL NOT NULL DEFAULT 0,
    body TEXT NOT NULL,
    UNIQUE (channel, ts)
  ) STRICT;
  CREATE INDEX cases_by_thread ON cases (channel, thread);
  CREATE INDEX cases_by_asker ON cases (asker, asked_at, state);
  CREATE INDEX cases_by_state ON cases (state, asked_at);
  CREATE INDEX cases_held ON cases (held_at) WHERE held_at IS NOT NULL;
  CREATE INDEX cases_due ON cases (due_at) WHERE due_at IS NOT NULL;
  CREATE INDEX cases_paid ON cases (asked_at, cost_usd) WHERE cost_usd > 0;

  CREATE TABLE citations (
    sha256 TEXT NOT NULL,
    case_id TEXT NOT NULL,
    PRIMARY KEY (sha256, case_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE reviews (
    review TEXT NOT NULL,
    case_id TEXT NOT NULL,
    open INTEGER NOT NULL,
    PRIMARY KEY (review, case_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX reviews_open ON reviews (case_id) WHERE open = 1;

  CREATE VIRTUAL TABLE precedents USING fts5 (question, case_id UNINDEXED, tokenize = 'porter unicode61');

  CREATE TABLE outbox (
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    case_id TEXT,
    asker TEXT,
    content TEXT NOT NULL,
    channel TEXT NOT NULL,
    thread TEXT,
    priority INTEGER NOT NULL,
    created_at TEXT NOT NULL,
    wanted INTEGER NOT NULL DEFAULT 1,
    delivered INTEGER NOT NULL DEFAULT 0,
    parts TEXT NOT NULL DEFAULT '[]',
    plain INTEGER NOT NULL DEFAULT 0,
    attempts INTEGER NOT NULL DEFAULT 0,
    retry_at TEXT,
    abandoned TEXT
  ) STRICT;
  CREATE INDEX outbox_waiting ON outbox (created_at) WHERE wanted > delivered AND abandoned IS NULL;

  CREATE TABLE bookmarks (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
`;
