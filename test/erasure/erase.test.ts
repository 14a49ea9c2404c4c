import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { packagePath } from '../../src/domain/package-path.js';
import { compactLedger } from '../../src/ledger/compact.js';
import { countersign } from '../support/cli.js';
import { Exported } from '../support/exports.js';
import { scratch, wordsFoundIn } from '../support/files.js';
import { CHANNELS, type Firm, PEOPLE, plainTextOf } from '../support/firm.js';
import { History, OFFICER, SECOND_OFFICER } from '../support/history.js';
import { deskFirm, expectToVerify, GIFT_RULE, gate, saying } from '../support/small-firm.js';

const SECRET = 'Zephyrine';
const QUESTION = `May I accept a gift from ${SECRET} Quill, account 483920175566?`;
const DAY = 86_400_000;

async function erase(firm: Firm, id: string, reason = 'The customer asked.') {
  await firm.officer.command(`erase ${id.slice(0, 8)} ${reason}`);
  await firm.secondOfficer.click(
    await firm.inCompliance(new RegExp(`Erase this case\\?.*${id.slice(0, 8)}`, 's')),
    'Approve',
  );
  return firm.inCompliance(new RegExp(`Erased.*${id.slice(0, 8)}.*Finished`, 's'));
}

/** All that the bot's messages, uploads and App Homes show now. */
function shownNow(firm: Firm) {
  const people = [firm.employee, firm.officer, firm.auditor];
  const inChannels = [CHANNELS.general, CHANNELS.compliance].flatMap((id) => firm.officer.channel(id));
  const messages = [
    ...inChannels.flatMap((message) => [message, ...firm.officer.thread(message)]),
    ...people.flatMap((person) => person.dms()),
  ];
  return JSON.stringify([
    messages.filter(({ user, visibleTo }) => user === PEOPLE.bot && !visibleTo),
    people.map((person) => [person.home(), person.files().map(({ name }) => name)]),
  ]);
}

