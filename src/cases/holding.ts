import { concernsOf, decideRelease, NO_CLEARANCES, reasonsFor } from '../checks/release.js';
import type { CaseEvents, PauseMode } from '../domain/events.js';
import type { Checks } from '../domain/findings.js';
import type { Policy } from '../policy/policy.js';
import { TERMINAL } from './case.js';

/** The terms on which a checked draft must be held, or null if it may be released. */
export function holdFor(policy: Policy, checks: Checks, pause: PauseMode): CaseEvents['case.held'] | null {
  const clearances = checks.clearances ?? NO_CLEARANCES;
  const decision = decideRelease({ concerns: concernsOf(checks), clearances, pause, policy });
  if (decision.kind === 'release') return null;
  const { name, channel, quorum, timers, delivery } = decision.tier;
  const reasons = reasonsFor(decision.standing);
  return { tier: name, reasons, channel: channel ?? TERMINAL, quorum, timers, delivery };
}

export function noQuorum(quorum: number, available: number): CaseEvents['case.failed'] {
  const needs = quorum === 1 ? 'one approval' : `${quorum} approvals`;
  const has = available === 0 ? 'there is no approver' : `only ${available} can be given by approvers`;
  const message = `This answer needs ${needs} from compliance, and ${has} other than you. Please take the question to compliance directly.`;
  return { cause: 'no_quorum', message };
}
