import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { backUp } from '../../src/audit/backup/backup.js';
import { restore } from '../../src/audit/restore.js';
import { CaseStore } from '../../src/cases/store.js';
import { signingKey } from '../../src/cli/wiring/key.js';
import { openLedger } from '../../src/ledger/open.js';
import { scratch } from '../support/files.js';
import { CHANNELS, type Firm } from '../support/firm.js';
import { APPROVED, DRAFT, gate, matching, saying, smallFirm, spoilPosts, UNREVIEWED, VERDICT } from './support.js';

const ROUTINE = 'What is the capital rule?';
const SLOW = 'What is the gift rule?';

async function backedUp(firm: Firm) {
  const backup = join(scratch(), 'backup');
  await backUp(firm.ledger, signingKey({}, firm.home), backup, null);
  return backup;
}

describe('a restore from a backup', () => {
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

    const home = scratch();
    restore({ backup, home, actor: null, clock: () => new Date(), trust: {} });
    await firm.start({ settings: { ...firm.settings(), COUNTERSIGN_HOME: home } });
    const ledger = openLedger(home);
    const cases = new CaseStore(ledger);
    const reference = cases.forMessage(CHANNELS.general, held.question.ts)!.id.slice(0, 8);
    await firm.inCompliance(new RegExp(`restored from the backup.*decided since: ${reference}`));
    await firm.reply(missed, 'Compliance has paused');
    await firm.officer.click(held.card, 'Approve');
    await firm.told(firm.officer, 'Nothing can be decided');

    await firm.officer.command('resume');
    await firm.inCompliance('answering normally');
    await firm.officer.click(held.card, 'Approve');
    await firm.slack.waitFor(() => cases.inState('held').length + cases.outbox.waiting().length === 0);
    for (const question of [held.question, running, unsent, forgotten]) {
      expect(matching(firm.employee.thread(question), DRAFT)).toHaveLength(1);
      expect(matching(firm.employee.thread(question), 'paused')).toEqual([]);
    }
    expect(matching(firm.officer.channel(CHANNELS.compliance), DRAFT)).toHaveLength(1);
    ledger.close();
  });
});
