import { setImmediate as breathe } from 'node:timers/promises';
import { type Case, holdOf } from '../cases/case.js';
import { complianceChannels, reviewChannel } from '../cases/directory.js';
import { likeness } from '../cases/likeness.js';
import { FINDS_NOTHING } from '../checks/evidence/assertions.js';
import type { Digest } from '../outbox/message.js';
import { dayAtFirm, workingMinutesBetween } from '../policy/working-hours.js';
import type { Desk } from './desk.js';

const BOOKMARK = 'digest_posted_at';
const PAGE = 100;
const SUBJECTS_SHOWN = 8;
/** Past this many, a new subject is not started, which bounds the work of comparing. */
const SUBJECTS_KEPT = 200;
const SAME_SUBJECT = 0.4;

interface Subject {
  example: Case;
  askers: Set<string>;
}

/** Tells each compliance channel how its desk stands, when a working day begins. */
export async function postDailyDigest(desk: Desk): Promise<void> {
  const { cases, policy } = desk;
  const now = cases.ledger.clock();
  const since = cases.bookmark(BOOKMARK);
  // A bookmark in the future was written by a clock that was ahead.
  if (since === null || since > now.toISOString()) return cases.setBookmark(BOOKMARK, now.toISOString());
  const day = dayAtFirm(now, policy.firm);
  if (day === dayAtFirm(new Date(since), policy.firm)) return;
  if (workingMinutesBetween(now, new Date(now.getTime() + 1000), policy.firm) === 0) return;

  const digests = new Map<string, Digest>();
  for (const channel of complianceChannels(policy))
    digests.set(channel, await compile(desk, channel, since, now.toISOString()));
  cases.ledger.transact(() => {
    for (const [channel, digest] of digests) {
      const hasNews = [digest.waiting, digest.unanswered.length, ...Object.values(digest.decided)].some(Boolean);
      if (hasNews) cases.outbox.announce([channel], { kind: 'digest', digest }, `digest:${day}`);
    }
    cases.setBookmark(BOOKMARK, now.toISOString());
  });
}

async function compile(desk: Desk, channel: string, since: string, until: string): Promise<Digest> {
  const { cases, policy } = desk;
  const isTheirs = (c: Case): boolean => c.origin === 'slack' && reviewChannel(policy, c) === channel;
  const decided = { approved: 0, rejected: 0, expired: 0, standing: 0 };
  const subjects: Subject[] = [];
  const count = (c: Case): void => {
    const endedAt = c.ending?.at ?? '';
    if (!isTheirs(c) || endedAt < since || endedAt >= until) return;
    if (c.state === 'rejected' || c.state === 'expired') decided[c.state]++;
    else if (c.hold && c.release) decided.approved++;
    else if (c.release === 'standing') decided.standing++;
    else if (wasUnanswered(desk, c)) addToSubjects(subjects, c);
  };
  for (let page = cases.closedBetween(since, until, { limit: PAGE }); page.length > 0; await breathe()) {
    page.forEach(count);
    page = cases.closedBetween(since, until, { after: page.at(-1), limit: PAGE });
  }
  // A case that lives on as a standing answer is not listed as closed.
  for (const id of cases.standingDueBy('9999')) count(cases.get(id));
  const waiting = [
    ...new Map(
      cases
        .inState('held')
        .filter(isTheirs)
        .toReversed()
        .map((c) => [holdOf(c).card, c]),
    ).values(),
  ];
  return {
    since,
    waiting: waiting.length,
    overdue: waiting
      .filter((c) => holdOf(c).reminded)
      .sort((a, b) => a.seq - b.seq)
      .map(({ id }) => id),
    decided,
    unanswered: subjects
      .sort((a, b) => b.askers.size - a.askers.size)
      .slice(0, SUBJECTS_SHOWN)
      .map(({ example, askers }) => ({ example: example.id, askers: askers.size })),
  };
}

/** The library was searched, and the answer cites nothing or opens by saying that nothing was found. */
function wasUnanswered({ cases }: Desk, { id, draft, release, delivery, amended }: Case): boolean {
  if (release !== 'unreviewed' || !draft || delivery === 'private' || amended) return false;
  const foundNothing = draft.evidence.cited.length === 0 || FINDS_NOTHING.test(draft.text.split(/[.\n]/, 1)[0] ?? '');
  return foundNothing && cases.stepsOf(id).some(({ tool }) => tool === 'search_documents');
}

function addToSubjects(subjects: Subject[], c: Case): void {
  const known = subjects.find(({ example }) => likeness(example.question, c.question) >= SAME_SUBJECT);
  if (known) known.askers.add(c.asker.id);
  else if (subjects.length < SUBJECTS_KEPT) subjects.push({ example: c, askers: new Set([c.asker.id]) });
}
