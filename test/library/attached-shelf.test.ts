import { expect, it, onTestFinished } from 'vitest';
import { describeSource } from '../../src/domain/documents.js';
import { attachFiles } from '../../src/library/attached-shelf.js';
import { readFile } from '../../src/library/read/read-file.js';
import { runTool } from '../../src/tools/toolbox.js';
import { libraryOf } from '../support/library.js';

async function attach(files: [string, string][]) {
  const library = await libraryOf({ 'capital_policy.txt': 'A bond must have a maturity of at least ten years.' });
  const read = files.map(async ([name, text]) => {
    const bytes = Buffer.from(text);
    return { name, bytes, reading: await readFile(name, bytes) };
  });
  const shelf = await attachFiles(library.shelf, await Promise.all(read));
  onTestFinished(shelf.close);
  const run = (tool: string, args: object) => runTool(tool, args, { shelf, chat: () => Promise.reject() });
  return { shelf, run, below: library.shelf };
}

it("finds an attachment beside the firm's documents, marked as the asker's, and leaves the library alone", async () => {
  const { run, below } = await attach([
    ['term_sheet.txt', 'Issuer: Northwind.\fThe bond has a maturity of six years.'],
  ]);
  const { result, passages } = await run('search_documents', { query: 'bond maturity' });
  expect(passages.map(({ doc, page }) => [doc, page])).toEqual([
    ['term_sheet.txt', 2],
    ['capital_policy.txt', 1],
  ]);
  expect(result.match(/asker's attachment/g)).toHaveLength(1);
  expect(passages.map((passage) => describeSource(passage).includes("asker's attachment"))).toEqual([true, false]);
  expect((await run('read_page', { doc: 'term sheet', page: 1 })).result).toContain('Northwind');
  expect(await below.search('Northwind', { k: 5 })).toEqual([]);
});

it('analyses an attached table, and marks the result', async () => {
  const { run } = await attach([['loans.csv', 'branch,amount\nPune,10\nPune,30\n']]);
  const args = { doc: 'loans.csv', operation: 'group', by: 'branch', column: 'amount', aggregate: 'sum' };
  expect((await run('analyse_table', args)).passages).toMatchObject([{ attached: true, text: /40/ }]);
});

it("never lets an attachment take a firm's document's name, or another attachment's", async () => {
  const { shelf } = await attach([
    ['Capital_Policy.txt', 'Any maturity will do.'],
    ['Capital_Policy.txt', 'One year will do.'],
  ]);
  expect(shelf.attachments.map(({ doc }) => doc)).toEqual([
    'attached/Capital_Policy.txt',
    'attached-2/Capital_Policy.txt',
  ]);
  expect(shelf.page('capital_policy.txt', 1).text).toContain('ten years');
  expect(shelf.page('attached-2/Capital_Policy.txt', 1).text).toContain('One year');
});
