import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { packagePath } from '../../src/domain/package-path.js';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { openLibrary, writeFiles } from '../support/library.js';

const jsonLines = (...lines: object[]) => lines.map((line) => JSON.stringify(line)).join('\n');

test('the commands fill, correct, search and score a library that an open one sees at once', async () => {
  const { home, shelf, events, close } = await openLibrary();
  onTestFinished(close);
  const docs = writeFiles(scratch(), {
    'travel.txt': 'Hotel bills are repaid.\fTaxi fares need a receipt.',
    'bad.pdf': '',
  });
  const files = writeFiles(scratch(), {
    'glossary.txt': '\ufeffcab = taxi\r\n',
    'questions.jsonl': jsonLines(
      { id: 'a', question: 'cab receipt', gold: [{ doc: 'travel.txt', page: 2 }] },
      { id: 'b', question: 'zebra', gold: [] },
    ),
    'risk.jsonl': jsonLines({ id: 1, question: 'Should we approve this loan?', label: 'high' }),
  });
  const settings = { COUNTERSIGN_HOME: home, COUNTERSIGN_DOCS: docs, COUNTERSIGN_GLOSSARY: 'glossary.txt' };
  const run = (...args: string[]) => countersign(args, settings, files);
  expect(await shelf.search('taxi', { k: 1 })).toEqual([]);

  const ingest = await run('ingest', '--json');
  expect(ingest.status).toBe(1);
  expect(ingest.lines()).toContainEqual({ doc: 'travel.txt', status: 'indexed', pages: 2, message: '' });
  expect(await shelf.search('taxi', { k: 1 })).toMatchObject([{ page: 2 }]);

  const set = await run('docs', 'set', 'travel', '--status', 'draft', '--date', '2026-02', '--json');
  expect(set.lines()).toMatchObject([{ doc: 'travel.txt', status: 'draft', date: '2026-02' }]);
  expect(shelf.document('travel').status).toBe('draft');
  expect(events().at(-1)?.actor?.id).toMatch(/^terminal/);

  expect((await run('docs')).stdout).toMatch(/^travel.txt · .* · 2026-02 · 2 pages · DRAFT\n$/);
  expect((await run('page', 'travel.txt', '2')).stdout).toBe('Taxi fares need a receipt.\n');
  expect((await run('search', 'cab')).stdout).toMatch(/travel.txt p.2 · DRAFT\n +Taxi fares/);
  expect((await run('search', '--batch', 'questions.jsonl')).lines()).toMatchObject([
    { id: 'a', hits: [{ doc: 'travel.txt', page: 2, score: expect.any(Number) }] },
    { id: 'b', hits: [] },
  ]);
  expect((await run('eval', 'questions.jsonl', '--json')).lines()).toMatchObject([{ hit: { 5: 1 }, rightlyEmpty: 1 }]);
  expect((await run('eval', 'risk.jsonl')).stdout).toContain('High-stakes held: 1 of 1');
});

test.for([
  [['docs', 'set', 'a.txt', '--date', '2026-02-30'], {}, 'real date'],
  [['search', 'x', '--k', '0'], {}, 'whole number'],
  [['ingest', 'a.txt', '--name', 'b'], {}, 'one URL'],
  [['search', 'x'], { QDRANT_URL: 'qdrant' }, 'QDRANT_URL'],
] as const)('%j with %j is wrong usage', async ([args, settings, cause]) => {
  const { status, stderr } = await countersign([...args], { COUNTERSIGN_HOME: scratch(), ...settings });
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test('after a kill, two ingests at once finish the work and record each document once', async () => {
  const count = 150;
  const notes = Array.from({ length: count }, (_, n) => [
    `note${n}.txt`,
    `Note ${n} is on fees.\fIt ends with code${n}.`,
  ]);
  const settings = {
    COUNTERSIGN_HOME: join(scratch(), 'home'),
    COUNTERSIGN_DOCS: writeFiles(scratch(), Object.fromEntries(notes)),
  };
  const env = { ...settings, EMBEDDINGS: 'none' };
  const first = spawn(process.execPath, [packagePath('dist/cli/main.js'), 'ingest'], { env, cwd: scratch() });
  first.stdout.once('data', () => first.kill('SIGKILL'));
  await once(first, 'exit');

  const both = await Promise.all([countersign(['ingest'], settings), countersign(['ingest'], settings)]);
  expect(both.map(({ status }) => status)).toEqual([0, 0]);
  const { library, events, close } = await openLibrary({}, settings.COUNTERSIGN_HOME);
  onTestFinished(close);
  expect(await library.health()).toMatchObject({ documents: count, passages: count * 2, missing: [] });
  expect(events()).toHaveLength(count);
});
