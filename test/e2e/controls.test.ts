import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { Actor } from '../../src/sandbox/sandbox.js';
import { drafting, gate } from '../support/drafting.js';
import { scratch } from '../support/files.js';
import {
  buttonsOf,
  CHANNELS,
  type Firm,
  HIGH_STAKES,
  openFirm,
  PEOPLE,
  plainTextOf,
  ROUTINE,
} from '../support/firm.js';
import { modelServer } from '../support/model-server.js';

async function homeOf(firm: Firm, person: Actor) {
  const before = person.home();
  person.openHome();
  return firm.slack.waitFor(() => (person.home() === before ? undefined : person.home()));
}

describe('App Home and /countersign', () => {
  it('shows an employee their own questions, and an officer the queue, oldest first', async () => {
    const firm = await openFirm();
    await firm.answered(ROUTINE, firm.colleague);
    await firm.officer.click((await firm.hold()).card, 'Approve');
    await firm.fill(firm.officer, (await firm.hold()).card, 'Reject', { Reason: 'No.' });
    await firm.hold('Should we lend to the older applicant?');
    await firm.hold('Should we lend to the newer applicant?');

    const own = await homeOf(firm, firm.employee);
    expect(plainTextOf(own)).toMatch(/With compliance.*Rejected by compliance.*Answered/s);
    expect(plainTextOf(own)).not.toContain(ROUTINE);
    expect(buttonsOf(own)).toEqual([]);
    const desk = plainTextOf(await homeOf(firm, firm.officer));
    expect(desk).toMatch(/Waiting for a decision: 2.*older applicant.*newer applicant/s);
    expect(desk).toMatch(/2 decisions.*approval rate 50%.*median time to decide/);

    await firm.officer.command('queue');
    await firm.told(firm.officer, /older applicant.*newer applicant/s);
    await firm.employee.command('queue');
    await firm.told(firm.employee, 'Only an approver');
    firm.expectNoFaults();
  });

  it('gives help, status and the documents', async () => {
    const firm = await openFirm();
    for (const [command, reply] of [
      ['', 'For compliance'],
      ['frobnicate', 'There is no command “frobnicate”'],
      ['status', 'answering normally'],
      ['docs', /4 documents.*Travel Allowances Policy/s],
      ['docs capital', '1 document that'],
    ] as const) {
      await firm.employee.command(command);
      await firm.told(firm.employee, reply);
    }
    firm.expectNoFaults();
  });
});

describe('pause', () => {
  it('holds everything, answers nothing and resumes, for approvers only and across a restart', async () => {
    const firm = await openFirm();
    await firm.employee.command('pause');
    await firm.told(firm.employee, 'Only an approver');

    await firm.officer.click(await homeOf(firm, firm.officer), 'Hold everything');
    await firm.inCompliance(/holding every answer.*Set by Officer/);
    await firm.start();
    const { question, card } = await firm.hold(ROUTINE);
    expect(plainTextOf(card)).toContain('hold every answer');

    await firm.officer.command('pause an incident');
    await firm.reply(firm.employee.mention(ROUTINE), 'Compliance has paused');
    await firm.officer.click(card, 'Approve');
    await firm.told(firm.officer, 'Nothing can be decided');

    await firm.officer.command('resume');
    await firm.officer.click(card, 'Approve');
    await firm.reply(question, 'approved by compliance');
    await firm.hold(ROUTINE);
    await firm.officer.command('resume');
    await firm.answered();
    const modes = firm.events('pause.changed').map(({ data }) => data.mode);
    expect(modes).toEqual(['hold_all', 'answer_nothing', 'hold_all', 'off']);
  });

  it.each(['hold', 'pause'])('“%s” stops an answer that is queued for delivery', async (command) => {
    const firm = await openFirm();
    const mend = firm.slack.faults.on('chat.postMessage', ({ text }) =>
      /Not reviewed/.test(String(text)) ? { status: 429, retryAfter: 0 } : undefined,
    );
    const question = firm.employee.mention('Compute 47 * 12');
    await firm.slack.waitFor(() => firm.events('case.released').length);
    await firm.officer.command(command);
    await firm.reply(question, 'The answer follows when it resumes');
    mend();
    await firm.reply(firm.employee.mention(''), '/countersign status');
    expect(firm.employee.seenText()).not.toMatch(/\b564\b/);
    await firm.officer.command('resume');
    await firm.reply(question, /564.*Not reviewed/s);
  });

  it('catches a question that was already running', async () => {
    const slow = gate('Hello there.');
    const firm = await openFirm({ models: [drafting(slow.play)] });
    const question = firm.employee.mention('Hello');
    await slow.waiting;
    await firm.officer.command('pause');
    slow.open();
    await firm.reply(question, 'Compliance has paused');
    expect(firm.employee.seenText()).not.toContain('Hello there');
  });
});

