import { complianceChannels } from '../cases/directory.js';
import { runningMode } from '../cases/pause.js';
import type { PauseMode } from '../domain/events.js';
import { Refused } from '../domain/refusal.js';
import { messageKey } from '../outbox/message.js';
import { type Desk, inRole } from './desk.js';
import { resumeTimers } from './timers.js';

export const PAUSE_MEANING: Record<PauseMode, string> = {
  off: 'Countersign is answering normally.',
  hold_all: 'Countersign is holding every answer for review.',
  answer_nothing: 'Countersign is paused and answers nothing.',
};

/** Gives the mode that is now in force. Ending a pause goes back to holding everything, if that came before it. */
export function setPause(desk: Desk, user: string, wanted: PauseMode, reason: string): Promise<PauseMode> {
  const { cases, pause, policy } = desk;
  return inRole(desk, { user, role: 'approver' }, 'pause', (officer) =>
    cases.ledger.transact(() => {
      if (pause.ledgerBroken) throw new Refused('paused', `${pause.stopped()} An operator must restore it first.`);
      const changes = cases.ledger.eventsAfter(0, ['pause.changed']);
      const lastRunning = changes.findLastIndex(({ data }) => data.mode !== 'answer_nothing');
      const pausedAt = changes[lastRunning + 1]?.at;
      const mode = wanted === 'off' && pausedAt ? runningMode(cases.ledger) : wanted;
      if (pause.mode() === mode) throw new Refused('repeated', `Nothing was changed: ${PAUSE_MEANING[mode]}`);
      cases.ledger.append({ type: 'pause.changed', case: null, actor: officer, data: { mode, reason } });
      if (pausedAt) resumeTimers(desk, pausedAt);
      const why = reason ? ` Reason: ${reason}` : '';
      cases.outbox.alert(complianceChannels(policy), `${PAUSE_MEANING[mode]} Set by ${officer.name}.${why}`);
      // The steps of an answer that is waiting to be delivered say why it waits.
      for (const { content, caseId } of cases.outbox.waiting()) {
        if (content.kind === 'outcome' && caseId) cases.outbox.refresh(messageKey('progress', caseId));
      }
      return mode;
    }),
  );
}

/** Stops releases, and tells compliance once for each start of the bot. */
export function ledgerBroke({ cases, pause, policy }: Desk, problems: string[]): void {
  if (pause.ledgerBroken) return;
  pause.ledgerBroken = true;
  cases.ledger.transact(() => {
    cases.ledger.append({ type: 'ledger.broken', case: null, actor: null, data: { problems } });
    const text = `The ledger failed verification, so Countersign has stopped releasing answers. ${problems[0]} An operator should run “countersign audit verify” and restore from a backup.`;
    cases.outbox.alert(complianceChannels(policy), text);
  });
}
