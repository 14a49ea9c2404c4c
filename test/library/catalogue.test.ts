import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { filterDocuments, uniqueName } from '../../src/library/catalogue/names.js';
import { libraryOf, writeFiles } from '../support/library.js';

const officer = { id: 'U1', name: 'officer' };

test('a name has as much of its path as makes it unique, as namesakes come and go', async () => {
  const { library, shelf, folder } = await libraryOf({ 'old.txt': 'Old.', 'a/x/rules.txt': 'First.' });
  const names = () => shelf.documents().map(({ doc }) => doc);
  library.correct('old', { supersededBy: 'rules' }, officer);
  await library.sync(
    writeFiles(folder, { 'b/x/rules.txt': 'Second.', 'b/y/rules.txt': 'Third.', 'rules.txt': 'Top.' }),
  );
  expect(names()).toEqual(['a/x/rules.txt', 'b/x/rules.txt', 'old.txt', 'rules.txt', 'y/rules.txt']);
  expect(shelf.document('old').supersededBy).toBe('a/x/rules.txt');

  rmSync(join(folder, 'b'), { recursive: true });
  rmSync(join(folder, 'rules.txt'));
  await library.ingest([folder], { documentsFolder: folder, allowRemoval: true });
  expect(names()).toEqual(['old.txt', 'rules.txt']);
  expect(shelf.page('rules.txt', 1).text).toBe('First.');
  expect(shelf.document('old').supersededBy).toBe('rules.txt');
});

test('files from any folders never share a name', () => {
  const folders = fc.array(fc.constantFrom('a', 'b'), { maxLength: 3 });
  const place = fc.tuple(folders, folders).map(([root, inner]) => {
    const path = [...inner, 'rules.txt'].join('/');
    return { source: ['', ...root, path].join('/'), path, watched: false };
  });
  fc.assert(
    fc.property(fc.uniqueArray(place, { selector: ({ source }) => source }), (places) => {
      expect(new Set(places.map((one) => uniqueName(one, places))).size).toBe(places.length);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a document is found forgivingly, but never guessed at', async () => {
  const { shelf } = await libraryOf({ 'Travel_Policy_2025.txt': 'Taxis.', 'Travel_Policy_2026.txt': 'Trains.' });
  for (const name of ['travel_policy_2026.TXT', 'Travel Policy 2026', ' policy-2026 ']) {
    expect(shelf.document(name).doc).toBe('Travel_Policy_2026.txt');
  }
  expect(() => shelf.document('travel policy')).toThrow('could be any of');
  expect(() => shelf.document('Travel_Policy_2024.txt')).toThrow(/no document.*Did you mean Travel_Policy_2025.txt/);
  expect(() => shelf.document('')).toThrow('no document');
  expect(() => shelf.page('Travel Policy 2026', 2)).toThrow('its pages run from 1 to 1');
});

test('corrections are recorded, and outlast a new version and a spell out of the folder', async () => {
  const { library, shelf, folder, events } = await libraryOf({ 'old.txt': 'Old.', 'new.txt': 'New.' });
  const corrected = { title: 'Old rules', status: 'superseded', supersededBy: 'new.txt' };
  library.correct('old', { title: 'Old rules', supersededBy: 'new' }, officer);
  expect(events().at(-1)).toMatchObject({
    type: 'document.updated',
    actor: officer,
    data: { document: corrected, previous: { status: 'in_force' } },
  });
  expect(() => library.correct('new', { supersededBy: 'old' }, officer)).toThrow('superseding itself');

  await library.sync(writeFiles(folder, { 'old.txt': 'Old, with a slip mended.' }));
  rmSync(join(folder, 'old.txt'));
  await library.sync(folder);
  await library.sync(writeFiles(folder, { 'old.txt': 'Old, with a slip mended.' }));
  expect(shelf.document('old')).toMatchObject(corrected);
  expect(library.correct('old', { status: 'in_force' }, officer).supersededBy).toBeNull();
});

test('the catalogue does not change unless its event is recorded', async () => {
  const { library, shelf, folder, ledger } = await libraryOf({ 'old.txt': 'Old.' });
  ledger.db.exec(`CREATE TEMP TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'disk full'); END`);
  const before = shelf.documents();
  expect(() => library.correct('old', { status: 'draft' }, officer)).toThrow('disk full');
  await expect(library.sync(writeFiles(folder, { 'old.txt': 'Changed.' }))).rejects.toThrow('disk full');
  rmSync(join(folder, 'old.txt'));
  await expect(library.sync(folder)).rejects.toThrow('disk full');
  expect(shelf.documents()).toEqual(before);
});

test('a closed collection is hidden from every method, error and suggestion', async () => {
  const { library } = await libraryOf({
    'hr/deep/bonus_plan.txt': 'The bonus pool is nine crore.',
    'hr-news/notice.txt': 'The bonus date is in May.',
  });
  library.correct('notice', { supersededBy: 'bonus_plan' }, officer);
  const shelf = library.shelf(['HR']);
  expect(shelf.documents()).toMatchObject([{ doc: 'notice.txt', status: 'superseded', supersededBy: null }]);
  expect(await shelf.search('bonus', { k: 5 })).toMatchObject([{ doc: 'notice.txt', supersededBy: null }]);
  expect(await shelf.search('pool crore', { k: 5 })).toEqual([]);

  const unknown = /^There is no document "[^"]+"\.$/;
  for (const name of ['bonus_plan.txt', 'hr/deep/bonus_plan.txt', 'bonus_plann.txt', 'bonus']) {
    expect(() => shelf.document(name)).toThrow(unknown);
    expect(() => shelf.page(name, 9)).toThrow(unknown);
    await expect(shelf.original(name)).rejects.toThrow(unknown);
    await expect(shelf.search('bonus', { k: 5, doc: name })).rejects.toThrow(unknown);
  }
  expect(String(await library.shelf(['legal']).original('bonus_plan.txt'))).toMatch(/nine crore/);
});

test.each(['travel policy', 'the policies on travel', 'ALLOWANCE', 'trav', 'travel_allowances.md'])(
  'the filter "%s" finds the Travel Allowances Policy alone',
  async (filter) => {
    const { shelf } = await libraryOf({
      'travel_allowances.md': '# Travel Allowances Policy\n\nMeals are paid.',
      'capital.md': '# Capital Policy\n\nHold enough.',
    });
    expect(filterDocuments(shelf.documents(), filter).map(({ doc }) => doc)).toEqual(['travel_allowances.md']);
  },
);
