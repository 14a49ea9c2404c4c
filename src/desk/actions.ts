import { randomUUID } from 'node:crypto';
import { barred } from '../cases/admission.js';
import { askersOnCard, casesOnCard, leadOf, stepsBehind } from '../cases/cards.js';
import { type Case, cardKey, draftOf, holdOf, repliesOf, resubmittedTs, shortId } from '../cases/case.js';
import type { Seen } from '../cases/decide.js';
import {
  ACTIONS,
  type Action,
  type Circumstances,
  type Command,
  can,
  checkAction,
  checkOfficer,
  decide,
} from '../cases/decide.js';
import { allApprovers, reviewChannel } from '../cases/directory.js';
import { evidenceFor } from '../cases/research.js';
import { inForce } from '../cases/standing.js';
import type { CaseStore } from '../cases/store.js';
import type { Evidence } from '../domain/findings.js';
import { sha256 } from '../domain/hash.js';
import { Refused, throwIfRefused } from '../domain/refusal.js';
import { PRIORITY } from '../outbox/message.js';
import { attempt, type Desk, findOfficers, type Request, toPerson } from './desk.js';

/** A request that names what the officer was shown. */
export type Ballot = Request & Seen;

/** Carries out a command, and gives the case as it leaves it. */
export function act(desk: Desk, request: Request & Partial<Seen>, command: Command): Promise<Case> {
  return authorise(desk, request, command.action, (c, circumstances) => execute(desk, c, command, circumstances));
}

/** Checks a click that only opens a form. The submit is checked again. */
export function begin(desk: Desk, request: Request & Partial<Seen>, action: Action): Promise<Case> {
  return authorise(desk, request, action, (c) => c);
}

/** Records what `decide` makes of a command, or throws its refusal. Call it inside a transaction. */
export function execute({ cases }: Pick<Desk, 'cases'>, c: Case, command: Command, circumstances: Circumstances): Case {
  const sharing = ACTIONS[command.action].wholeCard ? casesOnCard(cases, c) : [];
  for (const each of [c, ...sharing.filter((other) => other.id !== c.id && can(other, command.action))]) {
    const decision = decide(each, command, circumstances);
    if (!Array.isArray(decision)) throw new Refused(decision.code, decision.message);
    const [first] = decision;
    if (first?.type === 'vote.cast' && first.data.decision === 'approve') requireStandingInForce(cases, each);
    for (const { byBot, ...fact } of decision) {
      if (fact.type === 'vote.cast' && each !== c) fact.data.sharedWith = c.id;
      cases.record(each.id, fact, byBot ? null : circumstances.by);
    }
  }
  return cases.get(c.id);
}

/** Between one officer's choice of a standing answer and the next one's approval, it may have lapsed. */
function requireStandingInForce(cases: CaseStore, { draft }: Case): void {
  const use = draft?.standing;
  if (!use || inForce(cases.get(use.answer).standing)?.version === use.version) return;
  throw new Refused(
    'outdated',
    'The standing answer on this card has been changed, suspended or retired since. Edit the text, or reject it.',
  );
}

type Work<T> = (c: Case, circumstances: Circumstances) => T;

/** Runs `work` in a transaction if the action is allowed. */
export function authorise<T>(desk: Desk, request: Request & Partial<Seen>, action: Action, work: Work<T>): Promise<T> {
  const { role, wholeCard } = ACTIONS[action];
  return inRoleOnCase(desk, { ...request, role }, action, (named, circumstances) => {
    // A shared card's buttons name one case, whose asker may have withdrawn since.
    const c = wholeCard && !can(named, action) ? (leadOf(casesOnCard(desk.cases, named)) ?? named) : named;
    throwIfRefused(checkAction(c, { ...request, action }, circumstances));
    return work(c, circumstances);
  });
}

/** Asks Slack who the person is and who may act, then runs `work` in a transaction if they have the role. */
export function inRoleOnCase<T>(
  desk: Desk,
  request: Request & { role: 'officer' | 'asker' | 'reader' },
  action: string,
  work: Work<T>,
): Promise<T> {
  const { cases, policy, pause } = desk;
  const { role, caseId } = request;
  return attempt(desk, request, action, async (member) => {
    const bar = role === 'reader' && barred(policy, member, null);
    if (bar) throw new Refused('barred', bar.message);
    const officers = role === 'officer' ? await findOfficers(desk, cases.get(caseId)) : [];
    return cases.ledger.transact(() => {
      // The case is read again: it may have moved on while Slack was being asked.
      const c = cases.get(caseId);
      const askers = role === 'officer' ? askersOnCard(cases, c) : [];
      const eligible = officers.filter((id) => !askers.includes(id));
      if (role === 'officer') throwIfRefused(checkOfficer(c, member, eligible, askers));
      return work(c, { by: toPerson(member), eligible, stopped: pause.stopped() });
    });
  });
}

export function approve(desk: Desk, ballot: Ballot): Promise<Case> {
  return act(desk, ballot, { ...ballot, action: 'approve' });
}

