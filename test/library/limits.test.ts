import { cpSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { libraryOf, writeFiles } from '../support/library.js';

const MINUTES = 'The board approved the merger.';

async function boardLibrary() {
  const opened = await libraryOf({ 'board/minutes.txt': MINUTES, 'hr/leave.txt': 'Leave.', 'rules.txt': 'Rules.' });
  const { library, folder } = opened;
  return {
    ...opened,
    at: (path: string) => join(folder, path),
    sync: (files: Record<string, string> = {}) => library.sync(writeFiles(folder, files)),
    open: () =>
      library
        .shelf(['Board'])
        .documents()
        .map(({ doc }) => doc)
        .sort(),
  };
}

const WAYS_OUT: Record<string, (library: Awaited<ReturnType<typeof boardLibrary>>) => Promise<unknown>> = {
  'its folder is renamed, and gains a file': ({ at, sync }) => {
    renameSync(at('board'), at('board-2027'));
    return sync({ 'board-2027/agenda.txt': 'Agenda.' });
  },
  'its renamed folder gains a file later': async ({ at, sync }) => {
    renameSync(at('board'), at('directors'));
    await sync();
    await sync({ 'directors/agenda.txt': 'Agenda.' });
  },
  'it is moved to the top under another name': ({ at, sync }) => {
    renameSync(at('board/minutes.txt'), at('notes.txt'));
    return sync();
  },
  'it is moved and edited at once': ({ at, sync }) => {
    rmSync(at('board'), { recursive: true });
    return sync({ 'hr/minutes.txt': `${MINUTES} Corrected.` });
  },
  'it is copied in one scan and deleted in the next': async ({ at, sync }) => {
    cpSync(at('board'), at('hr'), { recursive: true });
    await sync();
    rmSync(at('board'), { recursive: true });
    await sync();
  },
  'it is deleted in one scan and comes back in the next': async ({ at, sync }) => {
    rmSync(at('board'), { recursive: true });
    await sync();
    await sync({ 'hr/notes.txt': MINUTES });
  },
  'it moves twice and is then replaced': async ({ at, sync }) => {
    renameSync(at('board'), at('first'));
    await sync();
    renameSync(at('first'), at('second'));
    await sync();
    await sync({ 'second/minutes.txt': 'The merger is off.' });
  },
};

it.each(Object.keys(WAYS_OUT))('keeps a document’s limit when %s', async (way) => {
  const library = await boardLibrary();
  await WAYS_OUT[way]!(library);
  expect(library.shelf.documents().length).toBeGreaterThan(2);
  expect(library.open()).toEqual(['leave.txt', 'rules.txt']);
});

it('lifts a limit on the record, for good, and limits no other new file', async () => {
  const { library, at, sync, open, events } = await boardLibrary();
  renameSync(at('board'), at('archive'));
  await sync({ 'hr/pay.txt': 'Pay.' });
  expect(() => library.liftLimits('leave.txt', null)).toThrow('keeps no limit');

  library.liftLimits('archive', { id: 'terminal:operator', name: 'operator' });
  expect(events().at(-1)).toMatchObject({
    actor: { name: 'operator' },
    data: { previous: { formerCollections: ['board'] } },
  });
  await sync({ 'archive/minutes.txt': 'Published minutes.' });
  expect(open()).toEqual(['leave.txt', 'minutes.txt', 'pay.txt', 'rules.txt']);
});
