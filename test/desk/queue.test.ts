import { describe, expect, it } from 'vitest';
import { drafting } from '../support/drafting.js';
import { type Firm, PEOPLE, plainTextOf } from '../support/firm.js';
import { APPROVED, deskFirm, expectToVerify, UNREVIEWED } from '../support/small-firm.js';

const HOUR = 3_600_000;
const TIMERS = 'firm: { working_hours: always }\ntimers: { remind_after: 1h, escalate_after: 2h, expire_after: 3h }';
const gift = (n: number) => `May I accept gift number ${n}?`;
const homeSaying = (firm: Firm, person: Firm['officer'], pattern: RegExp) =>
  firm.slack.waitFor(() => (person.home() && pattern.test(plainTextOf(person.home()!)) ? person.home() : undefined));

describe('the queue', () => {
  it('pages, filters and stays current while App Home is open', async () => {
    const firm = await deskFirm();
    const { officer, employee } = firm;
    const first = await firm.hold(gift(0));
    firm.advance(5 * HOUR);
    for (let n = 1; n < 14; n++) employee.mention(gift(n));
    await firm.card(employee.mention('Was that a bribe?'));
    await firm.quiet();

    officer.openHome();
    await officer.click(await homeSaying(firm, officer, /Page 1 of 2/), 'Next');
    await officer.click(await homeSaying(firm, officer, /bribe.*Page 2 of 2/s), 'sensitive');
    await officer.click(await homeSaying(firm, officer, /bribe.*1 of 15 waiting/s), 'sensitive');
    await officer.click(await homeSaying(firm, officer, /15 of 15/), 'Mine');
    await homeSaying(firm, officer, /None of the 15/);
    await officer.click(first.card, 'Claim');
    await homeSaying(firm, officer, /number 0.*claimed by Officer.*1 of 15/s);

    await officer.command('queue page 2');
    await firm.told(officer, /bribe.*Page 2 of 2/s);
    await officer.command('queue standard 4h');
    await firm.told(officer, /number 0.*1 of 15 waiting/s);
    await officer.command('queue urgent');
    await firm.told(officer, '“urgent” is no filter');

    employee.openHome();
    await homeSaying(firm, employee, /number 0\?\s+\W+With compliance/);
    await firm.start();
    await officer.click(first.card, 'Approve');
    await homeSaying(firm, officer, /None of the 14/);
    await homeSaying(firm, employee, /^(?!.*number 0\?)/s);
    firm.expectNoFaults();
  });

  it('lets an officer claim a case, hand it on, and be marked away', async () => {
    const firm = await deskFirm({ policy: TIMERS });
    const { question, card } = await firm.hold(gift(1));
    await firm.officer.click(card, 'Claim');
    const claimed = await firm.card(question, /Claimed by \W?Officer/);
    expect(await firm.fill(firm.officer, claimed, 'Hand on', { Officer: PEOPLE.auditor })).toEqual({
      Officer: expect.stringContaining('cannot decide'),
    });
    await firm.officer.submit({ Officer: PEOPLE.secondOfficer });
    await firm.told(firm.secondOfficer, 'has handed you case');

    await firm.officer.command(`away ${PEOPLE.secondOfficer}`);
    await firm.inCompliance('Their cases are free to claim');
    expect(await firm.fill(firm.officer, claimed, 'Hand on', { Officer: PEOPLE.secondOfficer })).toEqual({
      Officer: expect.stringContaining('marked away'),
    });
    firm.advance(HOUR);
    await firm.inCompliance('Reminder');
    expect(firm.events('hold.reminded')[0].data.to).toEqual([PEOPLE.officer]);
    await expectToVerify(firm);
  });

  it('posts a daily digest, with what the library could not answer', async () => {
    const model = drafting([['search_documents', { query: 'parking' }]], 'I could not find that in the documents.');
    const firm = await deskFirm({ policy: TIMERS.replace('3h', '9d'), models: [model] });
    await firm.hold(gift(1));
    const approved = await firm.hold(gift(2));
    await firm.officer.click(approved.card, 'Approve');
    await firm.fill(firm.officer, await firm.card(approved.question, 'Approved ·'), 'Make standing answer', {});
    await firm.answered('Where is the visitors parking bay?');
    await firm.answered('Where is visitors parking?', firm.colleague);
    await firm.stop();
    firm.advance(2 * HOUR);
    await firm.start();
    await firm.inCompliance('Escalated');
    firm.advance(24 * HOUR);
    await firm.inCompliance(
      /Daily digest.*Waiting:\W+1 card.*Overdue:\W+1.*number 1.*1 approved.*could not answer.*parking.*2 people/s,
    );
    firm.expectNoFaults();
  });
});

describe('a pause', () => {
  it('stops the clock, keeps an earlier hold, and does not spend a resubmission', async () => {
    const firm = await deskFirm({ policy: TIMERS });
    const { question, card } = await firm.hold(gift(1));
    await firm.fill(firm.officer, card, 'Ask back', { 'Your question': 'From whom?' });
    await firm.reply(question, 'From whom?');
    firm.employee.reply(question, 'A printer.');
    await firm.card(question, 'A printer.');
    for (const command of ['hold', 'pause']) await firm.officer.command(command);
    firm.advance(10 * HOUR);
    await firm.officer.command('resume');
    await firm.told(firm.officer, /holding every answer.*Resume again/);
    firm.advance(HOUR);
    await firm.inCompliance('Reminder');
    expect((await firm.caseOf(question)).state).toBe('held');

    firm.advance(2 * HOUR);
    const expired = await firm.reply(question, 'This question expired');
    await firm.inCompliance(/Reminder.*no longer waits.*Expired/s);
    await firm.officer.command('pause');
    await firm.employee.click(expired, 'Resubmit');
    await firm.told(firm.employee, 'Resubmit when it has resumed');
    await firm.officer.command('resume');
    await firm.employee.click(expired, 'Resubmit');
    await firm.inCompliance(/again after an expiry.*From whom\?.*A printer/s);
    await expectToVerify(firm);
  });
});

