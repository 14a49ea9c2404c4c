import type { Brake } from '../cases/brake.js';
import type { Case } from '../cases/case.js';
import { allApprovers, type Directory, eligibleFor, type Member, tierNamed } from '../cases/directory.js';
import type { CaseStore } from '../cases/store.js';
import { PlainError } from '../domain/errors.js';
import type { Person } from '../domain/events.js';
import type { Policy } from '../policy/policy.js';

export interface Desk {
  cases: CaseStore;
  /** The current policy: it says who may act, whichever version a case began under. */
  policy: Policy;
  directory: Directory;
  brake: Brake;
}

/** An action that is not allowed. The message explains it to the person who tried. */
export class Refusal extends PlainError {}

/** Someone asks to act on a case. */
export interface Request {
  user: string;
  caseId: string;
}

/** An officer who may act on this case, as it stands inside the transaction. */
export interface Standing {
  c: Case;
  officer: Person;
  eligible: string[];
}

/** Runs an action, and records it if it is refused. */
export async function attempt<T>(
  desk: Desk,
  { user, caseId }: { user: string; caseId?: string },
  action: string,
  work: (member: Member) => Promise<T> | T,
): Promise<T> {
  let actor: Person = { id: user, name: user };
  try {
    const member = await confirmed(desk.directory.member(user));
    actor = personOf(member);
    if (caseId !== undefined && desk.cases.find(caseId)?.origin !== 'slack')
      throw new Refusal('There is no such case.');
    return await work(member);
  } catch (error) {
    if (error instanceof Refusal) {
      const concerns = caseId !== undefined && desk.cases.find(caseId) ? caseId : null;
      desk.cases.ledger.append({
        type: 'action.refused',
        case: concerns,
        actor,
        data: { action, reason: error.message },
      });
    }
    throw error;
  }
}

/** Only an approver of the case's tier acts on it, and never on their own question. */
export function asOfficer<T>(
  desk: Desk,
  request: Request,
  action: string,
  work: (standing: Standing) => T,
): Promise<T> {
  return attempt(desk, request, action, async (member) => {
    const eligible = await officersOf(desk, desk.cases.get(request.caseId), member);
    // The case is read again: it may have moved on while Slack was being asked.
    return desk.cases.ledger.transact(() =>
      work({ c: desk.cases.get(request.caseId), officer: personOf(member), eligible }),
    );
  });
}

/** Everyone who may act on the case. Refuses a member who is not among them. */
export async function officersOf({ directory, policy }: Desk, c: Case, member: Member): Promise<string[]> {
  if (member.id === c.asker.id) throw new Refusal('You asked this question, so another approver must deal with it.');
  const tier = tierNamed(policy, c.hold?.tier);
  const eligible = await confirmed(eligibleFor(directory, tier, c));
  if (!eligible.includes(member.id)) throw new Refusal(`You are not an approver for the tier “${tier.name}”.`);
  return eligible;
}

export function asAsker<T>(desk: Desk, request: Request, action: string, work: (c: Case) => T): Promise<T> {
  return attempt(desk, request, action, () =>
    desk.cases.ledger.transact(() => {
      const c = desk.cases.get(request.caseId);
      if (c.asker.id !== request.user) throw new Refusal('Only the person who asked the question can do that.');
      return work(c);
    }),
  );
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
    const people = await confirmed(desk.directory.people(named));
    if (!people.includes(user)) throw new Refusal(`Only an ${role} can do that.`);
    return work(personOf(member));
  });
}

/** Picks out the cases in the tiers that this person approves. Null if they approve none. */
export async function remitOf({ policy, directory }: Desk, user: string): Promise<((c: Case) => boolean) | null> {
  const approvers = await confirmed(Promise.all(policy.tiers.map((tier) => directory.people(tier.approvers))));
  const tiers = policy.tiers.filter((_, index) => approvers[index]?.includes(user));
  return tiers.length > 0 ? (c) => tiers.includes(tierNamed(policy, c.hold?.tier)) : null;
}

export function personOf({ id, name }: Member): Person {
  return { id, name };
}

/** Trims what a person typed, and refuses a blank. */
export function required(text: string, what: string): string {
  if (!text.trim()) throw new Refusal(`Please give ${what}.`);
  return text.trim();
}

export function requireState(c: Case, state: 'held' | 'released'): void {
  if (c.state === state) return;
  const by = (c.retraction ?? c.ending)?.by;
  const already = c.ending ? `is already ${c.state}${by ? `, by ${by.name}` : ''}` : `is not ${state}`;
  throw new Refusal(`This case ${already}. Nothing was changed.`);
}

function confirmed<T>(lookup: Promise<T>): Promise<T> {
  return lookup.catch((cause: unknown) => {
    throw new Refusal('Slack would not confirm who may do that, so nothing was changed. Please try again.', { cause });
  });
}
