import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Catalogue } from '../../src/library/catalogue/catalogue.js';
import { type Publication, placePublication } from '../../src/library/catalogue/publication.js';
import { libraryOf, writeFiles } from '../support/library.js';

const OFFICER = { id: 'U1', name: 'An officer' };
const PLAIN: Publication = { name: 'gifts.md', status: 'in_force', supersedes: [], closed: [] };

async function open() {
  const opened = await libraryOf({ 'hr/leave.md': 'Leave is 20 days.', 'board/minutes.md': 'The board met.' });
  const publish = (text: string, asked: Partial<Publication>) =>
    opened.library.publish({ ...PLAIN, ...asked }, Buffer.from(text), { actor: OFFICER, onPublished: () => {} });
  return { ...opened, publish };
}

it('keeps a published version until the folder has a newer one', async () => {
  const { library, shelf, folder, publish } = await open();
  await publish('Leave is 25 days.', { name: 'final (2).txt', replaces: 'leave' });
  const afterScan = async () => {
    await library.sync(folder);
    const inHr = shelf.documents().filter(({ collection }) => collection === 'hr');
    return inHr.map(({ doc }) => `${doc}: ${shelf.page(doc, 1).text}`);
  };
  expect(await afterScan()).toEqual(['leave.txt: Leave is 25 days.']);
  expect(shelf.earlierVersions('leave.txt')).toHaveLength(1);
  renameSync(join(folder, 'hr/leave.md'), join(folder, 'hr/holidays.md'));
  expect(await afterScan()).toEqual(['leave.txt: Leave is 25 days.']);
  rmSync(join(folder, 'hr/holidays.md'));
  expect(await afterScan()).toEqual(['leave.txt: Leave is 25 days.']);
  writeFiles(folder, { 'hr/leave.md': 'Leave is 30 days.' });
  expect(await afterScan()).toEqual(['leave.md: Leave is 30 days.']);
});

it('records the document and what it supersedes together, or nothing', async () => {
  const { library, shelf, folder, publish, events } = await open();
  const before = events().length;
  await expect(publish('Not a PDF.', { name: 'gifts.pdf', supersedes: ['leave'] })).rejects.toThrow(/PDF/);
  await publish('Gifts are reported.', { collection: 'hr', supersedes: ['leave'] });
  await library.sync(folder);
  expect(events().slice(before)).toMatchObject([
    { type: 'document.added', actor: OFFICER, data: { document: { doc: 'gifts.md', collection: 'hr' } } },
    { type: 'document.updated', actor: OFFICER, data: { document: { doc: 'leave.md', supersededBy: 'gifts.md' } } },
  ]);
  expect(await shelf.search('gifts reported', { k: 1 })).toMatchObject([{ doc: 'gifts.md' }]);
  expect(await library.shelf(['hr']).search('gifts reported', { k: 1 })).toEqual([]);
});

it('names the field at fault', async () => {
  const entries = new Catalogue((await open()).ledger).entries();
  const faults: [Partial<Publication>, string, RegExp][] = [
    [{ name: 'gifts.exe' }, 'file', /not of a type that is read/],
    [{ name: 'Leave.md' }, 'replaces', /already has a Leave\.md/],
    [{ replaces: 'leeve.md' }, 'replaces', /no document "leeve\.md"/],
    [{ replaces: 'minutes.md', closed: ['board'] }, 'replaces', /no document "minutes\.md"\.$/],
    [{ status: 'draft', supersedes: ['leave'] }, 'supersedes', /draft cannot/],
    [{ replaces: 'leave', supersedes: ['leave'] }, 'supersedes', /itself/],
  ];
  for (const [asked, field, message] of faults) {
    expect(() => placePublication({ ...PLAIN, ...asked }, entries)).toThrow(
      expect.objectContaining({ field, message: expect.stringMatching(message) }),
    );
  }
  expect(placePublication({ ...PLAIN, name: '../board/x.md' }, entries).place.path).toBe('.._board_x.md');
});
