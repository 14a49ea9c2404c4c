import type { Case } from '../cases/case.js';
import { asAsker, asOfficer, type Desk, Refusal, type Request, required, requireState } from './desk.js';

/** Compliance has asked the asker something, and has no reply yet. */
export function awaitsReply(c: Case): boolean {
  return c.state === 'held' && c.hold?.queries.at(-1)?.reply === null;
}

export function beginAskBack(desk: Desk, request: Request): Promise<Case> {
  return asOfficer(desk, request, 'ask back', ({ c }) => requireNoOpenQuery(c));
}

export function askBack(desk: Desk, request: Request, question: string): Promise<Case> {
  return asOfficer(desk, request, 'ask back', ({ c, officer }) => {
    requireNoOpenQuery(c);
    const data = { question: required(question, 'a question') };
    return desk.cases.record(c.id, { type: 'hold.queried', data }, officer);
  });
}

export function beginReply(desk: Desk, request: Request): Promise<Case> {
  return asAsker(desk, request, 'reply', requireOpenQuery);
}

export function reply(desk: Desk, request: Request, text: string): Promise<Case> {
  return asAsker(desk, request, 'reply', (c) => {
    requireOpenQuery(c);
    const data = { reply: required(text, 'a reply'), ts: null };
    return desk.cases.record(c.id, { type: 'hold.answered', data }, c.asker);
  });
}

function requireNoOpenQuery(c: Case): Case {
  requireState(c, 'held');
  if (awaitsReply(c)) throw new Refusal('The asker has not yet replied to the last question on this card.');
  return c;
}

function requireOpenQuery(c: Case): Case {
  requireState(c, 'held');
  if (!awaitsReply(c)) throw new Refusal('You have already replied.');
  return c;
}
