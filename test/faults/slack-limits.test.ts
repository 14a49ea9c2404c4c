import { WebClient } from '@slack/web-api';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startSandbox } from '../../src/sandbox/sandbox.js';
import { GROUPS } from '../../src/sandbox/workspace-seed.js';
import { clientOptions } from '../../src/slack/client.js';
import { md, mention, section, smallPrint } from '../../src/slack/views/blocks.js';
import { fallbackText } from '../../src/slack/views/messages.js';
import { line, rich } from '../../src/slack/views/rich.js';
import { buttonsOf, CHANNELS, type Firm, PEOPLE, plainTextOf } from '../support/firm.js';
import {
  APPROVED,
  callsTo,
  DRAFT,
  matching,
  SUM,
  saying,
  smallFirm,
  UNREVIEWED,
  VERDICT,
} from '../support/small-firm.js';

const HINDI = 'पूंजी पर्याप्तता अनुपात की गणना कैसे की जाती है ';

async function retract(firm: Firm, question: Parameters<Firm['caseOf']>[0]) {
  await firm.officer.command(`retract ${(await firm.caseOf(question)).id.slice(0, 8)}`);
  await firm.officer.submit({ Reason: 'Out of date.' });
  await firm.reply(question, 'has retracted this answer');
  await firm.quiet();
}

describe('the text of a notification', () => {
  it('fits in 4,000 bytes in any script, and keeps the warnings and the label', () => {
    const body = fc.tuple(fc.constantFrom(HINDI, 'a & b <c> ', '😀', 'x.com '), fc.nat(2000));
    const property = fc.property(fc.array(body, { maxLength: 5 }), (bodies) => {
      const blocks = bodies.flatMap(([words, times]) => rich(line(words.repeat(times))).slice(0, 8));
      const text = fallbackText([...blocks, ...smallPrint('Unverified: 9%'), ...smallPrint(UNREVIEWED)]);
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(4000);
      expect(text.isWellFormed()).toBe(true);
      expect(text).toMatch(/Unverified: 9%\nNot reviewed by a person$/);
    });
    fc.assert(property, { seed: 16, numRuns: 25 });
  });

  it('mentions whom the message mentions, and nobody whom it only quotes', () => {
    const blocks = [section(md`${mention('U01')}, see ${'<@U02>'}`), ...rich(line('<@U03>'))];
    expect(fallbackText(blocks).match(/<@\w+>/g)).toEqual(['<@U01>']);
  });
});

describe('an edit of a card', () => {
  it('goes through in Hindi, and after each error that passes', async () => {
    const firm = await smallFirm({ models: saying(HINDI.repeat(30)) });
    const { question, card } = await firm.hold(`${VERDICT} ${HINDI.repeat(25)}`);
    await firm.quiet();
    const errors = ['update_failed', 'external_channel_migrating', 'team_added_to_org', 'org_login_required'];
    firm.slack.faults.on('chat.update', ({ ts }) => (ts === card.ts ? { error: errors.pop() } : undefined));
    await firm.officer.click(card, 'Approve');
    await firm.reply(question, APPROVED);
    await firm.quiet();
    expect(errors).toEqual([]);
    expect(buttonsOf(firm.slack.current(card)!)).not.toContain('Approve');
    firm.expectNoFaults();
  });

  it('that Slack refuses for good leaves the case held, and says that the card is out of date', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question, card } = await firm.hold(VERDICT);
    await firm.quiet();
    firm.slack.faults.on('chat.update', ({ ts }) => (ts === card.ts ? { error: 'access_denied' } : undefined));
    firm.cases.outbox.refresh(`card:${(await firm.caseOf(question)).id}`);
    firm.ledger.db.exec(`UPDATE outbox SET parts = json_set(parts, '$[0].hash', null) WHERE key LIKE 'card:%'`);
    await firm.inCompliance(/could not update its message here about case \w+, which is held/);
    expect(firm.officer.dms()).toEqual([]);
    await firm.officer.click(card, 'Approve');
    await firm.reply(question, APPROVED);
  });
});