describe('who may see what', () => {
  it('keeps a limited collection from every tool, outside its channels and in direct messages', async () => {
    const docs = scratch();
    mkdirSync(join(docs, 'board'));
    writeFileSync(join(docs, 'board', 'minutes.md'), '# Merger\n\nThe merger target is Kestrel.');
    writeFileSync(join(docs, 'board', 'bids.csv'), 'bidder,bid\nKestrel,5\n');
    writeFileSync(join(docs, 'parking.md'), '# Parking\n\nParking is free.');
    const calls: [string, unknown][] = [
      ['search_documents', { query: 'merger target' }],
      ['search_documents', { query: 'merger target', doc: 'minutes.md' }],
      ['read_page', { doc: 'minutes.md', page: 1 }],
      ['list_documents', {}],
      ['analyse_table', { doc: 'bids.csv', operation: 'top', column: 'bid' }],
    ];
    const policy = `collections: { board: [${CHANNELS.credit}] }`;
    const firm = await openFirm({ policy, models: [drafting(calls, 'Hello.')], settings: { COUNTERSIGN_DOCS: docs } });
    const results = async (question: ReturnType<Actor['say']>) => {
      await firm.reply(question, 'Not reviewed');
      return firm.cases.stepsOf((await firm.caseOf(question)).id).map(({ result }) => /Kestrel|bidder/.test(result));
    };
    expect(await results(firm.employee.mention('Hello', { channel: CHANNELS.credit }))).toEqual(calls.map(() => true));
    expect(await results(firm.employee.mention('Hello'))).toEqual(calls.map(() => false));
    expect(await results(firm.employee.dm('Hello'))).toEqual(calls.map(() => false));
    await firm.employee.command('docs');
    await firm.told(firm.employee, '1 document that');
  });

  it('leaves out the fictional samples unless it is told to read their folder', async () => {
    const firm = await openFirm({ settings: { COUNTERSIGN_DOCS: undefined! } });
    await firm.employee.command('docs');
    await firm.told(firm.employee, '0 documents');
    expect(firm.logs.map(({ message }) => message).join()).toContain('Set COUNTERSIGN_DOCS');
  });

  it('sends an approved answer privately if its channel was shared during the hold', async () => {
    const firm = await openFirm();
    const { question, card } = await firm.hold();
    await firm.quiet();
    firm.slack.admin.setChannel(CHANNELS.general, { shared: true });
    await firm.officer.click(card, 'Approve');
    await firm.find(() => firm.employee.dms(), '13.50%');
    await firm.quiet();
    expect(firm.colleague.seenText(question)).not.toContain('13.50');
  });

  it('declines guests, outside users and shared channels, unless the policy admits them', async () => {
    const firm = await openFirm();
    const [guest, outsider] = [firm.slack.as(PEOPLE.guest), firm.slack.as(PEOPLE.outsider)];
    const shared = { channel: CHANNELS.shared };
    await firm.reply(guest.mention(ROUTINE), 'guest accounts');
    await firm.reply(outsider.mention(ROUTINE, shared), 'this firm’s workspace');
    await firm.reply(firm.employee.mention(ROUTINE, shared), 'shared with other organisations');
    await guest.command('docs');
    await firm.told(guest, 'guest accounts');
    expect(firm.events('case.declined').map(({ data }) => data.cause)).toEqual([
      'guest',
      'outside_user',
      'shared_channel',
    ]);
    expect(firm.events('model.called')).toEqual([]);

    await firm.start({ policy: 'access: { guests: true, outside_users: true, shared_channels: true }' });
    await firm.reply(guest.mention(ROUTINE), 'Not reviewed');
    await firm.reply(outsider.mention(ROUTINE, shared), 'Not reviewed');
  });
});

describe('limits', () => {
  it('declines a long question, and a person’s questions past the hour’s share', async () => {
    const firm = await openFirm({ policy: 'limits: { questions_per_hour: 2, question_length: 100 }' });
    await firm.reply(firm.employee.mention(HIGH_STAKES), 'the limit is 100');
    await firm.answered();
    await firm.answered();
    await firm.reply(firm.employee.mention(ROUTINE), '2 questions an hour');
    await firm.answered(ROUTINE, firm.colleague);
    firm.advance(3_600_000);
    await firm.answered();
  });

  it('counts a model of unknown price towards the cap, and says so in the log', async () => {
    const model = await modelServer(() => 'Hello.');
    const settings = { ...model.settings, MODEL_PROVIDER: 'groq', GROQ_API_KEY: 'key', MODEL_NAME: 'unlisted' };
    const firm = await openFirm({ policy: 'limits: { daily_spend_usd: 0.0001 }', settings });
    await firm.answered('Hello');
    await firm.reply(firm.colleague.mention('Hello'), 'daily spending cap');
    expect(JSON.stringify(firm.logs)).toContain('the spending cap assumes');
    await model.close();
  });

  it('declines everyone once the day’s spend reaches the cap', async () => {
    const model = await modelServer(() => 'Hello.');
    const settings = { ...model.settings, MODEL_PRICE_INPUT: '10000', MODEL_PRICE_OUTPUT: '0' };
    const firm = await openFirm({ policy: 'limits: { daily_spend_usd: 1 }', settings });
    await firm.answered('Hello');
    await firm.reply(firm.colleague.mention('Hello'), 'daily spending cap');
    firm.advance(86_400_000);
    await firm.answered('Hello');
    await model.close();
  });
});
