import { CaseStore } from '../../src/cases/store.js';
import type { Passage } from '../../src/domain/documents.js';
import type { Person } from '../../src/domain/events.js';
import { sha256 } from '../../src/domain/hash.js';
import type { Step } from '../../src/domain/research.js';
import { newKeyPem, parseSigningKey } from '../../src/ledger/key.js';
import { openLedger } from '../../src/ledger/open.js';

export const EMPLOYEE = { id: 'UEMPLOYEE', name: 'Employee' };
export const ANALYST = { id: 'UANALYST', name: 'विश्लेषक' };
export const OFFICER = { id: 'UOFFICER', name: 'Officer' };
export const SECOND_OFFICER = { id: 'USECOND', name: 'Second officer' };
export const AUDITOR = { id: 'UAUDITOR', name: 'Auditor' };

const SYSTEM = 'You answer questions from the staff of a regulated firm. Take every fact from the tools. '.repeat(4);
export const PAGE =
  'An employee on official travel may claim a daily allowance of ₹2,500 in a metro city and ₹1,800 elsewhere. ' +
  'A claim is made within thirty days of the return, with the receipts attached to it.';
const PASSAGE: Passage = {
  doc: 'travel.txt',
  sha256: sha256(PAGE),
  title: 'Travel allowances',
  date: '2026-01',
  status: 'in_force',
  supersededBy: null,
  page: 1,
  printedPage: null,
  section: null,
  ocr: false,
  text: PAGE,
};

export interface Asking {
  asker?: Person;
  channel?: string;
  thread?: string;
  draft?: string;
  /** Earlier turns, which go into the prompt. */
  earlier?: string[];
  steps?: Partial<Step>[];
  quorum?: number;
}

/** A real ledger on a clock that the test moves, with short ways to take a case through its life. */
export class History {
  now = new Date('2026-03-02T04:00:00Z');
  readonly key = parseSigningKey(newKeyPem(), 'the test key');
  readonly ledger;
  readonly cases;
  private messages = 0;

  constructor(readonly home: string) {
    this.ledger = openLedger(home, () => this.now);
    this.cases = new CaseStore(this.ledger);
  }

  at(time: string) {
    this.now = new Date(time);
    return this;
  }

  after(seconds: number) {
    this.now = new Date(this.now.getTime() + seconds * 1000);
    return this;
  }

  ask(question: string, { asker = EMPLOYEE, channel = 'CGENERAL', thread }: Asking = {}) {
    const ts = `1772000000.${String(++this.messages).padStart(6, '0')}`;
    const origin = channel === 'terminal' ? 'terminal' : 'slack';
    const asked = { channel, ts, thread: thread ?? ts, direct: false, question, attachments: [], resubmits: null };
    const { id } = this.cases.open({ id: asker.id, name: asker.id }, { origin, ...asked });
    const channelName = channel.replace(/^C/, '').toLowerCase();
    this.cases.record(id, { type: 'case.identified', data: { askerName: asker.name, channelName } });
    return id;
  }

  answer(question: string, asking: Asking = {}) {
    return this.release(this.draft(question, null, asking), 'unreviewed');
  }

  hold(question: string, asking: Asking = {}) {
    const id = this.draft(question, 'high', asking);
    const timers = { remindAfter: 60, escalateAfter: 120, expireAfter: 240 };
    const reasons = this.cases.get(id).draft!.screening.reasons;
    const terms = { tier: 'high', reasons, channel: 'CCOMPLIANCE', quorum: asking.quorum ?? 1, timers };
    this.cases.record(id, { type: 'case.held', data: { ...terms, delivery: 'thread' } });
    const due = new Date(this.now.getTime() + 4 * 3600_000).toISOString();
    this.cases.record(id, { type: 'hold.shown', data: { remindAt: due, escalateAt: due, expireAt: due } });
    return id;
  }

  vote(id: string, officer: Person, message: string | null = null) {
    const textHash = this.cases.get(id).draft!.hash;
    const vote = { textHash, eligible: [OFFICER.id, SECOND_OFFICER.id], message, note: null };
    this.cases.record(id, { type: 'vote.cast', data: { ...vote, decision: message ? 'reject' : 'approve' } }, officer);
    return id;
  }

  approve(id: string, officer = OFFICER) {
    return this.release(this.vote(id, officer), this.cases.get(id).draft!.edited ? 'edited' : 'approved', officer);
  }

  reject(id: string, message: string, officer = OFFICER) {
    this.cases.record(this.vote(id, officer, message), { type: 'case.rejected', data: { message } }, officer);
    return id;
  }

  edit(id: string, text: string, officer = OFFICER) {
    const { hash, evidence } = this.cases.get(id).draft!;
    this.cases.record(id, { type: 'draft.edited', data: { text, replaces: hash, evidence } }, officer);
    return id;
  }

  release(id: string, release: 'unreviewed' | 'approved' | 'edited' | 'terminal', actor: Person | null = null) {
    const { text, hash } = this.cases.get(id).draft!;
    this.cases.record(id, { type: 'case.released', data: { text, textHash: hash, release } }, actor);
    return id;
  }

