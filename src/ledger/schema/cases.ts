/** Cases, as folds of their events, and the outbox of Slack messages. */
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
    body TEXT NOT NULL,
    UNIQUE (channel, ts)
  ) STRICT;
`;