describe('an erasure', () => {
  it('leaves no word of the case on disk or in the bot’s messages, and the chain still verifies', async () => {
    const firm = await deskFirm();
    const { officer, employee, auditor } = firm;
    const question = employee.mention(QUESTION, {
      files: [{ name: 'kyc.txt', bytes: Buffer.from('Passport Xylograph.') }],
    });
    const card = await firm.card(question);
    await officer.click(card, 'Open kyc.txt');
    await firm.fill(officer, card, 'Ask back', { 'Your question': 'Is Wombatry a supplier?' });
    await firm.reply(question, 'Wombatry');
    employee.reply(question, 'Yes, Marzipanly so.');
    await firm.edit(officer, await firm.card(question, 'Marzipanly'), { Answer: `Tell ${SECRET} no, Quokkaish.` });
    await firm.reply(question, 'Quokkaish');
    const followUp = employee.reply(question, 'And a second gift?');
    await firm.card(followUp, SECRET);
    const similar = await firm.hold('May I accept a gift from Quill, on account?', firm.colleague);
    expect(plainTextOf(similar.card)).toContain(SECRET);
    await auditor.command('export');
    await auditor.submit({ About: SECRET });
    await firm.told(auditor, 'Your export holds');
    for (const person of [employee, officer]) person.openHome();
    const checkpoint = (await countersign(['audit', 'checkpoint'], firm.settings())).stdout.trim();
    const words = [SECRET, '483920175566', 'Xylograph', 'Wombatry', 'Marzipanly', 'Quokkaish', 'kyc.txt'];
    expect(wordsFoundIn(firm.home, words)).toEqual(words);

    const { id } = await firm.caseOf(question);
    const done = await erase(firm, id, `${SECRET} Quill, of 4839 2017 5566, asked.`);
    expect(plainTextOf(done)).toMatch(/Out of reach.*own messages.*earlier backups.*provider/s);
    await firm.quiet();
    expect(wordsFoundIn(firm.home, words)).toEqual([]);
    expect(shownNow(firm)).not.toMatch(new RegExp(`${words.join('|')}|\\.zip`));

    const exported = await expectToVerify(firm);
    expect(exported.standalone('--checkpoint', checkpoint).stdout).toContain('Erasures on the record: 1');
    expect(exported.rows()[0]).toMatchObject({
      question: '[erased]',
      asker_name: 'Employee',
      release: 'edited',
      decided_by_name: 'Officer',
    });
    expect(exported.rows()[0].erased_by).toMatch(/Officer.*Second officer/s);
    await officer.click(await firm.card(followUp), 'Approve');
    await firm.reply(followUp, GIFT_RULE);
    firm.expectNoFaults();
  });

  it('takes two officers, neither of them the asker, and a reason', async () => {
    const firm = await deskFirm();
    const { question } = await firm.hold(QUESTION);
    const { id } = await firm.caseOf(question);
    await firm.employee.command(`erase ${id} Mine.`);
    await firm.told(firm.employee, 'You asked this question');
    await firm.officer.command(`erase ${id}`);
    await firm.told(firm.officer, 'Please give a reason');
    await firm.officer.command(`erase ${id} Asked to.`);
    const card = await firm.inCompliance('Erase this case?');
    await firm.officer.click(card, 'Approve');
    await firm.told(firm.officer, 'waiting for a second officer');
    await firm.auditor.click(card, 'Approve');
    await firm.told(firm.auditor, 'not an approver');
    await firm.secondOfficer.click(card, 'Reject');
    await firm.inCompliance('Erasure rejected');
    await firm.secondOfficer.click(card, 'Approve');
    await firm.told(firm.secondOfficer, 'no longer open');
    expect(() => firm.cases.erase(id, { cause: 'officers', officers: [], actor: null })).toThrow(
      'without two officers',
    );
    expect((await firm.caseOf(question)).question).toBe(QUESTION);
  });

  it('ends a case that is still running, and keeps out what its run writes afterwards', async () => {
    const slow = gate();
    const firm = await deskFirm({ models: saying(async (question) => slow.opened.then(() => question)) });
    const question = firm.employee.mention(QUESTION);
    await firm.reply(question, 'Working on it');
    await erase(firm, (await firm.caseOf(question)).id);
    slow.open();
    await firm.reply(question, /erased the text.*not answered/s);
    await firm.quiet();
    expect(wordsFoundIn(firm.home, [SECRET])).toEqual([]);
    await expectToVerify(firm);
  });

  it('finishes at the next start, and names what Slack would not let go', async () => {
    const firm = await deskFirm();
    const question = firm.employee.mention(QUESTION, { files: [{ name: 'kyc.txt', bytes: Buffer.from('Xylograph') }] });
    await firm.officer.click(await firm.card(question), 'Open kyc.txt');
    await firm.told(firm.officer, 'The file is in');
    const { id } = await firm.caseOf(question);
    await firm.officer.command(`erase ${id} Asked to.`);
    await firm.inCompliance('Erase this case?');
    await firm.stop();
    // All that a kill leaves: the erasure's own transaction.
    const [officer, second] = [PEOPLE.officer, PEOPLE.secondOfficer].map((user) => ({ id: user, name: user }));
    firm.cases.record(
      id,
      { type: 'erasure.voted', data: { decision: 'approve', eligible: [officer.id, second.id] } },
      second,
    );
    firm.cases.erase(id, { cause: 'officers', officers: [officer, second], actor: second });
    expect(wordsFoundIn(firm.home, ['Xylograph'])).toEqual(['Xylograph']);

    firm.slack.faults.next('files.delete', { error: 'cant_delete_file' });
    await firm.start();
    await firm.inCompliance(/could not be cleared.*the upload F\w+ \(cant_delete_file\)/s);
    expect(wordsFoundIn(firm.home, [SECRET, 'Xylograph'])).toEqual([]);
  });

  it('works on a case in format 1, whose published checkpoint still verifies', async () => {
    const home = scratch();
    cpSync(packagePath('test/fixtures/format-1/ledger.db'), join(home, 'ledger.db'));
    const h = new History(home);
    const [c] = h.cases.inState('rejected');
    const words = ['lend to a director', 'company secretary'];
    expect(wordsFoundIn(home, words)).toEqual(words);
    h.cases.record(c.id, { type: 'erasure.requested', data: { reason: 'Asked to.', keepUntil: null } }, OFFICER);
    h.cases.record(
      c.id,
      { type: 'erasure.voted', data: { decision: 'approve', eligible: [OFFICER.id, SECOND_OFFICER.id] } },
      SECOND_OFFICER,
    );
    h.cases.erase(c.id, { cause: 'officers', officers: [OFFICER, SECOND_OFFICER], actor: SECOND_OFFICER });
    compactLedger({ home });
    expect(wordsFoundIn(home, words)).toEqual([]);

    const checkpoint = packagePath('test/fixtures/format-1/checkpoint.txt');
    expect(
      (await countersign(['audit', 'verify', '--checkpoint', checkpoint], { COUNTERSIGN_HOME: home })).status,
    ).toBe(0);
    const exported = Exported.of(h);
    expect(exported.standalone('--checkpoint', checkpoint, '--key', h.key.publicKey).stdout).toContain(
      'Erasures on the record: 1',
    );
    expect(exported.rows().find((row) => row.case === c.id)).toMatchObject({
      question: '[erased]',
      outcome: 'rejected',
    });
  });
});

