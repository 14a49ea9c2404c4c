import type { Case } from '../../cases/case.js';
import { foldCase } from '../../cases/transition.js';
import type { RecordedEvent } from '../../domain/events.js';
import { decodeEvent, REFERENCE } from '../../ledger/body.js';
import { type Extent, redactedBodies, storedEventsOf, textsWithin } from '../../ledger/erase.js';
import { MAY_BE_WITHHELD } from '../../ledger/erasure-check.js';
import type { EventReader } from '../../ledger/reader.js';
import { contentTest } from '../examiner.js';
import { type ExportFilter, isFiltered, isWithin, matchesCase, type Period, periodOf } from '../filter.js';
import { WITHHELD } from './event-line.js';
import type { Slice } from './slice.js';

export interface SelectedCase {
  c: Case;
  events: RecordedEvent[];
}

/** The cases that a filter picks, read one at a time in the order asked. */
export class Selection {
  /** The number of each picked case's last event. */
  readonly lastEvents = new Map<string, number>();
  /** A follow-up's prompt repeats its thread, so it can quote a case that the filter leaves out. */
  readonly withheldTexts = new Set<string>();
  /** The same for format 1, where such text is in the body. By event number. */
  readonly redactedBodies = new Map<number, Buffer>();
  /** Cases left out whose erasure took text from a picked one, and must be shown to account for it. */
  readonly erasuresShown = new Set<string>();
  /** Cases that stayed open through the whole period with no event in it. */
  dormant = 0;
  readonly period: Period;

  constructor(
    private readonly snapshot: EventReader,
    readonly filter: ExportFilter,
    readonly slice: Slice | null = null,
  ) {
    this.period = periodOf(filter);
  }

  *cases(): Generator<SelectedCase> {
    const { db } = this.snapshot;
    const asked = db
      .prepare<[object], string>(
        `SELECT case_id FROM events WHERE type = 'case.asked' AND seq > :after AND at >= :start AND at < :end ORDER BY seq`,
      )
      .pluck();
    const quotedBy = db
      .prepare<[string], string>('SELECT DISTINCT quoted FROM events JOIN quotations USING (seq) WHERE case_id = ?')
      .pluck();
    const bounds = {
      after: this.slice?.after.seq ?? 0,
      start: (this.slice && this.period.start) ?? '',
      end: this.period.end ?? '~',
    };
    const hasContent = contentTest(this.snapshot, this.filter);
    for (const id of asked.iterate(bounds)) {
      const read = this.#read(id);
      if (!read) continue;
      const { c, events } = read;
      const matches = matchesCase(this.filter, c) && hasContent(events);
      if (matches && events.some(({ at }) => isWithin(this.period, at))) {
        this.lastEvents.set(id, events.at(-1)?.seq ?? 0);
        // A case quotes only earlier ones, so it is known by now which of them are picked.
        const outside = isFiltered(this.filter) ? quotedBy.all(id).filter((other) => !this.lastEvents.has(other)) : [];
        yield outside.length > 0 ? this.#withoutQuotations(id, outside) : read;
      } else if (matches && (!c.ending || c.ending.at >= (this.period.start ?? ''))) {
        this.dormant++;
      }
    }
  }

  #isInSlice({ seq }: { seq: number }): boolean {
    return !this.slice || seq <= this.slice.until;
  }

  /** Verification has already reported a case that cannot be read, and the rest must still be exported. */
  #read(id: string): SelectedCase | null {
    try {
      const events = this.snapshot.eventsOf(id).filter((event) => this.#isInSlice(event));
      const c = foldCase(events);
      return c && { c, events };
    } catch {
      return null;
    }
  }

  /** Withholds what erasing the quoted cases would take from this one, and reads it as the export will show it. */
  #withoutQuotations(id: string, outside: readonly string[]): SelectedCase {
    const { snapshot } = this;
    for (const other of outside) this.erasuresShown.add(other);
    const stored = storedEventsOf(snapshot.db, id).filter((event) => this.#isInSlice(event));
    const extents = new Map(stored.map((event) => [event, 'quoting' as Extent]));
    for (const hash of textsWithin(snapshot, extents)) this.withheldTexts.add(hash);
    for (const [{ seq, type }, body] of redactedBodies(snapshot, extents, WITHHELD)) {
      if (MAY_BE_WITHHELD.has(type)) this.redactedBodies.set(seq, Buffer.from(body));
    }
    const events = stored.map((event) => {
      const body = this.redactedBodies.get(event.seq)?.toString() ?? event.body;
      const shown = body.replace(REFERENCE, (reference, _, hash) =>
        this.withheldTexts.has(hash) ? JSON.stringify(WITHHELD) : reference,
      );
      return decodeEvent(event, shown, (hash) => snapshot.text(hash));
    });
    return { c: foldCase(events) as Case, events };
  }
}
