import type { Case } from '../cases/case.js';
import { holdOf, shortId, tierOf } from '../cases/case.js';
import { reviewChannel } from '../cases/directory.js';
import type { CaseStore } from '../cases/store.js';
import type { RecordedEvent } from '../domain/events.js';
import { Refused } from '../domain/refusal.js';
import { inBatches } from '../ledger/batches.js';
import { execute } from './actions.js';
import { type Desk, findRemit, inRole } from './desk.js';

const CHANGES = ['document.added', 'document.updated', 'document.removed', 'case.retracted'] as const;
const BOOKMARK = 'recalled_until';

/**
 * Follows the ledger, whichever process wrote it. A version that stops being current puts a warning on the cards that
 * cite it, and sends compliance the released answers that do. So does a retraction, for a standing answer's other uses.
 */
export async function recallOutdated(desk: Desk, signal?: AbortSignal): Promise<void> {
  const { cases, library } = desk;
  const changes = cases.ledger.eventsAfter(Number(cases.bookmark(BOOKMARK) ?? 0), CHANGES);
  // A run that began before a change may yet cite the old version, so the change waits for it.
  const busySince = changes.length > 0 ? cases.inState('running')[0]?.seq : undefined;
  const events = changes.filter(({ seq }) => !busySince || seq < busySince);
  const last = events.at(-1);
  if (!last) return;

  const documents = library.shelf().documents();
  const current = new Set(documents.flatMap(({ sha256, status }) => (status === 'superseded' ? [] : sha256)));
  for (const event of events) {
    if (event.type === 'case.retracted') {
      await recallUses(desk, cases.get(event.case ?? ''), signal);
      continue;
    }
    const outdated = outdatedBy(event);
    // A file that was only moved or renamed still stands.
    if (!outdated || current.has(outdated.sha256)) continue;
    await recall(desk, cases.citing(outdated.sha256), { name: String(event.seq), change: outdated.change }, signal);
  }
  cases.setBookmark(BOOKMARK, String(last.seq));
}

async function recallUses(desk: Desk, retracted: Case, signal: AbortSignal | undefined): Promise<void> {
  const origin = desk.cases.get(retracted.draft?.standing?.answer ?? retracted.id);
  if (!origin.standing) return;
  const change = `Standing answer ${shortId(origin)} has been retracted in one case.`;
  const name = `${origin.id}:${origin.standing.approved?.version}`;
  await recall(desk, [origin.id, ...desk.cases.givenStanding(origin.id)], { name, change }, signal);
}

interface Outdated {
  sha256: string;
  change: string;
}

function outdatedBy(event: RecordedEvent<'document.added' | 'document.updated' | 'document.removed'>): Outdated | null {
  const { doc, sha256, status, supersededBy } = event.data.document;
  if (event.type === 'document.removed') return { sha256, change: `${doc} has been removed from the library.` };
  if (event.type === 'document.added') {
    const { replaces } = event.data;
    return replaces ? { sha256: replaces, change: `${doc} has been replaced by a new version.` } : null;
  }
  if (status !== 'superseded' || event.data.previous.status === 'superseded' || event.data.reread) return null;
  return { sha256, change: `${doc} has been superseded${supersededBy ? ` by ${supersededBy}` : ''}.` };
}

/** It can be repeated, so a kill part-way loses nothing. */
function recall(
  { cases, policy }: Desk,
  ids: readonly string[],
  { name, change }: { name: string; change: string },
  signal: AbortSignal | undefined,
): Promise<void> {
  return inBatches(cases.ledger, ids, signal, (id) => {
    const c = cases.get(id);
    if (c.state === 'held' && !holdOf(c).warnings.includes(change)) {
      cases.record(id, { type: 'hold.warned', data: { warning: change } });
    }
    // Each tier's channel gets the list of its own cases.
    const channel = reviewChannel(policy, c);
    const review = `recall:${name}:${channel}`;
    if (c.state !== 'released' || c.erased || c.reviews.some((opened) => opened.id === review)) return;
    cases.record(id, { type: 'review.opened', data: { review, cause: 'recall', detail: change, channel } });
  });
}

/** The first answers on a recall's list, those that still need a verdict first. */
export function recalled(cases: CaseStore, review: string, limit: number): { shown: Case[]; total: number } {
  const open = cases.underReview(review, true, limit);
  const shown = [...open, ...cases.underReview(review, false, limit - open.length)].map((id) => cases.get(id));
  return { shown, total: cases.countUnderReview(review) };
}

/** One verdict for every answer on the list that this officer may deal with. */
export function closeRecall(desk: Desk, user: string, review: string, verdict: 'flagged' | 'fine'): Promise<void> {
  const { cases } = desk;
  return inRole(desk, { user, role: 'approver' }, 'review', async (officer) => {
    const inRemit = await findRemit(desk, user);
    const circumstances = { by: officer, eligible: [user], stopped: null };
    let closed = 0;
    await inBatches(cases.ledger, cases.underReview(review, true), undefined, (id) => {
      const c = cases.get(id);
      const isOpen = c.reviews.some((each) => each.id === review && !each.closed);
      if (!isOpen || c.asker.id === user || !inRemit?.(tierOf(c))) return;
      execute(desk, c, { action: 'review', review, verdict }, circumstances);
      closed++;
    });
    if (closed === 0) throw new Refused('repeated', 'Nothing on this list is left for you to deal with.');
  });
}
