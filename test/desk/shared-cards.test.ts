import { describe, expect, it } from 'vitest';
import { CHANNELS, type Firm, plainTextOf } from '../support/firm.js';
import { APPROVED, deskFirm, expectToVerify, GIFT_RULE, matching } from '../support/small-firm.js';

const QUESTION = 'May I accept a gift of 5,000 from a supplier?';
const cards = (firm: Firm) => matching(firm.officer.channel(CHANNELS.compliance), ' · standard');

async function askTogether(firm: Firm, people = [firm.employee, firm.colleague, firm.auditor]) {
  const wordings = [
    QUESTION,
    'may i accept a gift of 5000  from a supplier',
    'May I accept a gift, of 5,000, from a supplier??',
  ];
  const questions = [];
  for (const [index, person] of people.entries()) {
    questions.push(person.mention(wordings[index], { channel: index % 2 ? CHANNELS.credit : CHANNELS.general }));
    await firm.reply(questions[index], 'Held for compliance review');
  }
  await firm.quiet();
  return questions;
}

describe('like questions', () => {
  it('share a card, and one decision answers each in its own thread and record', async () => {
    const firm = await deskFirm();
    const questions = await askTogether(firm);
    const [card, ...others] = cards(firm);
    expect(others).toEqual([]);
    expect(plainTextOf(card)).toMatch(/Also waiting.*Colleague \(#credit.*Auditor.*One decision answers all 3/s);

    await firm.officer.click(card, 'Approve');
    for (const question of questions) expect(plainTextOf(await firm.reply(question, APPROVED))).toContain(GIFT_RULE);
    const exported = await expectToVerify(firm);
    expect(exported.rows().map((row) => [row.release, row.decided_by_name])).toEqual(
      Array(3).fill(['approved', 'Officer']),
    );
    expect(exported.rows('votes.csv').filter((row) => !row.shared_with)).toHaveLength(1);

    await firm.fill(firm.officer, await firm.card(questions[0], 'Approved'), 'Retract', { Reason: 'Out of date.' });
    for (const question of questions) await firm.reply(question, 'has retracted this answer');
    await firm.inCompliance('2 others who shared the card');
    firm.expectNoFaults();
  });

  it('do not share one if they differ in substance, or have context of their own', async () => {
    const firm = await deskFirm();
    await firm.hold(QUESTION);
    await firm.hold(QUESTION.replace('5,000', '50.00'));
    await firm.hold(QUESTION.replace('May I', 'May I not'));
    await firm.card(firm.colleague.mention(QUESTION, { thread: firm.employee.say('He is my cousin.') }));
    await firm.card(firm.colleague.mention(QUESTION, { files: [{ name: 'note.txt', bytes: Buffer.from('A note.') }] }));
    expect(cards(firm)).toHaveLength(5);
  });

  it('leave the others whole when the first asker withdraws and is erased', async () => {
    const firm = await deskFirm();
    const [first, ...others] = await askTogether(firm);
    const [stale] = cards(firm);
    await firm.employee.click(await firm.reply(first, 'Held for'), 'Withdraw my question');
    await firm.officer.command(`erase ${(await firm.caseOf(first)).id} The asker wants it gone.`);
    await firm.secondOfficer.click(await firm.inCompliance('Erase this case?'), 'Approve');
    await firm.inCompliance('Finished');
    await firm.officer.click(stale, 'Approve');
    for (const question of others) expect(plainTextOf(await firm.reply(question, APPROVED))).toContain(GIFT_RULE);
    expect(firm.employee.seenText(first)).not.toContain(GIFT_RULE);
    await expectToVerify(firm);
    firm.expectNoFaults();
  });

  it('bar an officer from a card that holds their own question, even once they have withdrawn it', async () => {
    const firm = await deskFirm();
    const [question, own] = await askTogether(firm, [firm.employee, firm.officer]);
    await firm.officer.click(await firm.reply(own, 'Held for'), 'Withdraw my question');
    await firm.officer.click(cards(firm)[0], 'Approve');
    await firm.told(firm.officer, 'You asked this question');
    await firm.secondOfficer.click(cards(firm)[0], 'Approve');
    await firm.reply(question, APPROVED);
  });

  it('carry an edit and its first approval to whoever joins before the second', async () => {
    const firm = await deskFirm({ policy: 'quorum: 2' });
    const { question, card } = await firm.hold(QUESTION);
    await firm.edit(firm.officer, card, { Answer: 'Please declare it.' });
    const late = firm.colleague.mention(QUESTION);
    await firm.secondOfficer.click(await firm.card(question, 'answers all 2'), 'Approve');
    for (const each of [question, late]) await firm.reply(each, /Please declare it.*Officer, Second officer/s);
    await expectToVerify(firm);
  });

  it('move an asker who is asked back to a card of their own', async () => {
    const firm = await deskFirm();
    const [first, second] = await askTogether(firm, [firm.employee, firm.colleague]);
    await firm.fill(firm.officer, cards(firm)[0], 'Ask back', { 'Your question': 'Which supplier?' });
    await firm.reply(first, 'Which supplier?');
    await firm.officer.click(await firm.card(second), 'Approve');
    await firm.reply(second, APPROVED);
    expect(plainTextOf(await firm.card(first))).toContain('No reply yet');
    expect((await firm.caseOf(first)).state).toBe('held');
    await expectToVerify(firm);
  });
});
