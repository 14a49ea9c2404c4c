import { randomUUID } from 'node:crypto';
import type { EventData, Person, RecordedEvent } from '../../domain/events.js';
import { Refused } from '../../domain/refusal.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { Entry } from './entry.js';

export type RemovalDecision = EventData['removal.decided']['decision'];

/** Documents that left the documents folder together, and stay in search until someone says that they should go. */
export type Removal = EventData['removal.held'] & {
  decided: { decision: RemovalDecision; by: Person | null; at: string } | null;
  ended: EventData['removal.ended']['cause'] | null;
};

/** Fewer than `least` never count as much, and `always` do in a library of any size. */
const MUCH = { least: 3, share: 0.25, always: 20 };

function isMuch(count: number, total: number): boolean {
  return count >= MUCH.always || (count >= MUCH.least && count > total * MUCH.share);
}

/** A failed sync looks just like a mass withdrawal, so a person must tell them apart. The ledger is the only store. */
export class Removals {
  constructor(private readonly ledger: Ledger) {}

  find(id: string): Removal | null {
    const held = this.ledger.eventsAfter(0, ['removal.held']).find(({ data }) => data.removal === id);
    return held ? this.fold(held) : null;
  }

  /** At most one is open. */
  open(): Removal | null {
    const held = this.ledger.latest('removal.held');
    const removal = held && this.fold(held);
    return removal?.ended === null ? removal : null;
  }

  /**
   * Takes all that a scan of the documents folder found missing, and gives those that must stay. A document that is held
   * stays held while the others come back, since a sync may still be restoring it.
   */
  hold(missing: readonly Entry[], total: number): Entry[] {
    if (missing.length === 0 && !this.open()) return [];
    return this.ledger.transact(() => {
      const open = this.open();
      const listed = new Set(open?.documents.map(({ sha256 }) => sha256));
      const held = missing.filter(({ info }) => listed.has(info.sha256));
      const allowed = open?.decided?.decision === 'remove';
      if (isMuch(missing.length - held.length, total)) {
        const staying = missing.filter(({ info }) => !allowed || !listed.has(info.sha256));
        if (open) this.end(open, allowed ? 'removed' : 'widened', null);
        const documents = staying.map(({ info: { doc, sha256 } }) => ({ doc, sha256 }));
        const data = { removal: randomUUID(), documents, total };
        this.ledger.append({ type: 'removal.held', data, case: null, actor: null });
        return staying;
      }
      if (open && held.length === 0) this.end(open, 'returned', null);
      else if (open && allowed) this.end(open, 'removed', null);
      return allowed ? [] : held;
    });
  }

  /** The same for an operator's ingest of any other folder, which compliance is not asked about. */
  inDoubt(missing: readonly Entry[], total: number): Entry[] {
    const listed = new Set(this.open()?.documents.map(({ sha256 }) => sha256));
    return missing.filter(({ info }) => isMuch(missing.length, total) || listed.has(info.sha256));
  }

  /** The next scan carries out a decision to remove, so a document that has come back meanwhile is spared. */
  decide(id: string, decision: RemovalDecision, actor: Person | null): void {
    this.ledger.transact(() => {
      const open = this.open();
      if (open?.removal !== id) throw new Refused('outdated', 'This is over, so there is nothing left to decide.');
      if (open.decided?.decision === decision) {
        throw new Refused('repeated', `${open.decided.by?.name ?? 'Someone'} has already decided that.`);
      }
      this.ledger.append({ type: 'removal.decided', data: { removal: id, decision }, case: null, actor });
    });
  }

  /** For an operator who lets a scan remove whatever is missing. */
  override(missing: readonly Entry[], actor: Person | null): void {
    this.ledger.transact(() => {
      const open = this.open();
      const gone = new Set(missing.map(({ info }) => info.sha256));
      if (open) this.end(open, open.documents.some(({ sha256 }) => gone.has(sha256)) ? 'removed' : 'returned', actor);
    });
  }

  private end({ removal }: Removal, cause: NonNullable<Removal['ended']>, actor: Person | null): void {
    this.ledger.append({ type: 'removal.ended', data: { removal, cause }, case: null, actor });
  }

  private fold({ seq, data }: RecordedEvent<'removal.held'>): Removal {
    const removal: Removal = { ...data, decided: null, ended: null };
    for (const event of this.ledger.eventsAfter(seq, ['removal.decided', 'removal.ended'])) {
      if (event.data.removal !== data.removal) continue;
      if (event.type === 'removal.ended') removal.ended = event.data.cause;
      else removal.decided = { decision: event.data.decision, by: event.actor, at: event.at };
    }
    return removal;
  }
}
