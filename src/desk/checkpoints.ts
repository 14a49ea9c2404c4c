import { complianceChannels } from '../cases/directory.js';
import type { Person } from '../domain/events.js';
import { Refused } from '../domain/refusal.js';
import { signCheckpoint } from '../ledger/checkpoint.js';
import type { SigningKey } from '../ledger/key.js';
import { PRIORITY } from '../outbox/message.js';
import type { Desk } from './desk.js';

const BOOKMARK = 'checkpoint_posted_at';
const DAY = 86_400_000;

/** Signs the chain's head and posts it to compliance, where whoever holds the ledger's file cannot rewrite it. */
export function postCheckpoint({ cases, policy, pause }: Desk, key: SigningKey, by: Person | null): void {
  if (pause.ledgerBroken) throw new Refused('paused', 'The ledger failed verification, so it will not be signed.');
  cases.ledger.transact(() => {
    const { data, at, seq } = signCheckpoint(cases.ledger, key, by);
    const content = { kind: 'checkpoint', seq: data.seq, token: data.token } as const;
    // An auditor who asks for one may not be in the compliance channel.
    for (const channel of [...complianceChannels(policy), ...(by ? [by.id] : [])]) {
      cases.outbox.enqueue({
        key: `checkpoint:${seq}:${channel}`,
        content,
        channel,
        thread: null,
        priority: PRIORITY.notice,
      });
    }
    cases.setBookmark(BOOKMARK, at);
  });
}

/** The first is posted a day after the first start. */
export function postDailyCheckpoint(desk: Desk, key: SigningKey): void {
  const now = desk.cases.ledger.clock();
  const last = desk.cases.bookmark(BOOKMARK);
  if (last === null) desk.cases.setBookmark(BOOKMARK, now.toISOString());
  // A bookmark in the future was written by a clock that was ahead, and must not put off the next checkpoint.
  else if (Math.abs(now.getTime() - Date.parse(last)) >= DAY && !desk.pause.ledgerBroken)
    postCheckpoint(desk, key, null);
}
