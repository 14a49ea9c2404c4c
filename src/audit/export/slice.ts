import type { RecordedEvent } from '../../domain/events.js';
import { EMPTY_HEAD, type Stretch } from '../../ledger/header.js';
import type { EventReader } from '../../ledger/reader.js';
import type { Period } from '../filter.js';

/** The part of the chain that holds a period's questions, between two checkpoints. */
export interface Slice extends Stretch {
  /** Null where it begins with the chain, or ends with it. */
  opening: RecordedEvent<'checkpoint.signed'> | null;
  closing: RecordedEvent<'checkpoint.signed'> | null;
}

/** It goes on until each of the cases has had its outcome, and any erasure that took its text. */
const NEEDED = `
  WITH asked AS MATERIALIZED (
    SELECT seq, case_id FROM events WHERE type = 'case.asked' AND at >= :start AND at < :end)
  SELECT (SELECT min(seq) FROM asked) AS first, max(seq) AS last FROM (
    SELECT events.seq FROM asked CROSS JOIN events INDEXED BY events_by_case USING (case_id)
      WHERE type GLOB 'case.*' AND type NOT IN ('case.flagged', 'case.amended')
    UNION ALL
    SELECT erasure.seq FROM asked CROSS JOIN events INDEXED BY events_by_case USING (case_id)
      CROSS JOIN quotations USING (seq)
      CROSS JOIN events AS erasure ON erasure.case_id = quoted AND erasure.type = 'case.erased')`;

export function findSlice(snapshot: EventReader, period: Period): Slice {
  const start = period.start ?? '';
  const { end } = period;
  const { first, last } = snapshot.db.prepare(NEEDED).get({ start, end: end ?? '~' }) as Record<string, number | null>;
  const checkpoints = snapshot.eventsAfter(0, ['checkpoint.signed']);
  const opening =
    checkpoints.findLast(({ at, seq }) => at < start && seq < (first ?? Number.POSITIVE_INFINITY)) ?? null;
  const closing = checkpoints.find(({ at, seq }) => at >= (end ?? '~') && seq > (last ?? opening?.seq ?? 0)) ?? null;
  const after = opening ? { seq: opening.data.seq, hash: opening.data.hash } : EMPTY_HEAD;
  return { after, until: closing?.seq ?? snapshot.head().seq, opening, closing };
}
