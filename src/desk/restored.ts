import { shortId, TERMINAL } from '../cases/case.js';
import { complianceChannels } from '../cases/directory.js';
import { sinceRestore } from '../cases/recover.js';
import type { Desk } from './desk.js';

const CASES_LISTED = 50;

/** Tells compliance, once, that the record went back in time and what that cost, and tells each asker left waiting. */
export function announceRestore({ cases, policy, pause }: Desk): void {
  const { ledger, outbox } = cases;
  const restored = ledger.latest('ledger.restored');
  if (!restored || pause.mode() === 'off') return;
  const listed = (what: string, names: string[]): string | false => {
    const more = names.length > CASES_LISTED ? ` and ${names.length - CASES_LISTED} more` : '';
    return names.length > 0 && `${what}: ${names.slice(0, CASES_LISTED).join(', ')}${more}.`;
  };
  const reference = (event: { case: string | null }): string => shortId({ id: event.case ?? '' });
  const lost = sinceRestore(ledger, 'question.lost').map(({ data }) => data);
  const lines = [
    `⚠️ Countersign was restored from the backup of ${restored.data.backupAt}, so its record lacks what happened after that.`,
    listed(
      'Decided since, and they stay so',
      sinceRestore(ledger, 'case.recovered').map((each) => `${reference(each)} (${each.data.state})`),
    ),
    listed('Erased since, and erased again', sinceRestore(ledger, 'case.erased').map(reference)),
    listed(
      'Lost, as they were asked since',
      lost.flatMap(({ reference, state }) => (reference ? `${reference} (${state})` : [])),
    ),
    listed('Still waiting, without any vote, edit or reply made since', cases.inState('held').map(shortId)),
    'Flags, marks and the lifting of legal holds made since are lost too, and standing answers are suspended.',
    'It is paused until an approver runs “/countersign resume”.',
  ];
  ledger.transact(() => {
    outbox.alert(complianceChannels(policy), lines.filter(Boolean).join('\n'), `restored:${restored.at}`);
    for (const { reference, asker, state, channel } of lost) {
      if ((state !== 'held' && state !== 'running') || channel === TERMINAL) continue;
      const text = `Your question of case ${reference} was lost when my record was restored from a backup, so it will not be answered. Please ask it again.`;
      outbox.alert([asker], text, `lost:${reference}`);
    }
  });
}
