import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { buttonsOf, CHANNELS, HIGH_STAKES, openFirm, PEOPLE, plainTextOf, ROUTINE } from '../support/firm.js';

describe('seeing the source', () => {
  it('opens the passage in context and sends the page, to an officer and then to the asker', async () => {
    const firm = await openFirm();
    const { question, card } = await firm.hold();
    await firm.employee.click(card, 'See the source');
    await firm.told(firm.employee, 'only while their answer stands');

    const modal = await firm.open(firm.officer, card, 'See the source');
    expect(plainTextOf(modal)).toMatch(
      /Capital Adequacy Policy.*minimum capital adequacy ratio of 9%.*Tier 2 capital/s,
    );
    await firm.officer.click(card, 'Approve');
    const answer = await firm.reply(question, 'approved by compliance');
    expect(plainTextOf(await firm.open(firm.colleague, answer, 'See the source'))).toContain('Capital Adequacy Policy');

    await firm.employee.click(
      await firm.open(firm.employee, answer, 'See the source'),
      'Send me the page as a picture',
    );
    const picture = await firm.slack.waitFor(() => firm.employee.files()[0]);
    expect([picture.name, picture.bytes.subarray(1, 4).toString()]).toEqual(['capital_policy-p1.png', 'PNG']);
    expect(firm.events('source.viewed').map(({ actor }) => actor.id)).toEqual([
      PEOPLE.officer,
      PEOPLE.colleague,
      PEOPLE.employee,
      PEOPLE.employee,
    ]);
  });
});

describe('feedback and retraction', () => {
  it('records that an answer helped, once a person', async () => {
    const firm = await openFirm();
    const { answer } = await firm.answered();
    await firm.employee.click(answer, 'Helpful');
    await firm.employee.click(answer, 'Helpful');
    await firm.slack.as(PEOPLE.guest).click(answer, 'Helpful');
    await firm.slack.waitFor(() => firm.employee.ephemerals().length === 2 && firm.events('action.refused').length);
    expect(firm.events('feedback.given')).toHaveLength(1);
  });

  it('opens a review on a report, from which an officer retracts the answer', async () => {
    const firm = await openFirm();
    const { question, answer } = await firm.answered('Compute 47 * 12');
    await firm.fill(firm.employee, answer, 'Report a problem', { 'What is wrong?': 'It used last year’s rate.' });
    const review = await firm.inCompliance(/Problem reported.*last year’s rate.*564/s);
    await firm.fill(firm.officer, review, 'Retract', { Reason: 'The rate has changed.' });

    await firm.reply(question, /has retracted my answer.*The rate has changed/s);
    await firm.quiet();
    expect(plainTextOf(firm.slack.current(answer)!)).toContain('Compliance has retracted this answer');
    expect(firm.employee.thread(question).map(plainTextOf).join()).not.toMatch(/\b564\b/);
    expect(buttonsOf(firm.slack.current(review)!)).toEqual([]);
    firm.expectNoFaults();
  });

  it('lets an officer, and nobody else, retract any answer by its reference', async () => {
    const firm = await openFirm();
    const { question } = await firm.answered();
    const reference = (await firm.caseOf(question)).id.slice(0, 8);
    await firm.colleague.command(`retract ${reference}`);
    await firm.told(firm.colleague, 'not an approver');
    await firm.officer.command(`retract ${reference}`);
    await firm.officer.submit({ Reason: 'Out of date.' });
    await firm.reply(question, 'has retracted this answer');
  });
});

describe('spot checks and marks', () => {
  it('samples the set share of unreviewed answers, and exports both kinds of mark as examples', async () => {
    const draws = [0.6, 0.4];
    const firm = await openFirm({ policy: 'spot_check_rate: 50%', random: () => draws.shift()! });
    await firm.answered('Compute 47 * 12');
    await firm.answered(ROUTINE);
    const check = await firm.inCompliance('Spot check');
    expect(plainTextOf(check)).toContain(ROUTINE);
    expect(firm.events('review.opened')).toHaveLength(1);
    await firm.officer.click(check, 'Should have been held');
    await firm.inCompliance(/Should have been held:.* Officer/);

    const { question, card } = await firm.hold();
    await firm.officer.click(card, 'Need not have been held');
    await firm.card(question, 'marked this');
    expect((await firm.caseOf(question)).state).toBe('held');

    await firm.officer.command('examples');
    const examples = (await firm.slack.waitFor(() => firm.officer.files()[0])).bytes.toString();
    expect((await countersign(['policy', 'examples'], firm.settings())).stdout).toContain(ROUTINE);
    expect(firm.events('examples.taken')[0].data).toEqual({ questions: 2 });
    await firm.start({ policy: examples });
    expect(firm.events('policy.loaded').at(-1).data.text).toMatch(
      /high_stakes:.*Who is responsible.*routine:.*A bank has/s,
    );
  });
});

