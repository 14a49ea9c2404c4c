import { PlainError } from '../domain/errors.js';
import type { RecordedEvent } from '../domain/events.js';
import type { Ledger } from '../ledger/ledger.js';

/** The events of the case with this id, or with the only id that starts so: people quote its first eight characters. */
export function eventsOfReference(ledger: Ledger, reference: string): RecordedEvent[] {
  const start = reference.replace(/[\s`#]/g, '').toLowerCase();
  const [id, other] = ledger.db
    .prepare<[string, string], string>('SELECT DISTINCT case_id FROM events WHERE case_id BETWEEN ? AND ? LIMIT 2')
    .pluck()
    .all(start, `${start}~`);
  if (id === undefined || start === '') throw new PlainError(`There is no case ${reference}.`);
  if (other !== undefined && id !== start) {
    throw new PlainError(
      `More than one case starts with ${reference}, such as ${id} and ${other}. Give more of its id.`,
    );
  }
  return ledger.eventsOf(id);
}
