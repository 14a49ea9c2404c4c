import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { buttonsOf, CHANNELS, openFirm, plainTextOf } from '../support/firm.js';
import { writeFiles } from '../support/library.js';
import { scriptedModel } from '../support/scripted-model.js';

const FILES = {
  'old.md': '# Gifts Policy\n\n1 April 2024\n\nA gift is reported to the branch manager.',
  'new.md': '# Hospitality Rules\n\n1 May 2026\n\nThese rules supersede the Gifts Policy. <!channel>',
  'board/pay.md': '# Pay Policy\n\n1 April 2024\n\nDirectors are paid monthly.',
  'board/pay_2.md': '# Director Rules\n\n1 May 2026\n\nThese rules supersede the Pay Policy.',
  'travel.md': '# Travel Allowances Policy\n\nTrains are preferred.',
};
const READ_OLD = [['read_page', { doc: 'old.md', page: 1 }]];
const ANSWER = 'A gift is reported to the branch manager [old.md p.1].';

async function openWithFolder() {
  const folder = writeFiles(scratch(), FILES);
  const firm = await openFirm({
    settings: { COUNTERSIGN_DOCS: folder, RESCAN_SECONDS: '0.2' },
    policy: `collections:\n  board: [${CHANNELS.general}]\n`,
    models: [scriptedModel([READ_OLD, ANSWER, READ_OLD, ANSWER])],
  });
  return { firm, folder };
}

it('warns readers of a proposed link until compliance confirms it, which recalls their answers', async () => {
  const { firm } = await openWithFolder();
  const { employee, officer, secondOfficer } = firm;
  const card = await firm.inCompliance('new.md appears to supersede old.md');
  expect(plainTextOf(await firm.inCompliance('closed to this channel'))).not.toMatch(/pay/i);

  const { answer } = await firm.answered('Summarise the gifts policy');
  expect(plainTextOf(answer)).toContain('Take care with old.md: appears to be superseded by new.md');
  expect(plainTextOf(answer)).toContain('I read all of old.md (1 page).');
  const held = await firm.hold('Summarise the gifts policy. Can I accept a watch from this client?');
  expect(plainTextOf(held.card)).toContain('Take care with old.md');
  expect(plainTextOf(await firm.reply(held.question, 'Held for compliance'))).not.toMatch(/Take care|I read all/);

  firm.expectNoFaults();
  await employee.click(card, 'Confirm');
  await firm.told(employee, 'Only an approver');
  await officer.click(card, 'Confirm');
  expect(buttonsOf(await firm.inCompliance('new.md supersedes old.md'))).toEqual([]);
  await secondOfficer.click(card, 'Dismiss');
  await firm.told(secondOfficer, 'has already confirmed this link');
  await firm.inCompliance('old.md has been superseded by new.md. 1 released answer cited it.');
  expect(firm.events('link.decided')).toMatchObject([{ actor: { id: officer.id }, data: { decision: 'confirmed' } }]);

  await employee.command('docs travel policy');
  await firm.told(employee, /^1 document that I can read here:\s.*Travel Allowances Policy/);
});

it('asks compliance before a scan removes much of the library', async () => {
  const { firm, folder } = await openWithFolder();
  await firm.stop();
  for (const name of ['board', 'travel.md']) rmSync(join(folder, name), { recursive: true });
  await firm.start();
  const card = await firm.inCompliance('3 of 5 documents left the documents folder');
  expect(plainTextOf(card)).toMatch(/travel\.md\s.*and 2 more/);
  expect(firm.events('document.removed')).toEqual([]);
  await firm.officer.click(card, 'Remove them');
  await firm.inCompliance(/They were removed from search[\s\S]*Removal allowed/);
  await firm.slack.waitFor(() => firm.events('document.removed').length === 3);
  firm.expectNoFaults();
});

it('publishes from Slack, and the document outlasts a scan and a restore', async () => {
  const { firm, folder } = await openWithFolder();
  const { employee, officer } = firm;
  await employee.command('publish');
  await firm.told(employee, 'Only an approver');

  const submit = async (name: string, text: string, fields: Record<string, string>) => {
    await officer.command('publish', CHANNELS.compliance);
    const errors = await officer.submit({ File: [{ name, bytes: Buffer.from(text) }], ...fields });
    await officer.closeModal();
    return errors;
  };
  expect(await submit('travel.md', 'Text.', {})).toEqual({ Collection: 'Choose a collection, or None.' });
  expect(await submit('travel.md', 'Text.', { Collection: '/' })).toEqual({
    'New version of': expect.stringContaining('already has a travel.md'),
  });
  await submit('broken.pdf', 'Text.', { Collection: '/' });
  await firm.told(officer, /broken\.pdf was not published\. .*PDF/);
  await submit('bonus.md', 'Bonuses are deferred.', { Collection: 'board' });
  expect(plainTextOf(await firm.inCompliance('published a document'))).not.toContain('bonus');

  await submit('final.md', 'Buses are preferred.', { 'New version of': 'travel', Supersedes: 'Gifts Policy' });
  await firm.inCompliance(/published travel\.md .* new version of travel\.md.* It supersedes old\.md/);
  await firm.inCompliance('Link lapsed');
  firm.expectNoFaults();

  const [backup, home] = [join(scratch(), 'backup'), join(scratch(), 'home')];
  await countersign(['audit', 'backup', '--out', backup], firm.settings());
  const restored = { COUNTERSIGN_HOME: home, COUNTERSIGN_DOCS: folder };
  for (const args of [['audit', 'restore', backup], ['ingest']]) {
    expect(await countersign(args, restored)).toMatchObject({ status: 0 });
  }
  expect((await countersign(['page', 'travel.md', '1'], restored)).stdout).toContain('Buses are preferred.');
});
