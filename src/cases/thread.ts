import { strictestTier } from '../checks/release.js';
import type { Screen } from '../checks/screen/screen.js';
import type { Earlier } from '../checks/screen/thread.js';
import type { Concern } from '../domain/findings.js';
import type { Exchange } from '../domain/research.js';
import type { Policy } from '../policy/policy.js';
import type { Case } from './case.js';
import { goesPrivately } from './case.js';
import type { CaseStore } from './store.js';

/** How many earlier questions of a thread the model is shown. */
const HISTORY = 10;

/** Oldest first. A declined question is left out: it may be an outsider's, or far too long. */
export function earlierInThread(cases: CaseStore, c: Case): Case[] {
  const thread = [...answeredAbove(cases, c), ...cases.inThread(c.channel, c.thread)];
  const position = thread.findIndex(({ id }) => id === c.id);
  return thread.slice(0, position).filter(({ state }) => state !== 'declined');
}

/** An earlier question, with its answer if that was released into the thread and still stands. */
export type EarlierExchange = Earlier & Exchange & Partial<Pick<Case, 'amended'>>;

/**
 * The earlier questions with their tiers. One that ended before its checks is screened now, since the model will
 * see it, and "please try again" must not get it answered unreviewed.
 */
export async function screenedThread(cases: CaseStore, screen: Screen, c: Case): Promise<EarlierExchange[]> {
  const thread: EarlierExchange[] = [];
  const all = earlierInThread(cases, c);
  for (const [index, earlier] of all.entries()) {
    const { question, draft, hold, state, amended } = earlier;
    const unchecked = !draft && index >= all.length - HISTORY;
    const screening = unchecked ? await screen.question({ question, thread, chat: null }) : draft?.screening;
    thread.push({
      question,
      amended,
      answer: state === 'released' && !goesPrivately(earlier) ? (draft?.text ?? null) : null,
      tier: hold?.tier ?? screening?.tier ?? null,
      ...(hold && { terms: { quorum: hold.quorum, delivery: hold.delivery } }),
    });
  }
  return thread;
}

/**
 * What the agent is shown of the thread. It may answer whatever it sees, so it sees a held question only when this
 * case has inherited a hold at that tier or a higher one. It never sees one that its asker has deleted or changed.
 */
export function visibleHistory(
  policy: Policy,
  thread: readonly EarlierExchange[],
  concerns: readonly Concern[],
): Exchange[] {
  const rank = (tier: string | null): number =>
    policy.tiers.findIndex(({ name }) => name === strictestTier(policy, [{ tier }]).name);
  const inherited = Math.max(-1, ...concerns.flatMap(({ source, tier }) => (source === 'thread' ? rank(tier) : [])));
  return thread
    .slice(-HISTORY)
    .filter(({ tier, amended }) => !amended && (tier === null || rank(tier) <= inherited))
    .map(({ question, answer }) => ({ question, answer }));
}

/** A thread in a direct conversation may hang from an answer that was sent there from another thread. */
function answeredAbove(cases: CaseStore, { direct, asker, channel, thread, ts }: Case): Case[] {
  if (!direct || thread === ts) return [];
  return cases.answeredBy({ asker: asker.id, channel, ts: thread });
}
