import type { CaseEvents, PauseMode } from '../domain/events.js';
import type { Reason } from '../domain/findings.js';
import type { Policy } from '../policy/policy.js';
import { tierNamed } from './directory.js';
import { TERMINAL } from './store.js';

/** The terms on which a checked draft must be held, or null if it may be released. */
export function holdFor(
  policy: Policy,
  { screening, evidence }: CaseEvents['draft.checked'],
  pause: PauseMode,
): CaseEvents['case.held'] | null {
  const reasons: Reason[] = [...screening.reasons];
  for (const { text } of evidence.findings) reasons.push({ layer: 'evidence', text });
  if (pause !== 'off') reasons.push({ layer: 'pause', text: 'Compliance has set the bot to hold every answer.' });
  if (!screening.tier && evidence.findings.length === 0 && pause === 'off') return null;
  const { name, channel, quorum, timers, delivery } = tierNamed(policy, screening.tier);
  return { tier: name, reasons, channel: channel ?? TERMINAL, quorum, timers, delivery };
}

export function noQuorum(quorum: number, available: number): CaseEvents['case.failed'] {
  const needs = quorum === 1 ? 'one approval' : `${quorum} approvals`;
  const has = available === 0 ? 'there is no approver' : `only ${available} can be given by approvers`;
  const message = `This answer needs ${needs} from compliance, and ${has} other than you. Please take the question to compliance directly.`;
  return { cause: 'no_quorum', message };
}
