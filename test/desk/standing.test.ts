import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { sha256 } from '../../src/domain/hash.js';
import { buttonsOf, CHANNELS, type Firm, plainTextOf } from '../support/firm.js';
import { deskFirm, expectToVerify, GIFT_RULE, spoilPosts } from '../support/small-firm.js';

const QUESTION = 'May I accept a gift of 5,000 from a supplier?';
const STANDING = 'Standing answer, approved by compliance';
const DAY = 86_400_000;

async function makeStanding(firm: Firm, values: Record<string, string> = {}) {
  const { question, card } = await firm.hold(QUESTION);
  await firm.officer.click(card, 'Approve');
  const approved = await firm.card(question, 'Approved ·');
  expect(await firm.fill(firm.officer, approved, 'Make standing answer', values)).toEqual({});
  return { question, card: approved, notice: await firm.inCompliance('Standing answer: in force') };
}

describe('a standing answer', () => {
  it('answers its wordings at once, with no model, and is exported as its own kind of release', async () => {
    const firm = await deskFirm({ random: () => 0 });
    await makeStanding(firm, { 'Questions that it answers': `${QUESTION}\nIs a gift of 5,000 allowed?` });
    const calls = firm.events('model.called').length;
    for (const question of [
      firm.colleague.mention(QUESTION.toUpperCase()),
      firm.colleague.dm('is a gift of 5000 allowed'),
    ]) {
      expect(plainTextOf(await firm.reply(question, STANDING))).toMatch(
        new RegExp(`${GIFT_RULE}.*compliance:.* Officer`, 's'),
      );
    }
    expect(firm.events('model.called')).toHaveLength(calls);
    await firm.inCompliance('Picked at random from the uses of standing answer');
    await firm.officer.command('standing allowed supplier');
    await firm.told(firm.officer, /1 standing answer.*in force/s);
    await firm.officer.command('standing mortgage');
    await firm.told(firm.officer, 'No standing answer matches');
    await firm.employee.command('standing');
    await firm.told(firm.employee, 'Only an approver');

    expect((await expectToVerify(firm)).rows().map(({ release }) => release)).toEqual([
      'approved',
      'standing',
      'standing',
    ]);
    expect((await expectToVerify(firm, '--outcome', 'standing')).rows()).toHaveLength(2);
    expect((await expectToVerify(firm, '--cites', 'gifts.txt')).rows()).toHaveLength(3);
    firm.expectNoFaults();
  });

  it('is only offered for a similar question, with the differences marked, for one click', async () => {
    const firm = await deskFirm();
    await makeStanding(firm, { Answer: 'Declare it first.' });
    const { question, card } = await firm.hold(QUESTION.replace('5,000', '90,000'), firm.colleague);
    const marked = [...JSON.stringify(card.blocks).matchAll(/"text":"([^"]*)","style":\{"bold":true,"code":true/g)];
    expect(marked.map(([, text]) => text)).toEqual(['5,000', '90,000']);
    expect(firm.colleague.seenText(question)).not.toContain('Declare it first');
    await firm.secondOfficer.click(card, 'Use the standing answer');
    await firm.reply(question, /Declare it first.*Standing answer.*Officer.*Reviewed and approved.*Second officer/s);
    await firm.quiet();
    expect(firm.colleague.seenText(question)).not.toContain('gifts declared');
    await expectToVerify(firm);
    firm.expectNoFaults();
  });

  it('is not given in a thread, outside its place, to its own approver, or while everything is held', async () => {
    const firm = await deskFirm();
    await makeStanding(firm, { 'Where it may be given': 'here' });
    const isHeld = (question: any) => firm.reply(question, 'Held for compliance review');
    await isHeld(firm.colleague.mention(QUESTION, { thread: firm.employee.say('He is my cousin.') }));
    await isHeld(firm.colleague.mention(QUESTION, { channel: CHANNELS.credit }));
    await isHeld(firm.officer.mention(QUESTION));
    await firm.reply(firm.colleague.mention(QUESTION), STANDING);
    await firm.officer.command('hold');
    await isHeld(firm.auditor.mention(QUESTION));
  });

  it('answers a direct message that comes soon after another', async () => {
    const firm = await deskFirm();
    const wording = 'Are gifts of 5,000 from suppliers allowed?';
    await makeStanding(firm, { 'Questions that it answers': wording });
    await firm.reply(firm.colleague.dm('What must a supplier declare?'), 'Not reviewed');
    await firm.reply(firm.colleague.dm(wording), STANDING);
  });

  it('shows its text on a card that had to be sent as plain words', async () => {
    const firm = await deskFirm();
    await makeStanding(firm, { Answer: 'Declare it first.' });
    spoilPosts(firm, 'Use the standing answer', { error: 'invalid_blocks' });
    const { card } = await firm.hold(QUESTION.replace('5,000', '90,000'), firm.colleague);
    expect(card.blocks.map(({ type }) => type)).not.toContain('header');
    expect(plainTextOf(card)).toContain('Declare it first.');
    await firm.quiet();
    expect(firm.events('message.delivered').findLast(({ data }) => data.kind === 'card').data.text).not.toContain(
      'Declare it first.',
    );
  });

  it('cannot get its second approval on a card once it is retired', async () => {
    const firm = await deskFirm({ policy: 'quorum: 2' });
    const officers = [firm.officer, firm.secondOfficer];
    const first = await firm.hold(QUESTION);
    for (const officer of officers) await officer.click(first.card, 'Approve');
    await firm.fill(firm.officer, await firm.card(first.question, '✅ Approved ·'), 'Make standing answer', {});
    await firm.secondOfficer.click(await firm.inCompliance('Standing answer: waiting for approval'), 'Approve');
    const notice = await firm.inCompliance('Standing answer: in force');
    const { question, card } = await firm.hold(QUESTION.replace('5,000', '90,000'), firm.colleague);
    await firm.officer.click(card, 'Use the standing answer');
    const chosen = await firm.card(question, '1 of 2');
    await firm.officer.click(notice, 'Retire');
    await firm.inCompliance('Standing answer: retired');
    await firm.secondOfficer.click(chosen, 'Approve');
    await firm.told(firm.secondOfficer, 'suspended or retired since');
    expect((await firm.caseOf(question)).state).toBe('held');
  });

  it('needs its tier’s quorum', async () => {
    const firm = await deskFirm({ policy: 'quorum: 2' });
    const { question, card } = await firm.hold(QUESTION);
    for (const officer of [firm.officer, firm.secondOfficer]) await officer.click(card, 'Approve');
    await firm.fill(firm.officer, await firm.card(question, '✅ Approved ·'), 'Make standing answer', {});
    const proposal = await firm.inCompliance('Standing answer: waiting for approval');
    await firm.officer.click(proposal, 'Approve');
    await firm.told(firm.officer, 'already approved these terms');
    await firm.reply(firm.colleague.mention(QUESTION), 'Held for compliance review');
    await firm.secondOfficer.click(proposal, 'Approve');
    await firm.inCompliance('Standing answer: in force');
    await firm.reply(firm.auditor.mention(QUESTION), /Standing answer.*Officer, Second officer/s);
    await expectToVerify(firm);
  });

  it('is suspended when its document changes, its uses are recalled, and it can be renewed and retired', async () => {
    const firm = await deskFirm({ settings: { RESCAN_SECONDS: '0.2' } });
    await makeStanding(firm);
    await firm.reply(firm.colleague.mention(QUESTION), STANDING);
    writeFileSync(join(firm.settings().COUNTERSIGN_DOCS, 'gifts.txt'), GIFT_RULE.replace('five', 'two'));
    const suspended = await firm.inCompliance(/Standing answer: suspended.*replaced by a new version/s);
    await firm.inCompliance('2 released answers cited it');
    await firm.reply(firm.auditor.mention(QUESTION), 'Held for compliance review');

    await firm.fill(firm.officer, suspended, 'Renew', {});
    expect(plainTextOf(firm.officer.modal()!)).toMatch(/Check before you approve.*five/s);
    await firm.officer.submit({ Answer: `${GIFT_RULE.replace('five', 'two')} [gifts.txt p.1]` });
    const renewed = await firm.inCompliance(/in force.*two days/s);
    await firm.reply(firm.colleague.mention(QUESTION), /two days.*Standing answer/s);
    await firm.secondOfficer.click(renewed, 'Retire');
    await firm.inCompliance('Standing answer: retired');
    await firm.reply(firm.colleague.mention(QUESTION), 'Held for compliance review');
    await expectToVerify(firm);
    firm.expectNoFaults();
  });

  const lapses: Record<string, (firm: Firm, made: Awaited<ReturnType<typeof makeStanding>>) => Promise<unknown>> = {
    'Its review date': async (firm) => firm.advance(91 * DAY),
    'has been retracted': async (firm, { card }) => {
      await firm.fill(firm.officer, card, 'Retract', { Reason: 'Wrong.' });
      await firm.inCompliance(/Recall.*1 released answer/s);
    },
    'has been erased': async (firm, { question }) => {
      await firm.officer.command(`erase ${(await firm.caseOf(question)).id} Asked to.`);
      await firm.secondOfficer.click(await firm.inCompliance('Erase this case?'), 'Approve');
    },
    'become stricter': (firm) =>
      firm.start({ policy: `${readFileSync(join(firm.home, 'policy.yaml'), 'utf8')}quorum: 2` }),
  };

  it.each(Object.keys(lapses))('is suspended, and compliance reads “%s”', async (cause) => {
    const firm = await deskFirm();
    const made = await makeStanding(firm);
    await firm.reply(firm.colleague.mention(QUESTION), STANDING);
    await lapses[cause](firm, made);
    await firm.inCompliance(new RegExp(`Standing answer: suspended.*${cause}`, 's'));
    await firm.reply(firm.auditor.mention(QUESTION), 'Held for compliance review');
    await expectToVerify(firm);
    firm.expectNoFaults();
  });

  it('cannot be made from a private case or one with a file, or with a date that has passed', async () => {
    const firm = await deskFirm();
    const files = [{ name: 'note.txt', bytes: Buffer.from('A note.') }];
    for (const question of [firm.employee.mention('Was that a bribe?'), firm.employee.mention(QUESTION, { files })]) {
      await firm.officer.click(await firm.card(question), 'Approve');
      expect(buttonsOf(await firm.card(question, 'Approved ·'))).not.toContain('Make standing answer');
    }
    const { question, card } = await firm.hold(QUESTION);
    await firm.officer.click(card, 'Approve');
    const errors = await firm.fill(firm.officer, await firm.card(question, 'Approved ·'), 'Make standing answer', {
      'Review date': '2020-01-01',
    });
    expect(errors).toEqual({ 'Review date': expect.stringContaining('after today') });
  });

  it('cannot be recorded with another text, or for another question', async () => {
    const firm = await deskFirm();
    await makeStanding(firm);
    await firm.reply(firm.colleague.mention(QUESTION), STANDING);
    await firm.stop();
    const { data } = firm.events('standing.used')[0];
    const use = (question: string, change = {}) => {
      const asked = {
        channel: 'C1',
        ts: String(Math.random()),
        thread: '1',
        direct: false,
        question,
        attachments: [],
        resubmits: null,
      };
      const { id } = firm.cases.open({ id: 'U1', name: 'U1' }, { origin: 'slack', ...asked });
      firm.cases.record(id, { type: 'case.started', data: { policy: 'v' } });
      return () => firm.cases.record(id, { type: 'standing.used', data: { ...data, ...change } });
    };
    expect(use(QUESTION, { text: 'Yes.' })).toThrow('not the standing answer’s');
    expect(use(QUESTION, { text: 'Yes.', textHash: sha256('Yes.') })).toThrow('not the standing answer’s');
    expect(use(QUESTION.replace('5,000', '6,000'))).toThrow('another question');
    expect(use(QUESTION)).not.toThrow();
  });
});
