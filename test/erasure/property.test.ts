import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch, wordsFoundIn } from '../support/files.js';
import { deskFirm, expectToVerify, spawnBot } from '../support/small-firm.js';

const MOVES = [
  'ask',
  'ask',
  'ask',
  'approve',
  'reject',
  'erase',
  'erase',
  'keep',
  'kill',
  'back up',
  'restore',
  'restore alone',
] as const;
const SEEDS = (process.env.TEST_SEEDS ?? '3').split(',').map(Number);

/** Each question has a word of its own. The model is what people were told, whatever the ledger may forget. */
it.each(SEEDS)('asks, decides, erases, keeps, kills, backs up and restores at random, seed %i', async (seed) => {
  const firm = await deskFirm({ started: false });
  const { employee, officer, secondOfficer, slack } = firm;
  const asked: { word: string; question: any; card: any; id: string; decided?: string; erased?: true; kept?: true }[] =
    [];
  const backups: string[] = [];
  const played = new Set<string>();
  let bot = spawnBot(firm);
  await bot.ready();

  const restart = async (meanwhile: () => Promise<unknown> = async () => {}) => {
    bot.child.kill('SIGKILL');
    await bot.exited;
    await meanwhile();
    bot = spawnBot(firm);
    await bot.ready();
  };
  /** Waits for whatever the bot records of a click or a command, a refusal included. */
  const recorded = async (action: () => Promise<unknown>, types: any[]) => {
    const { seq } = firm.ledger.head();
    await action();
    return (
      (await slack.waitFor(() => firm.ledger.eventsAfter(seq, [...types, 'action.refused'])[0])).type !==
      'action.refused'
    );
  };
  const decided = (target: (typeof asked)[number], decision: string) => {
    expect(target.decided, `${target.word} was decided twice`).toBeUndefined();
    target.decided = decision;
  };

  const moves = fc.sample(fc.tuple(fc.constantFrom(...MOVES), fc.nat()), { seed, numRuns: 36, unbiased: true });
  for (const [move, pick] of moves) {
    const known = asked.filter(({ id }) => firm.cases.find(id));
    const target = known[pick % known.length];
    if (move === 'ask' || !target) {
      const word = `Zq${'bcdfghjklmnpqrstvwxzaeiou'[asked.length]}xylo`;
      const { question, card } = await firm.hold(`May I accept a gift from ${word}?`);
      asked.push({ word, question, card, id: (await firm.caseOf(question)).id });
    } else if (move === 'approve') {
      if (await recorded(() => officer.click(target.card, 'Approve'), ['case.released'])) decided(target, 'released');
    } else if (move === 'reject') {
      const { seq } = firm.ledger.head();
      await officer.click(target.card, 'Reject');
      await slack.waitFor(() => officer.modal() ?? firm.ledger.eventsAfter(seq, ['action.refused'])[0]);
      if (
        officer.modal() &&
        (await recorded(() => officer.submit({ Reason: `Not ${target.word}.` }), ['case.rejected']))
      )
        decided(target, 'rejected');
    } else if (move === 'keep') {
      if (await recorded(() => officer.command(`keep ${target.id} A dispute.`), ['keep.placed'])) target.kept = true;
    } else if (move === 'erase') {
      if (!(await recorded(() => officer.command(`erase ${target.id} Asked to.`), ['erasure.requested']))) continue;
      const open = new RegExp(`Erase this case\\?\\s+Case ${target.id.slice(0, 8)}`);
      const card = await firm.inCompliance(open);
      expect(await recorded(() => secondOfficer.click(card, 'Approve'), ['case.erased'])).toBe(true);
      expect(target.kept).toBeUndefined();
      target.erased = true;
    } else if (move === 'kill') {
      await restart();
    } else if (move === 'back up' || backups.length === 0) {
      backups.push(join(scratch(), 'backup'));
      expect((await countersign(['audit', 'backup', '--out', backups.at(-1)!], firm.settings())).status).toBe(0);
    } else {
      // With no later ledger, only what reached Slack can be known.
      if (move === 'restore alone') await firm.quiet();
      await restart(() =>
        firm.whileClosed(async () => {
          if (move === 'restore alone') rmSync(join(firm.home, 'ledger.db'));
          expect(
            (await countersign(['audit', 'restore', backups[pick % backups.length]], firm.settings())).stderr,
          ).toBe('');
        }),
      );
      await officer.command('resume');
    }
    played.add(move);
  }

  await slack.waitFor(() => firm.cases.beingErased(Number.MAX_SAFE_INTEGER, 1).length === 0, 60_000);
  await firm.quiet();
  expect(played).toEqual(new Set(MOVES));
  expect(
    wordsFoundIn(
      firm.home,
      asked.flatMap(({ erased, word }) => (erased ? word : [])),
    ),
  ).toEqual([]);
  for (const { id, word, question, decided: decision, erased } of asked) {
    const c = firm.cases.find(id);
    if (c && !erased) expect(c.question).toContain(word);
    if (c && decision) expect(c.state).toBe(decision);
    const endings = new Set(employee.seenText(question).match(/approved by compliance|rejected the draft/g));
    expect(endings.size).toBeLessThanOrEqual(decision ? 1 : 0);
  }
  await expectToVerify(firm);
});