describe('a retracted answer', () => {
  it('is replaced when Slack will not edit it, and reported when Slack will not delete it either', async () => {
    const firm = await smallFirm();
    const [first, second] = [await firm.answered(SUM), await firm.answered(SUM)];
    await firm.quiet();
    firm.slack.faults.on('chat.update', ({ ts }) => (ts === first.answer.ts ? { error: 'block_mismatch' } : undefined));
    await retract(firm, first.question);
    expect(firm.slack.current(first.answer)).toBeUndefined();
    const [notice] = matching(firm.employee.thread(first.question), 'has retracted my answer');
    expect(notice?.text).toContain(`<@${PEOPLE.employee}>, compliance`);

    firm.slack.admin.restrict({ noEdits: true, noDeletes: true });
    await retract(firm, second.question);
    await firm.inCompliance(/would not let Countersign change or delete.*retracted.*administrator/);
  });
});

describe('an upload', () => {
  it('may take longer than any other call', async () => {
    const slack = await startSandbox();
    onTestFinished(() => slack.close());
    const log = { info() {}, warn() {}, error() {} };
    const client = new WebClient(slack.botToken, clientOptions(slack.apiUrl, log, 1500));
    slack.faults.on('upload', () => ({ delayMs: 1700 }));
    slack.faults.on('auth.test', () => ({ delayMs: 1700 }));
    await Promise.all([
      expect(client.auth.test()).rejects.toThrow(/timeout/),
      client.filesUploadV2({ channel_id: CHANNELS.general, filename: 'a.zip', file: Buffer.from('bytes') }),
    ]);
    expect(slack.as(PEOPLE.employee).files()).toMatchObject([{ name: 'a.zip' }]);
  });
});

describe('a workspace', () => {
  it('with no uploads and no user groups says why a file is missing, and lets named approvers vote', async () => {
    const settings = { APPROVERS: `${GROUPS.officers},${PEOPLE.officer}` };
    const firm = await smallFirm({ models: saying(DRAFT), settings });
    firm.slack.admin.restrict({ freePlan: true, noUploads: true });
    const { question, card } = await firm.hold(VERDICT);
    await firm.officer.click(card, 'Approve');
    await firm.reply(question, APPROVED);
    const { id } = await firm.caseOf(question);
    firm.cases.record(
      id,
      { type: 'hold.marked', data: { mark: 'need_not_have_been_held' } },
      { id: PEOPLE.officer, name: 'Officer' },
    );
    await firm.officer.command('examples');
    await firm.told(firm.officer, /could not send the examples.*does not allow this upload.*administrator/);
  });

  it('hears a person who posts through an app, and no bot', async () => {
    const firm = await smallFirm();
    const robot = firm.slack.as(firm.slack.admin.addPerson({ name: 'Robot', bot: true }));
    const relayed = firm.slack.as(firm.slack.admin.addPerson({ name: 'Caller', throughApp: true }));
    robot.mention(SUM);
    expect(plainTextOf((await firm.answered(SUM, relayed)).answer)).toContain('564');
    await firm.quiet();
    expect(firm.events('case.asked')).toHaveLength(1);
  });
});

describe('a refresh of the socket', () => {
  it('opens the new one before the old one closes, and reads no history', async () => {
    const firm = await smallFirm({ models: saying(DRAFT) });
    const { question, card } = await firm.hold(VERDICT);
    firm.slack.faults.next('apps.connections.open', { delayMs: 300 });
    const closeOld = firm.slack.faults.refreshSocket();
    await firm.slack.waitFor(() => callsTo(firm, 'apps.connections.open').length === 2);
    await firm.officer.click(card, 'Approve');
    await firm.slack.waitFor(() => firm.logs.some(({ message }) => message === 'Socket Mode refreshed'));
    closeOld();
    await firm.reply(question, APPROVED);
    await firm.hold(VERDICT);
    expect(firm.logs.filter(({ level }) => level !== 'info').map(({ message }) => message)).not.toContain(
      'Socket Mode disconnected',
    );
    expect(callsTo(firm, 'conversations.history', CHANNELS.general)).toEqual([]);

    firm.slack.faults.next('apps.connections.open', { error: 'team_added_to_org' }, 2);
    firm.slack.faults.refreshSocket()();
    await firm.hold(VERDICT);
  });
});