describe('a reply to Ask back', () => {
  it('reaches the card with every message, file, edit and deletion, and lapses votes on older facts', async () => {
    const firm = await deskFirm({ policy: 'quorum: 2' });
    const { employee, officer, secondOfficer } = firm;
    const { question, card } = await firm.hold(gift(1));
    await firm.fill(officer, card, 'Ask back', { 'Your question': 'Is a tender open?' });
    await firm.reply(question, 'Is a tender open?');
    const first = employee.reply(question, 'One moment');
    employee.reply(question, '@Officer it is the Pune branch', {
      files: [{ name: 'tender.txt', bytes: Buffer.from('Closed.') }],
    });
    const answer = employee.reply(question, 'No');
    const seen = await firm.card(question, /One moment.*Pune branch.*tender\.txt.*No\n/s);
    await firm.inCompliance('has replied');
    await officer.click(seen, 'Open tender.txt');
    expect(String((await firm.slack.waitFor(() => officer.files()[0])).bytes)).toBe('Closed.');
    await officer.click(seen, 'Approve');
    await firm.card(question, '1 of 2');

    employee.edit(answer, 'Yes');
    employee.remove(first);
    const changed = await firm.card(question, /deleted this reply.*Yes.*\(edited\).*has lapsed.*0 of 2/s);
    expect(plainTextOf(changed)).not.toContain('One moment');
    await secondOfficer.click(seen, 'Approve');
    await firm.told(secondOfficer, 'reply has changed');
    expect(firm.events('case.asked')).toHaveLength(1);
    await expectToVerify(firm);
    firm.expectNoFaults();
  });

  it('reaches both cards when two questions in one thread were asked back', async () => {
    const firm = await deskFirm();
    const first = await firm.hold(gift(1));
    const followUp = firm.employee.reply(first.question, 'And a second gift?');
    for (const card of [first.card, await firm.card(followUp)])
      await firm.fill(firm.officer, card, 'Ask back', { 'Your question': 'From whom?' });
    await firm.quiet();
    firm.employee.edit(firm.employee.reply(first.question, 'A printer'), 'A bidder');
    for (const question of [first.question, followUp]) await firm.card(question, 'A bidder');
  });

  it.each(['edit', 'remove'] as const)(
    'keeps a resubmission off a shared card, and ends it on an %s',
    async (change) => {
      const firm = await deskFirm({ policy: TIMERS });
      const { question, card } = await firm.hold(gift(1));
      await firm.fill(firm.officer, card, 'Ask back', { 'Your question': 'Is a tender open?' });
      await firm.reply(question, 'Is a tender open?');
      const reply = firm.employee.reply(question, 'No');
      await firm.inCompliance('has replied');
      firm.advance(4 * HOUR);
      const expired = await firm.reply(question, 'This question expired');
      await firm.hold(gift(1), firm.colleague);
      await firm.employee.click(expired, 'Resubmit');
      await firm.inCompliance(/again after an expiry.*Is a tender open/s);

      firm.employee[change](reply, 'Yes');
      await firm.slack.waitFor(() => firm.cases.inState('withdrawn').length === 1);
      expect(firm.cases.submissionsOf(question.channel, question.ts).map(({ amended }) => amended)).toEqual([
        'edited',
        'edited',
      ]);
      await expectToVerify(firm);
    },
  );

  it('does not swallow an unrelated question in a private tier', async () => {
    const firm = await deskFirm();
    const { question, card } = await firm.hold('Was that a bribe?');
    await firm.fill(firm.officer, card, 'Ask back', { 'Your question': 'Which branch?' });
    const query = await firm.told(firm.employee, 'Which branch?');
    await firm.reply(firm.employee.dm('What must a supplier declare?'), UNREVIEWED);
    firm.employee.dm('Pune');
    firm.employee.reply(query, 'Or do you mean the customer’s branch?');
    expect(plainTextOf(await firm.card(question, /Pune.*customer’s branch/s))).not.toContain('supplier declare?');
  });
});

describe('after release', () => {
  it('each card says what became of the answer, and a reporter hears the outcome', async () => {
    const firm = await deskFirm();
    const { question, card } = await firm.hold(gift(1));
    await firm.officer.click(card, 'Approve');
    await firm.fill(firm.colleague, await firm.reply(question, APPROVED), 'Report a problem', {
      'What is wrong?': 'Too short.',
    });
    await firm.officer.click(await firm.inCompliance('Problem reported'), 'No action needed');
    await firm.told(firm.colleague, 'has reviewed the answer, and it stands');

    const { id } = await firm.caseOf(question);
    const similar = await firm.hold(gift(2));
    firm.cases.record(
      id,
      { type: 'case.flagged', data: { notice: 'It was replaced.' } },
      { id: PEOPLE.officer, name: 'Officer' },
    );
    await firm.card(question, 'Flagged in its thread');
    await firm.card(similar.question, /Precedent.*since flagged/s);

    await firm.officer.command(`retract ${id}`);
    await firm.officer.submit({ Reason: 'Wrong after all.' });
    await firm.inCompliance(/Officer retracted.*Wrong after all/s);
    expect(plainTextOf(await firm.inCompliance(/Problem reported.*Retracted/s))).not.toContain('No action needed');
    firm.expectNoFaults();
  });
});
