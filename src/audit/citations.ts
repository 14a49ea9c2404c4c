import type { Passage } from '../domain/documents.js';
import type { RecordedEvent } from '../domain/events.js';

/** Each passage that any version of a case's answer cited, once. */
export function citedIn(events: readonly RecordedEvent[]): Passage[] {
  const cited = events.flatMap(({ data }) => ('evidence' in data ? data.evidence.cited : []));
  return cited.filter((passage, index) => index === cited.findIndex((other) => isSame(passage, other)));
}

function isSame(a: Passage, b: Passage): boolean {
  return a.sha256 === b.sha256 && a.page === b.page && a.text === b.text;
}
