import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { replayWith } from '../../src/cli/wiring/replay.js';
import type { Step } from '../../src/domain/research.js';
import { Library } from '../../src/library/library.js';
import { runTool } from '../../src/tools/toolbox.js';
import { countersign } from '../support/cli.js';
import { scratch } from '../support/files.js';
import { History, PAGE } from '../support/history.js';

const h = new History(scratch());
let library: Library;
let [sum, page, table] = [] as unknown as [Step, Step, Step];

/** Real steps on the first version of two documents, both of which are then replaced. */
beforeAll(async () => {
  const docs = scratch();
  library = await Library.open(h.ledger);
  const publish = (text: string, rows: string) => {
    writeFileSync(join(docs, 'travel.txt'), text);
    writeFileSync(join(docs, 'loans.csv'), `branch,amount\n${rows}`);
    return library.sync(docs);
  };
  await publish(PAGE, 'North,100\nNorth,250\nSouth,40\n');
  const run = (tool: string, args: object) =>
    runTool(tool, args, { shelf: library.shelf(), chat: () => Promise.reject() });
  sum = await run('calculate_ratio', { numerator: 1350, denominator: 10000 });
  page = await run('read_page', { doc: 'travel.txt', page: 1 });
  table = await run('analyse_table', {
    doc: 'loans.csv',
    operation: 'group',
    by: 'branch',
    column: 'amount',
    aggregate: 'sum',
  });
  await publish('The allowance is withdrawn from this year, and no claim may be made.', 'North,1\nSouth,2\n');
});
afterAll(() => library.close());

const replayOf = (...steps: Step[]) => replayWith({}, h.ledger, h.ledger.eventsOf(h.answer('A question?', { steps })));
const misquoted = (step: Step, from: string, to: string) => ({
  ...step,
  passages: step.passages.map((passage) => ({ ...passage, text: passage.text.replace(from, to) })),
});

it('finds no difference in the versions used then, though the documents have changed since', async () => {
  const checks = await replayOf(sum, misquoted(page, ' a daily ', '\n a  daily '), table);
  expect(checks.map(({ kind, difference }) => [kind, difference])).toEqual([
    ['calculation', null],
    ['table', null],
    ['passage', null],
    ['passage', null],
  ]);
});

it('reports a passage that the page does not hold, and a table result that the table does not give', async () => {
  const checks = await replayOf(misquoted(page, '2,500', '9,500'), misquoted(table, '350', '530'));
  expect(checks.map(({ difference }) => difference)).toEqual([
    expect.stringMatching(/Recorded: .*530.*Now: .*350/s),
    expect.stringContaining('9,500'),
    null,
  ]);
});

it('exits with 1 on a sum that comes out differently', async () => {
  const id = h.answer('A sum?', { steps: [{ ...sum, calculation: { expression: '47 * 12', value: '546' } }] });
  const { status, stdout } = await countersign(['audit', 'replay', id], { COUNTERSIGN_HOME: h.home });
  expect(stdout).toMatch(/DIFFERENT +calculation: 47 \* 12.*Now: 564/s);
  expect(status).toBe(1);
});

it('reports a stored original that was changed', async () => {
  appendFileSync(library.originalPath(page.passages[0]!.sha256), ' Or more.');
  expect(await replayOf(page)).toMatchObject([{ difference: expect.stringMatching(/original .* was changed/) }]);
});