describe('a legal hold', () => {
  const scopes: Record<string, (id: string) => string> = {
    'a case': (id) => id.slice(0, 8),
    'a person': () => '@Employee',
    'a period': () => '2020-01-01 to 2099-12-31',
  };

  it.each(Object.keys(scopes))('on %s blocks erasure at once, until two officers lift it', async (scope) => {
    const firm = await deskFirm();
    const { question } = await firm.hold(QUESTION);
    const { id } = await firm.caseOf(question);
    await firm.officer.command(`erase ${id} Asked to.`);
    const request = await firm.inCompliance('Erase this case?');
    await firm.officer.command(`keep ${scopes[scope](id)} A dispute.`);
    await firm.secondOfficer.click(request, 'Approve');
    await firm.told(firm.secondOfficer, 'there is a legal hold');

    await firm.officer.click(await firm.inCompliance('A dispute.'), 'Lift the hold');
    const lifting = await firm.inCompliance('Lift this legal hold?');
    await firm.officer.click(lifting, 'Approve');
    await firm.told(firm.officer, 'a second officer must approve it');
    await firm.secondOfficer.click(lifting, 'Approve');
    await firm.inCompliance('Legal hold lifted');
    await firm.secondOfficer.click(request, 'Approve');
    await firm.inCompliance('Finished');
    await expectToVerify(firm);
    firm.expectNoFaults();
  });
});

describe('retention', () => {
  it('warns both officers inside the minimum period', async () => {
    const firm = await deskFirm({ policy: 'retention: { keep_at_least: 6 years }' });
    const { question } = await firm.answered('What must a supplier declare?');
    await firm.officer.command(`erase ${(await firm.caseOf(question)).id} Asked to.`);
    await firm.told(firm.officer, 'minimum period says to keep');
    await firm.inCompliance('minimum period says to keep');
  });

  it('erases old cases a week after telling compliance, but not one that is kept', async () => {
    const firm = await deskFirm({ policy: 'retention: { erase_after: 30 days }' });
    await firm.answered(`What must ${SECRET} declare?`);
    const kept = await firm.answered('What must Xylograph declare?');
    firm.advance(40 * DAY);
    await firm.inCompliance(/2 cases.*will be erased/);
    await firm.officer.command(`keep ${(await firm.caseOf(kept.question)).id} A dispute.`);
    await firm.answered('What must Wombatry declare?');
    expect(firm.events('case.erased')).toEqual([]);
    firm.advance(8 * DAY);
    await firm.inCompliance(/erased the text of 1 case.*legal holds: 1/);
    await firm.slack.waitFor(() => firm.events('erasure.finished')[0]);
    expect(wordsFoundIn(firm.home, [SECRET, 'Xylograph', 'Wombatry'])).toEqual(['Xylograph', 'Wombatry']);
    await expectToVerify(firm);
    firm.expectNoFaults();
  });
});
