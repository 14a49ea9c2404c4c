import type { Case } from '../../cases/case.js';
import { foldCase } from '../../cases/transition.js';
import type { RecordedEvent } from '../../domain/events.js';
import { sha256 } from '../../domain/hash.js';
import type { EventReader } from '../../ledger/reader.js';
import { type ExportFilter, isWithin, matchesCase, type Period, periodOf } from '../filter.js';

/** How much of an earlier text is looked for in a prompt, and how many texts of a conversation are remembered. */
const OPENING_LENGTH = 60;
const REMEMBERED = 200;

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
  /** Cases that stayed open through the whole period with no event in it. */
  dormant = 0;
  readonly period: Period;
  /** By conversation, how the questions and answers of the cases left out begin. */
  readonly #openings = new Map<string, string[]>();

  constructor(
    private readonly snapshot: EventReader,
    readonly filter: ExportFilter,
  ) {
    this.period = periodOf(filter);
  }

  *cases(): Generator<SelectedCase> {
    const asked = this.snapshot.db
      .prepare<[{ end: string | null }], string>(
        `SELECT case_id FROM events WHERE type = 'case.asked' AND (:end IS NULL OR at < :end) ORDER BY seq`,
      )
      .pluck();
    for (const id of asked.iterate({ end: this.period.end })) {
      const read = this.#read(id);
      if (!read) continue;
      const { c, events } = read;
      const matches = matchesCase(this.filter, c);
      if (matches && events.some(({ at }) => isWithin(this.period, at))) {
        this.lastEvents.set(id, events.at(-1)?.seq ?? 0);
        this.#withholdQuotations(read);
        yield read;
      } else {
        if (matches && (!c.ending || c.ending.at >= (this.period.start ?? ''))) this.dormant++;
        this.#remember(c);
      }
    }
  }

  /** Verification has already reported a case that cannot be read, and the rest must still be exported. */
  #read(id: string): SelectedCase | null {
    try {
      const events = this.snapshot.eventsOf(id);
      const c = foldCase(events);
      return c && { c, events };
    } catch {
      return null;
    }
  }

  #remember(c: Case): void {
    const texts = c.release && c.draft ? [c.question, c.draft.text] : [c.question];
    const openings = [...(this.#openings.get(conversationOf(c)) ?? []), ...texts.map(openingOf).filter(Boolean)];
    this.#openings.set(conversationOf(c), openings.slice(-REMEMBERED));
  }

  #withholdQuotations({ c, events }: SelectedCase): void {
    const openings = this.#openings.get(conversationOf(c));
    if (!openings) return;
    const messages = new Set(events.flatMap((event) => (event.type === 'model.called' ? event.data.messages : [])));
    for (const message of messages) {
      const letters = lettersOf(message);
      if (openings.some((opening) => letters.includes(opening))) this.withheldTexts.add(sha256(message));
    }
  }
}

function conversationOf({ channel, thread, direct }: Case): string {
  return direct ? channel : `${channel} ${thread}`;
}

function openingOf(text: string): string {
  return lettersOf(JSON.stringify(text.slice(0, OPENING_LENGTH * 4))).slice(0, OPENING_LENGTH);
}

/** A quotation is found however often it was escaped or wrapped on its way into a prompt. */
function lettersOf(json: string): string {
  return json.replace(/\\+(u[0-9a-f]{4}|[bfnrt])|[^\p{L}\p{N}]/gu, '');
}
