import { shortId } from '../cases/case.js';
import { complianceChannels } from '../cases/directory.js';
import type { Desk } from './desk.js';

const CASES_LISTED = 50;

/** Tells compliance, once, that the record went back in time, and which cases it may have forgotten the end of. */
export function announceRestore({ cases, policy, pause }: Desk): void {
  const restored = cases.ledger.latest('ledger.restored');
  if (!restored || pause.mode() === 'off') return;
  const held = cases.inState('held').map(shortId);
  const more = held.length > CASES_LISTED ? ` and ${held.length - CASES_LISTED} more` : '';
  const text = [
    `⚠️ Countersign was restored from the backup of ${restored.data.backupAt}, so its record lacks what happened after that.`,
    held.length > 0 &&
      `These cases show as waiting, but may have been decided since: ${held.slice(0, CASES_LISTED).join(', ')}${more}. Check their cards.`,
    'It is paused until an approver runs “/countersign resume”.',
  ];
  cases.outbox.alert(complianceChannels(policy), text.filter(Boolean).join(' '), `restored:${restored.at}`);
}