/** An officer's text that is not yet approved, with what the evidence check made of it. */
export interface Preview {
  c: Case;
  text: string;
  evidence: Evidence;
}

/**
 * Approves an edit once the officer has seen its preview, and until then gives that preview. `rewrite` is given the
 * text that the edit began on, and `previewed` is the hash of the text that they last saw previewed.
 */
export function editAndApprove(
  desk: Desk,
  ballot: Ballot & { previewed: string },
  rewrite: (draft: string) => string,
): Promise<Preview | null> {
  return authorise(desk, ballot, 'edit', (c, circumstances) => {
    const before = draftOf(c).text;
    const text = rewrite(before).trim();
    const evidence = evidenceFor(desk, c, text, stepsBehind(desk.cases, c));
    if (text && text !== before.trim() && sha256(text) !== ballot.previewed) return { c, text, evidence };
    execute(desk, c, { ...ballot, action: 'edit', text, evidence }, circumstances);
    return null;
  });
}

/** One asker's reply is about their own matter, so their case leaves a shared card first. */
export function askBack(desk: Desk, request: Request, question: string): Promise<Case> {
  const { cases } = desk;
  return authorise(desk, request, 'ask back', (c, circumstances) => {
    if (casesOnCard(cases, c).some(({ id, state }) => id !== c.id && state === 'held')) {
      cases.record(c.id, { type: 'hold.separated', data: { card: randomUUID() } }, circumstances.by);
      cases.outbox.refresh(cardKey(c));
    }
    return execute(desk, c, { action: 'ask back', question }, circumstances);
  });
}

/** Takes back an answer from everyone on its card, and stops a standing answer that it came from. */
export function retract(desk: Desk, request: Request, reason: string): Promise<Case> {
  const { cases, policy } = desk;
  return authorise(desk, request, 'retract', (c, circumstances) => {
    const others = casesOnCard(cases, c).filter((each) => can(each, 'retract')).length - 1;
    const retracted = execute(desk, c, { action: 'retract', reason }, circumstances);
    const address = { channel: reviewChannel(policy, c), thread: null, caseId: c.id };
    const content = { kind: 'retracted', others } as const;
    cases.outbox.enqueue({ key: `retracted:${c.id}`, content, ...address, priority: PRIORITY.decision });
    const origin = c.draft?.standing && cases.get(c.draft.standing.answer);
    if (origin && inForce(origin.standing)) {
      const detail = `An answer that was given from it has been retracted: case ${shortId(c)}.`;
      cases.record(origin.id, { type: 'standing.suspended', data: { cause: 'retracted', detail } });
    }
    return retracted;
  });
}

export async function reject(desk: Desk, ballot: Ballot, words: { message: string; note: string }): Promise<Case> {
  const c = desk.cases.find(ballot.caseId);
  const noteHidden = Boolean(c?.hold && words.note.trim() && (await askerReadsCard(desk, c)));
  return act(desk, ballot, { ...ballot, action: 'reject', ...words, noteHidden });
}

/** Whether the asker can see the compliance channel, as an officer can. If Slack will not say, they are taken to. */
export async function askerReadsCard({ cases, directory, policy }: Desk, c: Case): Promise<boolean> {
  const lookups = [directory.members(holdOf(c).channel), directory.people(allApprovers(policy))];
  return Promise.all(lookups).then(
    (readers) => askersOnCard(cases, c).some((id) => readers.flat().includes(id)),
    () => true,
  );
}

/** Asks an expired question again, as a new case in the same thread. */
export function resubmit(desk: Desk, request: Request): Promise<Case> {
  return authorise(desk, request, 'resubmit', (c) => {
    const { origin, channel, thread, direct, question, continues, shortcut, implied } = c;
    const later = desk.cases.submissionsOf(channel, resubmittedTs(c.ts));
    // A resubmission that was turned away has not used up the right to one.
    if (later.some(({ state }) => state !== 'declined' && state !== 'failed')) {
      throw new Refused('repeated', 'You have already resubmitted this question.');
    }
    const ts = resubmittedTs((later.at(-1) ?? c).ts);
    const asked = { origin, channel, ts, thread, direct, question, continues, shortcut, implied, resubmits: c.id };
    const queried = c.queried || repliesOf(c).length > 0;
    return desk.cases.openWithFiles(c.asker, { ...asked, ...(queried && { queried }) }, c.files);
  });
}

export function reportProblem(desk: Desk, request: Request, problem: string): Promise<Case> {
  return authorise(desk, request, 'report', (c, circumstances) => {
    const where = { review: `review:${randomUUID()}`, channel: reviewChannel(desk.policy, c) };
    return execute(desk, c, { action: 'report', problem, ...where }, circumstances);
  });
}

/** A rejection's internal note, for the case's officers alone. */
export function readNote(desk: Desk, request: Request): Promise<string> {
  return inRoleOnCase(desk, { ...request, role: 'officer' }, 'read note', (c) => c.votes.at(-1)?.note ?? '');
}
