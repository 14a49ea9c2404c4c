import type { Screen } from '../checks/screen/screen.js';
import type { Earlier } from '../checks/screen/thread.js';
import type { Exchange } from '../domain/research.js';
import type { Case } from './case.js';
import { goesPrivately } from './letters.js';
import type { CaseStore } from './store.js';

/** How many earlier questions of a thread the model is shown. */
const HISTORY = 10;

/** Oldest first. A declined question is left out: it may be an outsider's, or far too long. */
export function earlierInThread(cases: CaseStore, c: Case): Case[] {
  const thread = [...answeredAbove(cases, c), ...cases.inThread(c.channel, c.thread)];
  const position = thread.findIndex(({ id }) => id === c.id);
  return thread.slice(0, position).filter(({ state }) => state !== 'declined');
}

/** The questions, with only those answers that were released into the thread and still stand. */
export function historyOf(cases: CaseStore, c: Case): Exchange[] {
  return earlierInThread(cases, c)
    .slice(-HISTORY)
    .map((earlier) => {
      const stands = earlier.state === 'released' && !goesPrivately(earlier);
      return { question: earlier.question, answer: stands ? (earlier.draft?.text ?? null) : null };
    });
}

/**
 * The earlier questions with their tiers. One that ended before its checks is screened now, since the model will
 * see it, and "please try again" must not get it answered unreviewed.
 */
export function screenedThread(cases: CaseStore, screen: Screen, c: Case): Promise<Earlier[]> {
  const screened = earlierInThread(cases, c).map(async ({ question, draft, hold }, index, all) => {
    const unchecked = !draft && index >= all.length - HISTORY;
    const screening = unchecked ? await screen.question({ question, thread: [], chat: null }) : draft?.screening;
    return { question, tier: hold?.tier ?? screening?.tier ?? null };
  });
  return Promise.all(screened);
}

/** A thread in a direct conversation may hang from an answer that was sent there from another thread. */
function answeredAbove(cases: CaseStore, { direct, asker, channel, thread, ts }: Case): Case[] {
  if (!direct || thread === ts) return [];
  const sentHere = `EXISTS (SELECT 1 FROM outbox
    WHERE key = 'outcome:' || cases.id AND outbox.channel = ? AND outbox.thread IS NULL AND instr(parts, ?))`;
  return cases.where(`asker = ? AND ${sentHere}`, asker.id, channel, thread);
}
