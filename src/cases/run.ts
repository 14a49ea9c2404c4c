import { randomUUID } from 'node:crypto';
import type { CaseEvents, CaseFact } from '../domain/events.js';
import { barred, overLimit } from './admission.js';
import { holdCase } from './cards.js';
import type { Case } from './case.js';
import { draftOf } from './case.js';
import type { ContextSource } from './context.js';
import { type Directory, eligibleFor, findMentions, reviewChannel, tierNamed } from './directory.js';
import { holdFor, noQuorum } from './holding.js';
import type { Pause } from './pause.js';
import { type Researcher, research } from './research.js';
import { spotCheckRateFor } from './spot-checks.js';

export interface Runner extends Researcher {
  source: ContextSource;
  directory: Directory;
  pause: Pause;
  /** From 0 to 1; it picks the spot checks. */
  random: () => number;
  /** Gives a running case a standing answer, if there is one for it. */
  answerAtOnce: (c: Case) => Promise<boolean>;
}

/** Takes a queued Slack case to its release, hold, decline or failure. */
export async function runCase(runner: Runner, id: string, signal: AbortSignal): Promise<void> {
  const { cases, policy, directory } = runner;
  const admitted = await admit(runner, cases.get(id), signal);
  if (admitted.state !== 'running' || (await runner.answerAtOnce(admitted))) return;

  const result = await research(runner, admitted, signal);
  signal.throwIfAborted();
  if (result.kind === 'failed') {
    cases.record(id, { type: 'case.failed', data: result.failure });
    return;
  }
  // If Slack cannot say who the approvers are, the case is held all the same, and each vote asks again.
  const holding = holdFor(policy, result.checked, runner.pause.mode());
  const eligible =
    holding && (await eligibleFor(directory, tierNamed(policy, holding.tier), admitted).catch(() => null));
  signal.throwIfAborted();
  const missedFiles = cases.get(id).files.length > admitted.files.length;
  if (missedFiles) cases.record(id, { type: 'case.requeued', data: { cause: 'late_file' } });
  else cases.ledger.transact(() => settle(runner, id, result.checked, eligible));
}

async function admit({ cases, policy, directory, pause }: Runner, c: Case, signal: AbortSignal): Promise<Case> {
  const lookup = Promise.all([directory.member(c.asker.id), c.direct ? null : directory.channel(c.channel)]);
  const [found, mentions] = await Promise.all([lookup.catch(() => null), findMentions(directory, c.question)]);
  signal.throwIfAborted();
  if (!found) {
    const message = 'Slack would not tell me who can read this conversation, so I have not answered. Please ask again.';
    return cases.record(c.id, { type: 'case.failed', data: { cause: 'directory', message } });
  }
  const [member, channel] = found;
  return cases.ledger.transact(() => {
    const names = { askerName: member.name, channelName: channel?.name ?? 'direct message' };
    cases.record(c.id, { type: 'case.identified', data: { ...names, ...(mentions.length > 0 && { mentions }) } });
    const decline = barred(policy, member, channel) ?? paused(pause) ?? overLimit(cases, policy, c);
    const start: CaseFact = { type: 'case.started', data: { policy: policy.version } };
    return cases.record(c.id, decline ? { type: 'case.declined', data: decline } : start);
  });
}

function settle(runner: Runner, id: string, checked: CaseEvents['draft.checked'], eligible: string[] | null): Case {
  const { cases, policy, pause } = runner;
  const drafted = cases.record(id, { type: 'draft.checked', data: checked });

  const decline = paused(pause);
  if (decline) return cases.record(id, { type: 'case.declined', data: decline });

  const hold = holdFor(policy, checked, pause.mode());
  if (hold && eligible && eligible.length < hold.quorum) {
    return cases.record(id, { type: 'case.failed', data: noQuorum(hold.quorum, eligible.length) });
  }
  return hold ? holdCase(runner, drafted, hold, eligible) : releaseAtOnce(runner, drafted);
}

/** Releases a case that no officer has seen, and draws it for a spot check by chance. */
export function releaseAtOnce({ cases, policy, random }: Pick<Runner, 'cases' | 'policy' | 'random'>, c: Case): Case {
  const draft = draftOf(c);
  const data = { text: draft.text, textHash: draft.hash, release: draft.standing ? 'standing' : 'unreviewed' } as const;
  const released = cases.record(c.id, { type: 'case.released', data });
  if (random() >= spotCheckRateFor(policy, draft)) return released;
  const where = { review: `review:${randomUUID()}`, channel: reviewChannel(policy, released) };
  return cases.record(c.id, { type: 'review.opened', data: { ...where, cause: 'spot_check', detail: '' } });
}

function paused(pause: Pause): CaseEvents['case.declined'] | null {
  const stopped = pause.stopped();
  return stopped ? { cause: 'paused', message: `${stopped} Please ask again later.` } : null;
}
