import type { Case } from '../cases/case.js';
import { reviewChannel } from '../cases/directory.js';
import type { CaseStore } from '../cases/store.js';
import type { DocumentInfo } from '../domain/documents.js';
import type { RecordedEvent } from '../domain/events.js';
import { Refused } from '../domain/refusal.js';
import { execute } from './actions.js';
import { type Desk, findRemit, inRole } from './desk.js';

const CHANGES = ['document.added', 'document.updated', 'document.removed'] as const;
const BOOKMARK = 'recalled_until';

/**
 * Follows the catalogue's events, whichever process wrote them. A version that stops being current puts a warning on
 * the cards that cite it, and sends compliance the released answers that do.
 */
export function recallOutdated(desk: Desk, current: () => DocumentInfo[]): void {
  const { cases } = desk;
  // A run that began before a change may yet cite the old version, so the change waits for it.
  const busySince = cases.inState('running')[0]?.seq;
  const events = cases.ledger
    .eventsAfter(Number(cases.bookmark(BOOKMARK) ?? 0), CHANGES)
    .filter(({ seq }) => !busySince || seq < busySince);
  const last = events.at(-1);
  if (!last) return;
  const standing = new Set(current().flatMap(({ sha256, status }) => (status === 'superseded' ? [] : sha256)));
  cases.ledger.transact(() => {
    for (const event of events) {
      const outdated = outdatedBy(event);
      // A file that was only moved or renamed still stands.
      if (outdated && !standing.has(outdated.sha256)) recall(desk, event.seq, outdated);
    }
    cases.setBookmark(BOOKMARK, String(last.seq));
  });
}

interface Outdated {
  sha256: string;
  change: string;
}

function outdatedBy(event: RecordedEvent<(typeof CHANGES)[number]>): Outdated | null {
  const { doc, sha256, status, supersededBy } = event.data.document;
  if (event.type === 'document.removed') return { sha256, change: `${doc} has been removed from the library.` };
  if (event.type === 'document.added') {
    const { replaces } = event.data;
    return replaces ? { sha256: replaces, change: `${doc} has been replaced by a new version.` } : null;
  }
  if (status !== 'superseded' || event.data.previous.status === 'superseded' || event.data.reread) return null;
  return { sha256, change: `${doc} has been superseded${supersededBy ? ` by ${supersededBy}` : ''}.` };
}

function recall({ cases, policy }: Desk, seq: number, { sha256, change }: Outdated): void {
  for (const c of cases.citing(sha256)) {
    if (c.state === 'held') cases.record(c.id, { type: 'hold.warned', data: { warning: change } });
    if (c.state !== 'released') continue;
    // Each tier's channel gets the list of its own cases.
    const channel = reviewChannel(policy, c);
    const review = `recall:${seq}:${channel}`;
    cases.record(c.id, { type: 'review.opened', data: { review, cause: 'recall', detail: change, channel } });
  }
}

/** The answers on a recall's list, those that still need a verdict first. */
export function recalled(cases: CaseStore, review: string): Case[] {
  const isClosed = (c: Case): number => Number(c.reviews.some(({ id, closed }) => id === review && closed));
  return cases.underReview(review).sort((a, b) => isClosed(a) - isClosed(b));
}

/** One verdict for every answer on the list that this officer may deal with. */
export function closeRecall(desk: Desk, user: string, review: string, verdict: 'flagged' | 'fine'): Promise<void> {
  const { cases } = desk;
  return inRole(desk, { user, role: 'approver' }, 'review', async (officer) => {
    const inRemit = await findRemit(desk, user);
    cases.ledger.transact(() => {
      const theirs = cases
        .underReview(review)
        .filter((c) => c.reviews.some(({ id, closed }) => id === review && !closed))
        .filter((c) => c.asker.id !== user && inRemit?.(c));
      if (theirs.length === 0) throw new Refused('repeated', 'Nothing on this list is left for you to deal with.');
      const circumstances = { by: officer, eligible: [user], stopped: null };
      for (const c of theirs) execute(desk, c, { action: 'review', review, verdict }, circumstances);
    });
  });
}
