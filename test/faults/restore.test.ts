import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { backUp } from '../../src/audit/backup/backup.js';
import { signingKey } from '../../src/cli/wiring/key.js';
import { openLedger } from '../../src/ledger/open.js';
import { countersign } from '../support/cli.js';
import { scratch, wordsFoundIn } from '../support/files.js';
import { buttonsOf, CHANNELS, type Firm } from '../support/firm.js';
import {
  APPROVED,
  DRAFT,
  deskFirm,
  expectToVerify,
  gate,
  matching,
  saying,
  smallFirm,
  spoilPosts,
  UNREVIEWED,
  VERDICT,
} from '../support/small-firm.js';

const ROUTINE = 'What is the capital rule?';
const SLOW = 'What is the gift rule?';

async function backedUp(firm: Firm) {
  const backup = join(scratch(), 'backup');
  await backUp(firm.ledger, signingKey({}, firm.home), backup, null);
  return backup;
}

/** Gives what the command printed. */
function restoreFrom(firm: Firm, backup: string, ledgerSurvives: boolean) {
  return firm.whileClosed(async () => {
    if (!ledgerSurvives) rmSync(join(firm.home, 'ledger.db'));
    const { status, stdout, stderr } = await countersign(['audit', 'restore', backup], firm.settings());
    expect(status, stderr).toBe(0);
    return stdout;
  });
}

