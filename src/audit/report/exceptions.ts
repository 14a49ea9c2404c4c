import { shortId } from '../../cases/case.js';
import { scopeInWords } from '../../cases/legal-holds.js';
import type { EventData, EventType, RecordedEvent } from '../../domain/events.js';
import type { EventReader } from '../../ledger/reader.js';
import type { ExportFilter } from '../filter.js';
import { isWithin, type Period, picksAmongCases } from '../filter.js';
import type { LocalTime } from '../local-time.js';
import { erasureInWords, lostInWords, personInWords, recoveryInWords } from '../story.js';
import { count } from './figures.js';
import { type Html, html, table } from './html.js';
import { entryOf } from './tally.js';

const LISTED = 100;

const PAUSES = { off: 'Resumed', hold_all: 'Holding every answer', answer_nothing: 'Answering nothing' };

/** Kinds marked `always` are shown even at zero, since an auditor will ask. */
type Kind<T extends EventType> = {
  heading: string;
  always?: true;
  detail(data: EventData[T], time: LocalTime): string;
};

const KINDS: { [T in EventType]?: Kind<T> } = {
  'action.refused': {
    heading: 'Refused votes and other refused actions',
    always: true,
    detail: (d) => `${d.action}: ${d.reason}`,
  },
  'case.expired': { heading: 'Expiries', always: true, detail: () => 'Nobody decided in time.' },
  'case.retracted': { heading: 'Retractions', always: true, detail: (d) => d.reason },
  'pause.changed': {
    heading: 'Pauses and resumptions',
    always: true,
    detail: (d) => [PAUSES[d.mode], d.reason].filter(Boolean).join(': '),
  },
  'case.failed': { heading: 'Faults', always: true, detail: (d) => d.message },
  'review.opened': { heading: 'Problems reported by staff', detail: (d) => d.detail },
  'case.flagged': { heading: 'Answers flagged after release', detail: (d) => d.notice },
  'message.undeliverable': { heading: 'Messages that could not be delivered', detail: (d) => `${d.kind}: ${d.cause}` },
  'case.erased': { heading: 'Erasures', always: true, detail: erasureInWords },
  'keep.placed': { heading: 'Legal holds', detail: (d) => `On ${scopeInWords(d.scope)}: ${d.reason}` },
  'keep.lifted': { heading: 'Legal holds lifted', detail: (d) => `Hold ${d.keep.slice(0, 8)}` },
  'standing.suspended': { heading: 'Standing answers suspended', detail: (d) => d.detail },
  'controls.changed': {
    heading: 'Changes to the controls',
    detail: (d) => [...d.weaker.map((change) => `Weaker: ${change}`), ...d.other].join(' '),
  },
  'loss.accepted': { heading: 'Losses that an operator accepted', detail: (d) => `The ${d.what}.` },
  'case.recovered': { heading: 'Decisions recovered after a restore', detail: recoveryInWords },
  'question.lost': { heading: 'Questions lost in a restore', detail: lostInWords },
  'ledger.broken': { heading: 'Breaks found in the ledger', detail: (d) => d.problems.join(' ') },
  'ledger.restored': {
    heading: 'Restores from backup',
    detail: (d, time) => `Whatever happened between ${time(d.backupAt)} and this restore is missing from the record.`,
  },
};

/** What departed from the routine within the period. */
export class Exceptions {
  readonly #found = new Map<string, { total: number; listed: RecordedEvent[] }>();

  constructor(
    private readonly period: Period,
    private readonly time: LocalTime,
  ) {}

  add(event: RecordedEvent): void {
    // A lost question is recorded at the restore, and belongs to the day on which it was asked too.
    const askedAt = event.type === 'question.lost' ? new Date(Number.parseFloat(event.data.ts) * 1000).toJSON() : null;
    if (!KINDS[event.type] || ![event.at, askedAt].some((at) => at && isWithin(this.period, at))) return;
    if (event.type === 'review.opened' && event.data.cause !== 'report') return;
    const found = entryOf(this.#found, event.type, () => ({ total: 0, listed: [] }));
    if (found.total++ < LISTED) found.listed.push(event);
  }

  /** Those that belong to no case. */
  addSystemEvents(snapshot: EventReader, filter: ExportFilter): void {
    // A legal hold's reason may tell of a customer outside the filter.
    const holds = picksAmongCases(filter) ? [] : (['keep.placed', 'keep.lifted'] as const);
    const events = snapshot.eventsAfter(0, [
      'action.refused',
      'pause.changed',
      'ledger.broken',
      'ledger.restored',
      'controls.changed',
      'loss.accepted',
      'question.lost',
      ...holds,
    ]);
    for (const event of events) if (event.case === null) this.add(event);
  }

  render(): Html {
    const groups = Object.entries(KINDS).map(([type, { heading, always }]) => {
      const { total, listed } = this.#found.get(type) ?? { total: 0, listed: [] };
      if (total === 0 && !always) return null;
      const rows = listed
        .sort((a, b) => a.seq - b.seq)
        .map((event) => [
          html`<time>${this.time(event.at).slice(0, 16)}</time>`,
          event.case && html`<a href="#case-${event.case}"><code>${shortId({ id: event.case })}</code></a>`,
          event.actor ? personInWords(event.actor) : 'Countersign',
          this.#detail(event),
        ]);
      return html`<h3>${heading} <span class="count">${count(total)}</span></h3>
        ${total > 0 && html`<div class="exceptions">${table(['When', 'Case', 'Who', 'What'], rows)}</div>`}
        ${total > LISTED && html`<p class="note">The first ${LISTED} are listed. events.jsonl has all, as ${type}.</p>`}`;
    });
    return html`${groups}`;
  }

  #detail<T extends EventType>({ type, data }: { type: T; data: EventData[T] }): string | undefined {
    const kind: (typeof KINDS)[T] = KINDS[type];
    return kind?.detail(data, this.time);
  }
}
