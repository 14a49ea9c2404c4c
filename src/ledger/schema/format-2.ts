/** Erasure alone may take text out, straight after the event that records it. */
const NOT_ERASING = "(SELECT type FROM events ORDER BY seq DESC LIMIT 1) IS NOT 'case.erased'";

/** Takes the ledger from format 1 to format 2. No event is rewritten. docs/format.md describes both. */
export const FORMAT_2_SCHEMA = `
  -- An erased text keeps its row, empty, so that it can be told from one that was lost.
  ALTER TABLE texts ADD COLUMN salt TEXT;
  ALTER TABLE texts ADD COLUMN case_id TEXT;
  ALTER TABLE texts ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX texts_by_case ON texts (case_id, octet_length(text)) WHERE case_id IS NOT NULL;
  CREATE INDEX events_erased ON events (case_id) WHERE type = 'case.erased';

  -- The events that repeat the words of another case.
  CREATE TABLE quotations (quoted TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (quoted, seq)) STRICT, WITHOUT ROWID;
  CREATE INDEX quotations_by_event ON quotations (seq);

  -- Format 1 shared every stored text between cases, so one can go only with the last event that names it.
  CREATE TABLE format_1_uses (text_id INTEGER NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (text_id, seq))
    STRICT, WITHOUT ROWID;
  INSERT OR IGNORE INTO format_1_uses
    SELECT texts.id, seq
    FROM events, json_tree(iif(instr(body, '{"$text":') AND json_valid(body), body, '{}')) AS node
    CROSS JOIN texts ON texts.hash = node.atom WHERE node.key = '$text';

  -- Format 1 did not record what a prompt quoted. It was the earlier cases of the thread, and the case from whose
  -- answer the thread hangs.
  CREATE TEMP TABLE threads AS
    SELECT case_id, seq, type, body ->> '$.data.channel' AS channel,
      body ->> iif(type = 'case.asked', '$.data.thread', '$.data.ts') AS thread
    FROM events
    WHERE type IN ('case.asked', 'message.delivered') AND case_id IS NOT NULL AND json_valid(body)
      AND (type = 'case.asked' OR body ->> '$.data.kind' = 'outcome');
  CREATE INDEX temp.threads_by_place ON threads (channel, thread);
  INSERT OR IGNORE INTO quotations
    SELECT earlier.case_id, call.seq
    FROM threads AS later
    JOIN threads AS earlier USING (channel, thread)
    CROSS JOIN events AS call INDEXED BY events_by_case ON call.case_id = later.case_id AND call.type = 'model.called'
    WHERE later.type = 'case.asked' AND earlier.seq < later.seq AND earlier.case_id != later.case_id;
  DROP TABLE threads;

  -- A recall's list, which belongs to no case, gave the first eight characters of the id of each case that it quoted.
  WITH RECURSIVE mentions (seq, rest) AS (
    SELECT seq, body FROM events WHERE type = 'message.delivered' AND case_id IS NULL
    UNION ALL
    SELECT seq, substr(rest, instr(rest, 'Case ') + 5) FROM mentions WHERE instr(rest, 'Case '))
  INSERT OR IGNORE INTO quotations
    SELECT cases.id, seq FROM mentions
    CROSS JOIN cases ON cases.id BETWEEN substr(rest, 1, 8) AND substr(rest, 1, 8) || '~';

  DROP TRIGGER events_no_update;
  DROP TRIGGER texts_no_update;
  DROP TRIGGER texts_no_delete;
  CREATE TRIGGER events_no_update BEFORE UPDATE OF seq, at, type, case_id, body_hash, prev, hash ON events
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER bodies_no_update BEFORE UPDATE OF body ON events WHEN ${NOT_ERASING}
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER texts_no_update BEFORE UPDATE ON texts WHEN NEW.text != '' OR ${NOT_ERASING}
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER texts_no_delete BEFORE DELETE ON texts WHEN ${NOT_ERASING}
    BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
  CREATE TRIGGER events_in_format_2 BEFORE INSERT ON events WHEN NOT instr(NEW.body, '"format":2')
    BEGIN SELECT RAISE(ABORT, 'the ledger has been upgraded: restart with the newer Countersign'); END;
`;

/** Lets a ledger that is still in format 1 be read like any other, without changing it. */
export const FORMAT_1_AS_2 = `
  CREATE TEMP VIEW texts AS SELECT *, NULL AS salt, NULL AS case_id, 0 AS erased FROM main.texts;
`;
