import { randomUUID } from 'node:crypto';
import { barred } from '../cases/admission.js';
import { type Case, draftOf, holdOf, resubmittedTs } from '../cases/case.js';
import {
  ACTIONS,
  type Action,
  type Circumstances,
  type Command,
  checkAction,
  checkOfficer,
  decide,
} from '../cases/decide.js';
import { allApprovers, reviewChannel } from '../cases/directory.js';
import { evidenceFor } from '../cases/research.js';
import type { Passage } from '../domain/documents.js';
import { Refused, throwIfRefused } from '../domain/refusal.js';
import { attempt, type Desk, findOfficers, type Request, toPerson } from './desk.js';

/** A request that names the hash of the text that the officer was shown. */
export interface Ballot extends Request {
  textHash: string;
}

/** Carries out a command, and gives the case as it leaves it. */
export function act(desk: Desk, request: Request, command: Command): Promise<Case> {
  return authorise(desk, request, command.action, (c, circumstances) => execute(desk, c, command, circumstances));
}

/** Checks a click that only opens a form. The submit is checked again. */
export function begin(desk: Desk, request: Request & { textHash?: string }, action: Action): Promise<Case> {
  return authorise(desk, request, action, (c) => c);
}

/** Records what `decide` makes of a command, or throws its refusal. Call it inside a transaction. */
export function execute({ cases }: Pick<Desk, 'cases'>, c: Case, command: Command, circumstances: Circumstances): Case {
  const decision = decide(c, command, circumstances);
  if (!Array.isArray(decision)) throw new Refused(decision.code, decision.message);
  return decision.reduce((_, { byBot, ...fact }) => cases.record(c.id, fact, byBot ? null : circumstances.by), c);
}

/** Asks Slack who the person is and who may act, then runs `work` in a transaction if the action is allowed. */
function authorise<T>(
  desk: Desk,
  request: Request & { textHash?: string },
  action: Action,
  work: (c: Case, circumstances: Circumstances) => T,
): Promise<T> {
  const { cases, policy, pause } = desk;
  return attempt(desk, request, action, async (member) => {
    const { role } = ACTIONS[action];
    const bar = role === 'reader' && barred(policy, member, null);
    if (bar) throw new Refused('barred', bar.message);
    const eligible = role === 'officer' ? await findOfficers(desk, cases.get(request.caseId)) : [];
    return cases.ledger.transact(() => {
      // The case is read again: it may have moved on while Slack was being asked.
      const c = cases.get(request.caseId);
      const circumstances = { by: toPerson(member), eligible, stopped: pause.stopped() };
      throwIfRefused(checkAction(c, { action, textHash: request.textHash }, circumstances));
      return work(c, circumstances);
    });
  });
}

export function approve(desk: Desk, ballot: Ballot): Promise<Case> {
  return act(desk, ballot, { action: 'approve', textHash: ballot.textHash });
}

/** `rewrite` is given the text that the edit began on. */
export function editAndApprove(desk: Desk, ballot: Ballot, rewrite: (draft: string) => string): Promise<Case> {
  return authorise(desk, ballot, 'edit', (c, circumstances) => {
    const text = rewrite(draftOf(c).text).trim();
    const evidence = evidenceFor(desk, c, text, desk.cases.stepsOf(c.id));
    return execute(desk, c, { action: 'edit', textHash: ballot.textHash, text, evidence }, circumstances);
  });
}

export async function reject(desk: Desk, ballot: Ballot, words: { message: string; note: string }): Promise<Case> {
  const c = desk.cases.find(ballot.caseId);
  const noteHidden = Boolean(c?.hold && words.note.trim() && (await askerReadsCard(desk, c)));
  return act(desk, ballot, { action: 'reject', textHash: ballot.textHash, ...words, noteHidden });
}

/** Whether the asker can see the compliance channel, as an officer can. If Slack will not say, they are taken to. */
export async function askerReadsCard({ directory, policy }: Desk, c: Case): Promise<boolean> {
  const lookups = [directory.members(holdOf(c).channel), directory.people(allApprovers(policy))];
  return Promise.all(lookups).then(
    (readers) => readers.flat().includes(c.asker.id),
    () => true,
  );
}

/** Asks an expired question again, as a new case in the same thread. */
export function resubmit(desk: Desk, request: Request): Promise<Case> {
  return authorise(desk, request, 'resubmit', (c) => {
    const { origin, channel, thread, direct, question, continues, shortcut, implied } = c;
    const ts = resubmittedTs(c.ts);
    if (desk.cases.forMessage(channel, ts))
      throw new Refused('repeated', 'You have already resubmitted this question.');
    const asked = { origin, channel, ts, thread, direct, question, continues, shortcut, implied, resubmits: c.id };
    return desk.cases.openWithFiles(c.asker, asked, c.files);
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
  return attempt(desk, request, 'read note', async (member) => {
    const c = desk.cases.get(request.caseId);
    if (member.id === c.asker.id)
      throw new Refused('own_request', 'You asked this question, so the note is not for you.');
    throwIfRefused(checkOfficer(c, member, await findOfficers(desk, c)));
    return c.votes.at(-1)?.note ?? '';
  });
}

/** Opens a case's cited passage for one of its officers, or for the asker while the answer stands. */
export function openSource(desk: Desk, request: Request, index: number): Promise<{ c: Case; passage: Passage }> {
  return attempt(desk, request, 'see source', async (member) => {
    const c = desk.cases.get(request.caseId);
    if (member.id !== c.asker.id && !(await findOfficers(desk, c)).includes(member.id)) {
      throw new Refused('not_approver', 'Only the asker and compliance can open these sources.');
    }
    if (member.id === c.asker.id && c.state !== 'released') {
      throw new Refused('wrong_state', 'You can see the sources of your own question only while its answer stands.');
    }
    const passage = c.draft?.evidence.cited[index];
    if (!passage) throw new Refused('not_found', 'The answer does not cite that source.');
    const { doc, sha256, page } = passage;
    desk.cases.record(c.id, { type: 'source.viewed', data: { doc, sha256, page } }, toPerson(member));
    return { c, passage };
  });
}