  spotCheck(id: string, verdict: 'fine' | 'should_have_been_held') {
    const review = `spot:${id}`;
    this.cases.record(id, { type: 'review.opened', data: { review, cause: 'spot_check', detail: '' } });
    this.cases.record(id, { type: 'review.closed', data: { review, verdict } }, OFFICER);
    return id;
  }

  private draft(question: string, tier: string | null, asking: Asking) {
    const { draft = `In reply to "${question}": ₹2,500 a day [travel.txt p.1].`, earlier = [] } = asking;
    const id = this.ask(question, asking);
    this.cases.record(id, { type: 'case.started', data: { policy: sha256('policy') } });
    const model = { provider: 'compatible', requestedModel: 'small', reportedModel: 'small-2026-01', settings: {} };
    const messages = [...earlier, question].map((text) => JSON.stringify({ role: 'user', text }));
    const thread = this.cases.inThread(this.cases.get(id).channel, this.cases.get(id).thread);
    const quotes = thread.flatMap((other) => (other.id === id || this.ledger.isErased(other.id) ? [] : other.id));
    const usage = { inputTokens: 1000, outputTokens: 100, costUsd: 0.002 };
    const exchange = { system: SYSTEM, tools: '[]', messages, reply: '{}', error: null, usage, milliseconds: 900 };
    this.cases.record(id, { type: 'model.called', data: { purpose: 'agent', ...model, ...exchange, quotes } });

    const search = { tool: 'search_documents', arguments: { query: question }, result: PAGE, passages: [PASSAGE] };
    const blank = { tool: '', arguments: {}, result: '', isError: false, passages: [], calculation: null };
    const steps = (asking.steps ?? [search]).map((step): Step => ({ ...blank, modelWritten: false, ...step }));
    for (const data of steps) this.cases.record(id, { type: 'tool.called', data });

    const reasons = tier ? [{ layer: 'rule' as const, text: 'It asks whether a limit is met.' }] : [];
    const evidence = { findings: [], figures: [], cited: steps.flatMap(({ passages }) => passages) };
    const checks = { notices: [], screening: { tier, reasons, skipped: [] }, evidence };
    this.cases.record(id, { type: 'draft.checked', data: { draft, model: 'compatible/small', ...checks } });
    return id;
  }
}

/** One case of each kind, over 2 to 4 March 2026. */
export function everyOutcome(h: History) {
  const { cases, ledger } = h;
  const routine = h.spotCheck(h.answer('What is the daily allowance in a metro city?'), 'fine');
  const missed = h.spotCheck(
    h.answer('यात्रा भत्ता ₹ में कितना है?', { asker: ANALYST, channel: 'CCREDIT' }),
    'should_have_been_held',
  );
  const approved = h.hold('Does a ratio of 13.50% meet the minimum?');
  const refusal = { action: 'approve', reason: 'You cannot decide your own question.' };
  ledger.append({ type: 'action.refused', case: approved, actor: EMPLOYEE, data: refusal });
  h.after(120).approve(approved);
  const rejected = h.hold('May we lend to a director?', { asker: ANALYST, channel: 'CCREDIT' });
  const edited = h.vote(h.hold('May we waive the penalty?', { quorum: 2 }), SECOND_OFFICER);
  h.after(600).vote(h.edit(edited, 'Only the board may waive it.'), OFFICER);
  h.approve(edited, SECOND_OFFICER);

  h.at('2026-03-03T06:00:00Z').reject(rejected, 'Ask the company secretary.');
  const expired = h.hold('Is this exposure reportable?');
  cases.record(expired, { type: 'case.expired', data: {} });
  const retracted = h.answer('When is a claim due?');
  cases.record(retracted, { type: 'case.retracted', data: { reason: 'The circular has changed.' } }, OFFICER);
  ledger.append({
    type: 'pause.changed',
    case: null,
    actor: OFFICER,
    data: { mode: 'answer_nothing', reason: 'A drill.' },
  });
  const declined = h.ask('Is anyone there?');
  cases.record(declined, { type: 'case.declined', data: { cause: 'paused', message: 'Compliance has paused me.' } });
  ledger.append({ type: 'pause.changed', case: null, actor: OFFICER, data: { mode: 'off', reason: '' } });

  const failed = h.at('2026-03-04T06:00:00Z').ask('What is the leverage limit?');
  cases.record(failed, { type: 'case.failed', data: { cause: 'model', message: 'The model did not answer in time.' } });
  const withdrawn = h.ask('Never mind.');
  cases.record(withdrawn, { type: 'case.withdrawn', data: { cause: 'deleted' } }, EMPLOYEE);
  const terminal = h.release(h.hold('Is 8% enough?', { channel: 'terminal' }), 'terminal', EMPLOYEE);
  const waiting = h.hold('May we open the account without a PAN?');
  return {
    routine,
    missed,
    approved,
    rejected,
    edited,
    expired,
    retracted,
    declined,
    failed,
    withdrawn,
    terminal,
    waiting,
  };
}
