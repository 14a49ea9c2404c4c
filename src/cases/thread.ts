import { strictestTier } from '../checks/release.js';
import type { Screen } from '../checks/screen/screen.js';
import { type Earlier, leansOnThread } from '../checks/screen/thread.js';
import type { Concern } from '../domain/findings.js';
import type { Exchange } from '../domain/research.js';
import type { Policy } from '../policy/policy.js';
import { type Case, goesPrivately } from './case.js';
import type { CaseStore } from './store.js';

/** How many earlier questions of a thread the model is shown. */
const HISTORY = 10;
/** A new direct message this soon after an answer continues it. */
export const CONTINUES_MINUTES = 10;

/** Oldest first. A declined question is left out: it may be an outsider's, or far too long. */
export function earlierInThread(cases: CaseStore, c: Case, hops = HISTORY): Case[] {
  const thread = cases.inThread(c.channel, c.thread);
  const position = thread.findIndex(({ id }) => id === c.id);
  const above = hops > 0 ? leadingTo(cases, thread[0] ?? c) : null;
  const before = above ? [...(above.direct ? earlierInThread(cases, above, hops - 1) : []), above] : [];
  return [...before, ...thread.slice(0, position)].filter(({ state }) => state !== 'declined');
}

/** The earlier cases whose words this one's record may repeat. */
export function quotedBy(cases: CaseStore, c: Case): string[] {
  return earlierInThread(cases, c).flatMap(({ id, erased }) => (erased ? [] : id));
}

/** Its asker has edited or deleted it, or it was erased. No model sees its words, its answer or its files again. */
export function isTakenBack({ amended, erased }: Case): boolean {
  return amended !== null || erased !== null;
}

/**
 * The case that a new direct message continues. After anything but a routine answer, the message must point back at
 * it, or each new question would inherit the last one's hold. So must the wording of a standing answer.
 */
export function findContinued(cases: CaseStore, user: string, question: string): Case | null {
  const lastWord = (c: Case): string => c.ending?.at ?? c.askedAt;
  const [latest] = cases
    .askedBy(user, HISTORY)
    .filter((c) => c.state !== 'declined' && (c.direct || goesPrivately(c)))
    .sort((a, b) => lastWord(b).localeCompare(lastWord(a)));
  if (!latest) return null;
  const minutes = (cases.ledger.clock().getTime() - Date.parse(lastWord(latest))) / 60_000;
  if (Math.abs(minutes) > CONTINUES_MINUTES) return null;
  if (leansOnThread(question)) return latest;
  return latest.release === 'unreviewed' && cases.standingFor(question).length === 0 ? latest : null;
}

/** An earlier question, with its answer if that was released into the thread and still stands. */
export type EarlierExchange = Earlier & Exchange;

/**
 * The earlier questions with their tiers. One that ended before its checks is screened now, since the model will
 * see it, and "please try again" must not get it answered unreviewed.
 */
export async function screenedThread(cases: CaseStore, screen: Screen, c: Case): Promise<EarlierExchange[]> {
  const thread: EarlierExchange[] = [];
  const all = earlierInThread(cases, c);
  for (const [index, earlier] of all.entries()) {
    const { question, draft, hold, state } = earlier;
    const unchecked = !draft && !earlier.screenedAs && index >= all.length - HISTORY;
    const screening = unchecked ? await screen.question({ question, thread, chat: null }) : draft?.screening;
    thread.push({
      // One that was taken back keeps its tier, and loses its words.
      question: isTakenBack(earlier) ? '' : question,
      answer:
        state === 'released' && !earlier.recovered && (c.direct || !goesPrivately(earlier))
          ? (draft?.text ?? null)
          : null,
      tier: hold?.tier ?? (screening ? screening.tier : earlier.screenedAs),
      ...(hold && { terms: { quorum: hold.quorum, delivery: hold.delivery } }),
    });
  }
  return thread;
}

/**
 * What the agent is shown of the thread. It may answer whatever it sees, so it sees a held question only when this
 * case has inherited a hold at that tier or a higher one.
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
    .filter(({ question, tier }) => question !== '' && (tier === null || rank(tier) <= inherited))
    .map(({ question, answer }) => ({ question, answer }));
}

/** A direct thread may continue the last answer, or hang from an answer that was sent there from elsewhere. */
function leadingTo(cases: CaseStore, { continues, direct, asker, channel, thread, ts }: Case): Case | null {
  if (continues) return cases.find(continues);
  if (!direct || thread === ts) return null;
  return cases.answeredBy({ asker: asker.id, channel, ts: thread })[0] ?? null;
}
