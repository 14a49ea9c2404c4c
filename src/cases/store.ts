import { randomUUID } from 'node:crypto';
import type { Attachment } from '../domain/attachments.js';
import type { CaseEvents, CaseFact, Fact, Person } from '../domain/events.js';
import { eraseText } from '../ledger/erase.js';
import type { Ledger } from '../ledger/ledger.js';
import type { ProjectedTable } from '../ledger/projection.js';
import { Outbox } from '../outbox/outbox.js';
import type { Case } from './case.js';
import { enqueueMessages } from './messages.js';
import { caseTables, rebuildOutdated } from './projections.js';
import { CaseQueries } from './queries.js';
import type { CaseEvent, CaseEventType } from './rules.js';
import { checkUse } from './rules.js';
import { foldCase, transition } from './transition.js';

/** Runs inside the writer's transaction, so it may only count or schedule work. */
type Listener = (c: Case, event: CaseEvent) => void;

/** The only writer of cases. A state change, its event and its outbox rows commit together. */
export class CaseStore extends CaseQueries {
  readonly outbox: Outbox;
  private readonly tables: ProjectedTable<Case>[];
  private readonly listeners: Listener[] = [];

  constructor(ledger: Ledger) {
    super(ledger);
    this.outbox = new Outbox(ledger);
    this.tables = caseTables(ledger.db);
    this.rebuildOutdated();
  }

  rebuildOutdated(): void {
    rebuildOutdated(this.ledger, this.tables);
  }

  onRecorded(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** Opens a case for the message, or returns the one that it already has. */
  open(asker: Person, asked: CaseEvents['case.asked']): Case {
    return this.ledger.transact(
      () =>
        this.forMessage(asked.channel, asked.ts) ??
        this.apply(randomUUID(), null, { type: 'case.asked', data: asked }, asker),
    );
  }

  /** The same, for a question that may have come with files. */
  openWithFiles(asker: Person, asked: Omit<CaseEvents['case.asked'], 'attachments'>, files: Attachment[]): Case {
    return this.ledger.transact(() => {
      const c = this.open(asker, { ...asked, attachments: files.map(({ name }) => name) });
      const isNew = files.length > 0 && c.files.length === 0;
      return isNew ? this.record(c.id, { type: 'case.attached', data: { files } }, asker) : c;
    });
  }

  record(id: string, fact: CaseFact, actor: Person | null = null): Case {
    return this.ledger.transact(() => this.apply(id, this.get(id), fact, actor));
  }

  /** Records part of a run. It decides nothing, so it need not wait for the disk. */
  recordWithoutSync(id: string, fact: Fact<'model.called' | 'tool.called' | 'case.screened'>): Case {
    return this.ledger.transactWithoutSync(() => this.apply(id, this.get(id), fact, null));
  }

  /** Takes the case's text out of the events and of every table, and has each message that shows it redrawn. */
  erase(id: string, grounds: Parameters<typeof eraseText>[2]): Case {
    return this.ledger.transact(() => {
      const { event, others } = eraseText(this.ledger, id, grounds);
      for (const other of others) this.outbox.refreshCase(this.refold(other).id);
      this.outbox.forget(id);
      return this.announce(this.refold(id), event);
    });
  }

  private refold(id: string): Case {
    const before = this.get(id);
    const after = foldCase(this.ledger.eventsOf(id)) ?? before;
    for (const table of this.tables) table.apply(before, after);
    return after;
  }

  private apply(id: string, before: Case | null, fact: CaseFact, actor: Person | null): Case {
    if (before && fact.type === 'standing.used') checkUse(this.get(fact.data.answer).standing, before, fact.data);
    const event = this.ledger.append<CaseEventType>({ ...fact, case: id, actor });
    const after = transition(before, event);
    for (const table of this.tables) table.apply(before, after);
    return this.announce(after, event);
  }

  private announce(c: Case, event: CaseEvent): Case {
    if (c.origin === 'slack') enqueueMessages(this, c, event);
    for (const listener of this.listeners) listener(c, event);
    return c;
  }
}
