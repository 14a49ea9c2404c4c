// What a restored ledger takes from sources that know more. Nothing here can release a text or undo a control.
import type { CaseEvents, EventData, RecordedEvent } from '../domain/events.js';
import type { Ledger } from '../ledger/ledger.js';
import { isOpen } from './case.js';
import type { CaseStore } from './store.js';

export type LostQuestion = EventData['question.lost'];

/** Closes a case as it really closed, so that it cannot be decided again. */
export function recoverEnding(cases: CaseStore, id: string, data: CaseEvents['case.recovered']): void {
  const c = cases.get(id);
  if (isOpen(c) || (c.state === 'released' && data.state === 'retracted'))
    cases.record(id, { type: 'case.recovered', data });
}

export function eraseAgain(cases: CaseStore, id: string): void {
  if (!cases.ledger.isErased(id)) cases.erase(id, { cause: 'restore', officers: [], actor: null });
}

/** Events of these types since the latest restore. */
export function sinceRestore<T extends 'question.lost' | 'case.recovered' | 'case.erased' | 'ledger.reconciled'>(
  ledger: Ledger,
  type: T,
): RecordedEvent<T>[] {
  const restored = ledger.latest('ledger.restored');
  return restored ? ledger.eventsAfter(restored.seq, [type]) : [];
}

/** Names each once, though several sources, and later restores, may know of it. */
export function recordLost(ledger: Ledger, questions: readonly LostQuestion[]): void {
  if (questions.length === 0) return;
  ledger.transact(() => {
    const named = new Set(ledger.eventsAfter(0, ['question.lost']).map(({ data }) => `${data.channel} ${data.ts}`));
    for (const data of questions) {
      if (!named.has(`${data.channel} ${data.ts}`))
        ledger.append({ type: 'question.lost', case: null, actor: null, data });
      named.add(`${data.channel} ${data.ts}`);
    }
  });
}