describe('a restore from a backup', () => {
  it('goes on holding every answer if compliance had asked for that, and names what the library lost', async () => {
    const firm = await deskFirm();
    const backup = await backedUp(firm);
    await firm.officer.command('hold');
    await firm.inCompliance('holding every answer');
    await countersign(['docs', 'set', 'gifts.txt', '--status', 'superseded'], firm.settings());
    await restoreFrom(firm, backup, true);
    await firm.start();
    await firm.inCompliance('has lost 1 change to the library');
    await firm.officer.command('resume');
    await firm.told(firm.officer, /holding every answer.*Resume again/);
  });

  it('on a new machine, does not take an empty ledger for the later one, and hears a missed reply', async () => {
    const firm = await deskFirm();
    const first = await firm.hold('May I keep a gift?');
    const joined = firm.colleague.mention('May I keep a gift?');
    await firm.reply(joined, 'Held for compliance');
    firm.employee.remove(first.question);
    await firm.slack.waitFor(() => firm.cases.inState('withdrawn').length === 1);
    await firm.quiet();
    const backup = await backedUp(firm);
    await firm.officer.click(await firm.card(joined), 'Approve');
    await firm.quiet();
    await firm.stop();
    firm.slack.faults.loseEvents();
    const missed = firm.colleague.mention('What must a supplier declare?', { thread: firm.employee.say('Hello') });
    firm.slack.faults.loseEvents(false);
    await firm.whileClosed(() => {
      rmSync(firm.home, { recursive: true });
      openLedger(firm.home).close();
    });
    await restoreFrom(firm, backup, true);
    await firm.start();
    await firm.inCompliance(/\(released\).*Any change to the library.*If every answer was being held/s);
    await firm.reply(missed, 'Compliance has paused');
  });

  it('gives back its buttons to a request to erase that is open again', async () => {
    const firm = await deskFirm();
    const { id } = await firm.caseOf((await firm.answered('What must a supplier declare?')).question);
    await firm.officer.command(`erase ${id.slice(0, 8)} The customer asked`);
    const request = () => firm.officer.channel(CHANNELS.compliance).find((message) => buttonsOf(message).length > 0);
    const card = await firm.slack.waitFor(request);
    await firm.quiet();
    const backup = await backedUp(firm);
    await firm.secondOfficer.click(card, 'Reject');
    await firm.slack.waitFor(() => !request());
    await restoreFrom(firm, backup, true);
    await firm.start();
    await firm.secondOfficer.click(await firm.slack.waitFor(request), 'Approve');
    await firm.slack.waitFor(() => firm.cases.get(id).erased);
  });

  it('shows the released text, and not the backup’s draft, when a recovered answer is reported', async () => {
    const firm = await deskFirm();
    const { question, card } = await firm.hold('May I keep a gift?');
    await firm.quiet();
    const backup = await backedUp(firm);
    await firm.edit(firm.officer, card, { Answer: 'Hand it back.' });
    const answer = await firm.reply(question, 'Hand it back.');
    await restoreFrom(firm, backup, true);
    await firm.start();
    await firm.fill(firm.employee, answer, 'Report a problem', { 'What is wrong?': 'It is too strict.' });
    await firm.inCompliance(/Problem reported.*AS RELEASED.*Hand it back/s);
  });

  it('starts paused, tells compliance, and posts nothing twice', async () => {
    const slow = gate();
    const firm = await smallFirm({
      models: saying(async (question) => (question === SLOW ? slow.opened.then(() => DRAFT) : DRAFT)),
    });

    // At the backup one case is held, one is running, and one has an answer that Slack has not yet taken.
    const held = await firm.hold(VERDICT);
    const running = firm.employee.mention(SLOW);
    await firm.reply(running, 'Working on it');
    const mend = spoilPosts(firm, UNREVIEWED, { status: 429, retryAfter: 1 }, Infinity);
    const unsent = firm.employee.mention(ROUTINE);
    await firm.slack.waitFor(() => firm.cases.inState('released').length === 1);
    const backup = await backedUp(firm);

    mend();
    slow.open();
    await firm.officer.click(held.card, 'Approve');
    await firm.reply(held.question, APPROVED);
    const { question: forgotten } = await firm.answered(ROUTINE);
    await firm.quiet();
    await firm.stop();
    firm.slack.faults.loseEvents();
    const missed = firm.colleague.mention(ROUTINE);
    firm.slack.faults.loseEvents(false);

    await restoreFrom(firm, backup, false);
    await firm.start();
    const reference = (await firm.caseOf(held.question)).id.slice(0, 8);
    await firm.inCompliance(new RegExp(`restored from the backup.*stay so: ${reference} \\(released\\)`, 's'));
    await firm.reply(missed, 'Compliance has paused');
    await firm.officer.command('resume');
    await firm.inCompliance('answering normally');
    await firm.quiet();

    for (const question of [held.question, running, unsent, forgotten]) {
      expect(matching(firm.employee.thread(question), DRAFT)).toHaveLength(1);
      expect(matching(firm.employee.thread(question), 'paused')).toEqual([]);
    }
    expect(matching(firm.officer.channel(CHANNELS.compliance), DRAFT)).toHaveLength(1);
    expect(firm.events('question.lost').map(({ data }) => data.ts)).toEqual([forgotten.ts]);
  });

  it.each([true, false])(
    'undoes no decision, retraction, erasure or legal hold (the later ledger survives: %s)',
    async (survives) => {
      const firm = await deskFirm();
      const { officer, secondOfficer, employee } = firm;
      const ask = (name: string) => firm.hold(`May I accept a gift from ${name}?`);
      const [rejected, retracted, erased, kept] = [
        await ask('Ash'),
        await ask('Birch'),
        await ask('Zephyrine'),
        await ask('Cedar'),
      ];
      const idOf = async ({ question }: typeof kept) => (await firm.caseOf(question)).id.slice(0, 8);
      await officer.click(retracted.card, 'Approve');
      await firm.reply(retracted.question, APPROVED);
      await firm.quiet();
      const backup = await backedUp(firm);

      await firm.fill(officer, rejected.card, 'Reject', { Reason: 'No.' });
      await firm.fill(officer, await firm.card(retracted.question, 'Approved ·'), 'Retract', { Reason: 'Wrong.' });
      await officer.command(`keep ${await idOf(kept)} A dispute.`);
      await firm.edit(officer, erased.card, { Answer: 'Ask Zephyrine.' });
      await officer.command(`erase ${await idOf(erased)} Asked to.`);
      await secondOfficer.click(await firm.inCompliance('Erase this case?'), 'Approve');
      await firm.inCompliance('Finished');
      const later = await ask('Damson');
      const lostId = await idOf(later);
      await firm.quiet();
      const before = [rejected, retracted].map(({ card, question }) => [
        firm.slack.current(card),
        employee.thread(question),
      ]);

      const printed = await restoreFrom(firm, backup, survives);
      expect(printed).toContain(survives ? `${lostId} (held)` : 'text that was erased after the backup is back');
      if (survives) expect(wordsFoundIn(firm.home, ['Zephyrine'])).toEqual([]);
      await firm.start();
      await firm.inCompliance(new RegExp(`Erased since.*${await idOf(erased)}.*Lost.*${lostId} \\(held\\)`, 's'));
      await firm.told(employee, `${lostId} was lost`);
      expect(buttonsOf(firm.slack.current(later.card)!)).toEqual([]);
      await officer.command('resume');
      await officer.click(rejected.card, 'Approve');
      await firm.told(officer, 'already rejected');
      await officer.command(`erase ${await idOf(kept)} Asked to.`);
      await firm.told(officer, 'there is a legal hold');
      await officer.click(await firm.card(kept.question), 'Approve');
      await firm.reply(kept.question, APPROVED);
      await firm.slack.waitFor(() => firm.events('erasure.finished')[0]);
      await firm.quiet();

      expect(
        [rejected, retracted].map(({ card, question }) => [firm.slack.current(card), employee.thread(question)]),
      ).toEqual(before);
      expect(wordsFoundIn(firm.home, ['Zephyrine'])).toEqual([]);
      const exported = await expectToVerify(firm);
      expect(exported.rows().map(({ outcome }) => outcome)).toEqual(['rejected', 'retracted', 'released', 'released']);
      expect(/<header>.*<\/header>/s.exec(exported.read('report.html'))![0]).toMatch(
        /The record has a gap.*Questions lost: 1\./s,
      );
      expect(firm.logs.filter(({ level }) => level === 'error')).toEqual([]);
    },
  );
});
