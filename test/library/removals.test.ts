import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { libraryOf, writeFiles } from '../support/library.js';

const OFFICER = { id: 'U1', name: 'An officer' };
const files = (...numbers: number[]) => Object.fromEntries(numbers.map((n) => [`rules/${n}.md`, `Rule number ${n}.`]));

/** Ten documents, and a folder that can lose some and get them back. */
async function openTen() {
  const opened = await libraryOf(files(0, 1, 2, 3, 4, 5, 6, 7, 8, 9));
  const { library, folder, shelf, ledger } = opened;
  const scan = async () => {
    await library.sync(folder);
    return shelf.documents().length;
  };
  return {
    ...opened,
    scan,
    lose: (...numbers: number[]) => {
      for (const name of Object.keys(files(...numbers))) rmSync(join(folder, name));
      return scan();
    },
    restore: (...numbers: number[]) => writeFiles(folder, files(...numbers)) && scan(),
    asked: () => ledger.eventsAfter(0, ['removal.held']).map(({ data }) => data.documents.length),
    endings: () => ledger.eventsAfter(0, ['removal.ended']).map(({ data }) => data.cause),
  };
}

it('removes a few, asks once about many, and removes nothing while they come back', async () => {
  const { library, folder, lose, restore, asked, endings } = await openTen();
  expect(await lose(0, 1)).toBe(8);
  expect(await lose(2, 3, 4)).toBe(8);
  expect((await library.sync(folder)).at(-1)).toMatchObject({
    status: 'failed',
    message: expect.stringMatching(/^3 of the 8 documents .* --allow-removal/),
  });
  expect(await lose(5)).toBe(7);
  expect(await restore(2, 3)).toBe(7);
  expect(await restore(4)).toBe(7);
  expect([asked(), endings()]).toEqual([[3], ['returned']]);
});

it('removes what an officer allowed, but not what has come back or gone since', async () => {
  const { library, lose, scan, folder, asked, endings } = await openTen();
  await lose(0, 1, 2);
  const { removal } = library.removals.open()!;
  library.removals.decide(removal, 'keep', OFFICER);
  expect(await scan()).toBe(10);
  library.removals.decide(removal, 'remove', OFFICER);
  writeFiles(folder, files(0));
  expect(await lose(3, 4, 5, 6)).toBe(8);
  expect([asked(), endings()]).toEqual([[3, 4], ['removed']]);
  expect(() => library.removals.decide(removal, 'keep', OFFICER)).toThrow('nothing left to decide');
});

it('holds against an ingest of a sub-folder, until an operator allows the removal', async () => {
  const { library, shelf, folder, lose, endings } = await openTen();
  await lose(0, 1, 2);
  await library.ingest([join(folder, 'rules')], { documentsFolder: folder });
  expect(shelf.documents()).toHaveLength(10);
  await library.ingest([folder], { documentsFolder: folder, allowRemoval: true, actor: OFFICER });
  expect([shelf.documents().length, endings()]).toEqual([7, ['removed']]);
});
