import { OPEN_STATES, shortId, TERMINAL } from '../cases/case.js';
import { complianceChannels } from '../cases/directory.js';
import { sinceRestore } from '../cases/recover.js';
import { LIBRARY_CHANGES } from '../domain/events.js';
import { plural } from '../domain/plural.js';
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
  const replaced = sinceRestore(ledger, 'ledger.reconciled').find(({ data }) => data.source === 'replaced_ledger');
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
    lost.length > 0 &&
      'No erasure can reach a lost question. Its text stays in Slack, and in any “replaced-” folder in the bot’s home, until someone deletes it there.',
    'Flags, marks, refusals to erase and votes on lifting legal holds made since are lost too, and standing answers are suspended.',
    describeLibraryLoss(replaced?.data.others),
    !replaced && 'If every answer was being held for review, run “/countersign hold” in place of resuming.',
    'It is paused until an approver runs “/countersign resume”.',
  ];
  ledger.transact(() => {
    outbox.alert(complianceChannels(policy), lines.filter(Boolean).join('\n'), `restored:${restored.at}`);
    for (const { reference, asker, state, channel } of lost) {
      if (!OPEN_STATES.some((open) => open === state) || channel === TERMINAL) continue;
      const text = `Your question of case ${reference} was lost when my record was restored from a backup, so it will not be answered. Please ask it again.`;
      outbox.alert([asker], text, `lost:${reference}`);
    }
  });
}

/** `lost` counts the replaced ledger's later events by type. Without that ledger, nothing says what changed. */
function describeLibraryLoss(lost: Record<string, number> | undefined): string | false {
  const advice = 'Publish again what was published since, and check which documents are in force.';
  if (!lost) return `Any change to the library made since is lost. ${advice}`;
  const count = LIBRARY_CHANGES.reduce((sum, type) => sum + (lost[type] ?? 0), 0);
  return count > 0 && `The record has lost ${plural(count, 'change')} to the library. ${advice}`;
}
