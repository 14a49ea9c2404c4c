import { barred } from '../cases/admission.js';
import { type Case, resubmittedTs } from '../cases/case.js';
import { openReview } from '../cases/reviews.js';
import type { Person } from '../domain/events.js';
import { asAsker, attempt, type Desk, personOf, Refusal, type Request, required, requireState } from './desk.js';

export function withdraw(desk: Desk, request: Request): Promise<Case> {
  return asAsker(desk, request, 'withdraw', (c) => {
    requireState(c, 'held');
    return desk.cases.record(c.id, { type: 'case.withdrawn', data: { cause: 'asker' } }, c.asker);
  });
}

/** Asks an expired question again, as a new case in the same thread. */
export function resubmit(desk: Desk, request: Request): Promise<Case> {
  return asAsker(desk, request, 'resubmit', (c) => {
    if (c.state !== 'expired') throw new Refusal('Only an expired question can be resubmitted.');
    if (c.amended) throw new Refusal('Your message has changed since you asked. Please ask again in a new one.');
    const { origin, channel, thread, direct, question, attachments } = c;
    const ts = resubmittedTs(c.ts);
    if (desk.cases.forMessage(channel, ts)) throw new Refusal('You have already resubmitted this question.');
    return desk.cases.open(c.asker, { origin, channel, ts, thread, direct, question, attachments, resubmits: c.id });
  });
}

export function markHelpful(desk: Desk, request: Request): Promise<void> {
  return asReader(desk, request, 'feedback', (c, reader) => {
    if (c.helpful.includes(reader.id)) return;
    desk.cases.record(c.id, { type: 'feedback.given', data: { helpful: true } }, reader);
  });
}

export function beginReport(desk: Desk, request: Request): Promise<void> {
  return asReader(desk, request, 'report', requireNoOpenReport);
}

export function reportProblem(desk: Desk, request: Request, problem: string): Promise<void> {
  return asReader(desk, request, 'report', (c, reader) => {
    requireNoOpenReport(c, reader);
    openReview(desk, c, { cause: 'report', detail: required(problem, 'a description of the problem'), by: reader });
  });
}

function requireNoOpenReport(c: Case, reader: Person): void {
  if (c.reviews.some(({ openedBy, closed }) => openedBy?.id === reader.id && !closed)) {
    throw new Refusal('You have already reported this answer, and compliance has your report.');
  }
}

/** Anyone who may use the bot may give feedback on an answer that they can see. */
function asReader(
  desk: Desk,
  request: Request,
  action: string,
  work: (c: Case, reader: Person) => void,
): Promise<void> {
  return attempt(desk, request, action, (member) => {
    const bar = barred(desk.policy, member, null);
    if (bar) throw new Refusal(bar.message);
    desk.cases.ledger.transact(() => {
      const c = desk.cases.get(request.caseId);
      requireState(c, 'released');
      work(c, personOf(member));
    });
  });
}