describe('recall', () => {
  const rules = (days: number) => `# Leave rules\n\nEmployees receive ${days} days of annual leave each year.\n`;
  const ASK = 'How many days of annual leave do employees receive?';

  async function citedTwice() {
    const docs = scratch();
    const file = join(docs, 'leave.md');
    writeFileSync(file, rules(25));
    const firm = await openFirm({ settings: { COUNTERSIGN_DOCS: docs, RESCAN_SECONDS: '0.1' } });
    const released = await firm.answered(ASK);
    await firm.officer.command('hold');
    return { firm, file, released, held: await firm.hold(ASK) };
  }

  it('lists the answers that cited a replaced document, flags them, and warns on waiting cards', async () => {
    const { firm, file, released, held } = await citedTwice();
    writeFileSync(file, rules(30));
    const list = await firm.inCompliance(/leave\.md has been replaced.*1 released answer cited it/s);
    await firm.card(held.question, /Check before you decide.*replaced by a new version/s);
    await firm.employee.click(list, 'Flag all in their threads');
    await firm.slack.waitFor(() => firm.events('action.refused').length);
    await firm.officer.click(list, 'Flag all in their threads');

    await firm.reply(released.question, 'compliance has flagged my answer');
    await firm.reply(released.question, /may be out of date.*25 days/s);
    await firm.inCompliance(/Flagged in its thread:.* Officer/);
    expect(plainTextOf(await firm.open(firm.employee, released.answer, 'See the source'))).toContain('25 days');
  });

  it('follows a removal', async () => {
    const { firm, file } = await citedTwice();
    writeFileSync(join(file, '..', 'other.md'), 'Parking is free.');
    rmSync(file);
    await firm.officer.click(await firm.inCompliance(/has been removed.*cited it/s), 'No action needed');
    await firm.inCompliance(/No action needed:.* Officer/);
    expect(firm.events('case.flagged')).toEqual([]);
  });

  it('follows a status set from the command line', async () => {
    const { firm, released } = await citedTwice();
    expect((await countersign(['docs', 'set', 'leave.md', '--status', 'superseded'], firm.settings())).status).toBe(0);
    await firm.officer.click(await firm.inCompliance(/has been superseded.*cited it/s), 'Flag');
    await firm.reply(released.question, /flagged my answer.*superseded/s);
  });
});

describe('the record, from Slack', () => {
  it('sends an auditor a filtered export that verifies, and records a refused attempt', async () => {
    const firm = await openFirm();
    // The employee's card shows the colleague's case twice: earlier in the thread, and as a precedent.
    const other = await firm.hold(HIGH_STAKES.replace('1,350', '8,642'), firm.colleague);
    await firm.officer.click(other.card, 'Approve');
    await firm.reply(other.question, 'approved by compliance');
    const card = await firm.card(firm.employee.mention(HIGH_STAKES, { thread: other.question }));
    expect(plainTextOf(card)).toMatch(/Earlier.*8,642.*Precedent.*8,642/s);
    await firm.quiet();
    await firm.officer.command('export');
    await firm.told(firm.officer, 'Only an auditor');

    await firm.auditor.command('export');
    expect(await firm.auditor.submit({ From: '2030-01-02', To: '2030-01-01' })).toHaveProperty('To');
    await firm.auditor.submit({ From: '2020-01-01', To: '2999-01-01', Person: PEOPLE.employee });
    const zip = await firm.slack.waitFor(() => firm.auditor.files()[0], 100_000);
    const out = scratch();
    const files = Object.entries(unzipSync(zip.bytes));
    for (const [name, bytes] of files) writeFileSync(join(out, name.split('/').at(-1)!), bytes);

    const everything = files.map(([, bytes]) => Buffer.from(bytes).toString()).join();
    expect(everything).toContain(HIGH_STAKES);
    expect(everything).not.toContain('8,642');
    expect((await countersign(['audit', 'verify', out])).status).toBe(0);
    expect(firm.events('export.made')[0].actor.id).toBe(PEOPLE.auditor);
    expect(firm.events('action.refused')[0]).toMatchObject({
      actor: { id: PEOPLE.officer },
      data: { action: 'export' },
    });
  });

  it('posts a checkpoint daily and on demand, which the verifier accepts', async () => {
    const firm = await openFirm();
    await firm.answered();
    firm.advance(86_400_000);
    const token = /^\S{60,}$/m.exec(plainTextOf(await firm.inCompliance('Ledger checkpoint')))![0];
    expect((await countersign(['audit', 'verify', '--checkpoint', token], firm.settings())).status).toBe(0);
    await firm.auditor.command('checkpoint');
    await firm.slack.waitFor(() => firm.officer.channel(CHANNELS.compliance).length === 2);
  });

  it('stops releases and alerts compliance when the cases no longer agree with the events', async () => {
    const firm = await openFirm({ settings: { VERIFY_SECONDS: '0.2' } });
    const { card } = await firm.hold();
    await firm.quiet();
    firm.ledger.db.exec("UPDATE cases SET body = replace(body, '13.50', '31.50')");
    await firm.inCompliance('The ledger failed verification');
    await firm.officer.click(card, 'Approve');
    await firm.told(firm.officer, 'failed verification');

    await firm.start({ settings: {} });
    await firm.reply(firm.employee.mention(ROUTINE), 'failed verification');
    await firm.officer.command('resume');
    await firm.told(firm.officer, 'must restore it first');
    expect(firm.events('case.released')).toEqual([]);
  });
});
