/** Where a case's words stand in Slack, so that erasing it can find them. */
export const ERASURE_SCHEMA = `
  CREATE INDEX outbox_by_case ON outbox (case_id) WHERE case_id IS NOT NULL;

  -- The outbox messages that have shown the words of another case, by the first eight characters of its id.
  CREATE TABLE quoting_messages (reference TEXT NOT NULL, message TEXT NOT NULL, PRIMARY KEY (reference, message))
    STRICT, WITHOUT ROWID;
  WITH RECURSIVE labels (case_id, reference, rest) AS (
    SELECT case_id, NULL, body FROM events WHERE type = 'message.delivered' AND instr(body, '(quotes ')
    UNION ALL
    SELECT case_id, substr(rest, instr(rest, '(quotes ') + instr(substr(rest, instr(rest, '(quotes ')), ')') - 9, 8),
      substr(rest, instr(rest, '(quotes ') + 8)
    FROM labels WHERE instr(rest, '(quotes '))
  INSERT OR IGNORE INTO quoting_messages
    SELECT reference, outbox.id FROM labels CROSS JOIN outbox ON outbox.key = 'card:' || labels.case_id
    WHERE reference IS NOT NULL;

  CREATE TABLE uploads (
    case_id TEXT NOT NULL,
    file TEXT NOT NULL,
    erased INTEGER NOT NULL,
    refused TEXT,
    PRIMARY KEY (case_id, file)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX uploads_by_file ON uploads (file);
  CREATE INDEX uploads_to_delete ON uploads (file) WHERE erased = 1 AND refused IS NULL;
`;
