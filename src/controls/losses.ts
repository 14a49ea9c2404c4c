import { complianceChannels } from '../cases/directory.js';
import type { Desk } from '../desk/desk.js';
import { UsageError } from '../domain/errors.js';
import { sha256 } from '../domain/hash.js';
import { describeLostOriginals, hasLedger, lostOriginals } from '../ledger/losses.js';
import { readSnapshot } from '../ledger/open.js';
import type { Policy } from '../policy/policy.js';
import { announceChanges, isPolicyLost } from './changes.js';

const POLICY_LOST =
  'The bot last ran under the firm’s own policy, and now has only the built-in one: COUNTERSIGN_POLICY is unset, or its file is empty. Put it back, or run "countersign accept policy" if this is meant.';

export function refuseLostPolicy(home: string, policy: Policy): void {
  if (hasLedger(home) && readSnapshot(home, (ledger) => isPolicyLost(ledger, policy)))
    throw new UsageError(POLICY_LOST);
}

/** Call it after a scan, which stores the current versions again. Compliance hears of each loss once. */
export function announceLostOriginals({ cases, policy }: Desk): string | null {
  const lost = lostOriginals(cases.ledger, cases.ledger.home);
  if (lost.length === 0) return null;
  const text = describeLostOriginals(lost);
  const key = `originals:${sha256(lost.map((version) => version.sha256).join())}`;
  cases.outbox.announce(complianceChannels(policy), { kind: 'controls', weaker: [text], other: [] }, key);
  return text;
}

/** When the whole home folder is gone, as on a volume that was not mounted, only Slack remembers. */
export async function announceLostHome(desk: Desk, hasPostedIn: (channel: string) => Promise<boolean>): Promise<void> {
  const { cases, policy } = desk;
  if (cases.ledger.latest('bot.started') || cases.ledger.latest('loss.accepted')) return;
  const text =
    'Countersign has started on an empty record, though it has posted here before. Earlier cases, legal holds and any pause are unknown to it. If that is not meant, ask the operator to check COUNTERSIGN_HOME.';
  const posted = await Promise.all(complianceChannels(policy).map(hasPostedIn));
  if (posted.includes(true)) announceChanges(desk, [{ text, weaker: true }]);
}
