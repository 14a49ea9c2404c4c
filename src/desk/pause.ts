import { complianceChannels } from '../cases/directory.js';
import { keyOf } from '../cases/letters.js';
import type { PauseMode } from '../domain/events.js';
import { type Desk, inRole, Refusal } from './desk.js';

export const PAUSE_MEANING: Record<PauseMode, string> = {
  off: 'Countersign is answering normally.',
  hold_all: 'Countersign is holding every answer for review.',
  answer_nothing: 'Countersign is paused and answers nothing.',
};

export function setPause(desk: Desk, user: string, mode: PauseMode, reason: string): Promise<void> {
  const { cases, brake, policy } = desk;
  return inRole(desk, { user, role: 'approver' }, 'pause', (officer) =>
    cases.ledger.transact(() => {
      if (brake.ledgerBroken) throw new Refusal(`${brake.stopped()} An operator must restore it first.`);
      if (brake.mode() === mode) throw new Refusal(`Nothing was changed: ${PAUSE_MEANING[mode]}`);
      cases.ledger.append({ type: 'pause.changed', case: null, actor: officer, data: { mode, reason } });
      const why = reason ? ` Reason: ${reason}` : '';
      cases.outbox.alert(complianceChannels(policy), `${PAUSE_MEANING[mode]} Set by ${officer.name}.${why}`);
      // The steps of an answer that is waiting to be delivered say why it waits.
      for (const { content, caseId } of cases.outbox.waiting()) {
        if (content.kind === 'outcome' && caseId) cases.outbox.refresh(keyOf('progress', caseId));
      }
    }),
  );
}

/** Stops releases, and tells compliance once for each start of the bot. */
export function ledgerBroke({ cases, brake, policy }: Desk, problems: string[]): void {
  if (brake.ledgerBroken) return;
  brake.ledgerBroken = true;
  cases.ledger.transact(() => {
    cases.ledger.append({ type: 'ledger.broken', case: null, actor: null, data: { problems } });
    const text = `The ledger failed verification, so Countersign has stopped releasing answers. ${problems[0]} An operator should run “countersign audit verify” and restore from a backup.`;
    cases.outbox.alert(complianceChannels(policy), text);
  });
}
