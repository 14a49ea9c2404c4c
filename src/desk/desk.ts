import type { Case } from '../cases/case.js';
import { tierOf } from '../cases/case.js';
import { allApprovers, type Directory, eligibleFor, type Member, tierNamed } from '../cases/directory.js';
import type { Pause } from '../cases/pause.js';
import type { CaseStore } from '../cases/store.js';
import { PlainError } from '../domain/errors.js';
import type { Person } from '../domain/events.js';
import { Refused } from '../domain/refusal.js';
import type { Library } from '../library/library.js';
import type { Policy } from '../policy/policy.js';

export interface Desk {
  cases: CaseStore;
  /** The current policy: it says who may act, whichever version a case began under. */
  policy: Policy;
  library: Library;
  directory: Directory;
  pause: Pause;
}

export type Remit = (tier: string | null) => boolean;

/** Someone asks to act on a case. */
export interface Request {
  user: string;
  caseId: string;
}

/** Runs an action as a member of the workspace, and records it if it is refused. */
export async function attempt<T>(
  desk: Desk,
  { user, caseId }: { user: string; caseId?: string },
  action: string,
  work: (member: Member) => Promise<T> | T,
): Promise<T> {
  const { cases, directory } = desk;
  let actor: Person = { id: user, name: user };
  try {
    const member = await confirm(directory.member(user));
    actor = toPerson(member);
    if (caseId !== undefined && cases.find(caseId)?.origin !== 'slack') {
      const lost = cases.ledger.latest('ledger.restored')
        ? ' It may have been lost when the record was restored from a backup.'
        : '';
      throw new Refused('not_found', `There is no such case.${lost}`);
    }
    return await work(member);
  } catch (error) {
    if (error instanceof Refused) {
      const concerns = caseId !== undefined && cases.find(caseId) ? caseId : null;
      const data = { action, code: error.code, reason: error.message };
      cases.ledger.append({ type: 'action.refused', case: concerns, actor, data });
    }
    throw error;
  }
}

/** Everyone who may act on the case at this moment: its tier's approvers, less the asker. */
export function findOfficers({ directory, policy }: Desk, c: Case): Promise<string[]> {
  return confirm(eligibleFor(directory, tierNamed(policy, tierOf(c)), c));
}

/** For actions on the bot as a whole, which any approver or any auditor may take. */
export function inRole<T>(
  desk: Desk,
  { user, role }: { user: string; role: 'approver' | 'auditor' | 'approver or auditor' },
  action: string,
  work: (person: Person) => Promise<T> | T,
): Promise<T> {
  return attempt(desk, { user }, action, async (member) => {
    const named = [
      ...(role === 'auditor' ? [] : allApprovers(desk.policy)),
      ...(role === 'approver' ? [] : desk.policy.auditors),
    ];
    const people = await confirm(desk.directory.people(named));
    if (people.includes(user)) return work(toPerson(member));
    throw new Refused(role === 'auditor' ? 'not_auditor' : 'not_approver', `Only an ${role} can do that.`);
  });
}

/** A test for the tiers that this person approves, by name. Null if they approve none. */
export async function findRemit({ policy, directory }: Desk, user: string): Promise<Remit | null> {
  const approvers = await confirm(Promise.all(policy.tiers.map((tier) => directory.people(tier.approvers))));
  const tiers = policy.tiers.filter((_, index) => approvers[index]?.includes(user));
  return tiers.length > 0 ? (name) => tiers.includes(tierNamed(policy, name)) : null;
}

/** The id of the case that an officer names by its short reference. An unknown one is left for `attempt` to refuse. */
export function resolveReference({ cases }: Desk, reference: string): string {
  const [c, other] = cases.withReference(reference.toLowerCase());
  if (other) throw new PlainError('Two cases begin with that reference. Give the whole id, from the audit record.');
  return c?.id ?? reference;
}

export function toPerson({ id, name }: Member): Person {
  return { id, name };
}

/** A look-up that Slack fails is a refusal, never a guess. */
export function confirm<T>(lookup: Promise<T>): Promise<T> {
  return lookup.catch(() => {
    const message = 'Slack would not confirm who may do that, so nothing was changed. Please try again.';
    throw new Refused('unconfirmed', message);
  });
}
