import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Shelf } from '../../src/library/shelf.js';
import { runTool } from '../../src/tools/toolbox.js';
import { libraryOf, writeFiles } from '../support/library.js';
import { paperShelf } from '../support/paper-shelf.js';

const run = (shelf: Shelf, tool: string, args: object) => runTool(tool, args, { shelf, chat: () => Promise.reject() });
const rows = (from: number, count: number) =>
  Array.from({ length: count }, (_, row) => `Ordinary expense line ${from + row} | 1,${200 + row} | 1,${100 + row}`);

describe('a passage', () => {
  const head = ['Statement of cash flows', '(in millions)', '', 'Item | 2026 | 2025'];
  const report = [
    [...head, ...rows(0, 60), 'Purchases of equipment | 1,577 | 1,373', ...rows(60, 5)].join('\n'),
    [
      ...rows(70, 3),
      'Dividends paid | 3,193 | 2,803',
      '',
      'A claim must be made within',
      'ten days of the date on which the branch first',
    ].join('\n'),
    'learns of it.',
  ].join('\f');

  it("says that it is cut, carries its table's headings and unit, and says that the table goes on", async () => {
    const { shelf } = await libraryOf({ 'report.txt': report });
    const { result, passages } = await run(shelf, 'search_documents', { query: 'purchases of equipment', k: 1 });
    expect(passages[0]!.text).not.toContain('2026');
    expect(result).toContain('table_head="Statement of cash flows / (in millions) / Item | 2026 | 2025"');
    expect(result).toMatch(/Cut: the page has more before this\. The last table continues on the next page, p\.2/);
  });

  it('takes the headings from the page on which the table began, and says that a clause goes on', async () => {
    const { result } = await run(paperShelf({ 'r.pdf': report.split('\f') }), 'read_page', { doc: 'r.pdf', page: 2 });
    expect(result).toContain('(in millions) / Item | 2026 | 2025');
    expect(result).toContain('table is continued from p.1. The last clause continues on the next page, p.3.');
    expect(result).not.toContain('Cut');
  });

  it('has no marks when it is a whole page that ends a sentence', async () => {
    const shelf = paperShelf({ 'a.pdf': ['Meals are paid.\n\nPage 1', 'Taxis are paid.\n\nPage 2'] });
    expect((await run(shelf, 'read_page', { doc: 'a.pdf', page: 1 })).result).not.toMatch(/extent|table_head/);
  });
});

describe('find_in_document', () => {
  const find = (pages: string[], text: string, more = {}) =>
    run(paperShelf({ 'a.pdf': pages }), 'find_in_document', { doc: 'a.pdf', text, ...more });

  it('finds the words across case, lines, footnote marks and pages', async () => {
    const pages = ['A Red\nFlagged[^2] Account.', 'None.', 'It is a red-flagged\n\n3', 'account from then on.', ' '];
    const { result, passages } = await find(pages, 'red flagged account');
    expect(result).toContain(
      'Searched all 5 pages of a.pdf. No text could be read on page 5. Found 2 times, on pages 1, 3.',
    );
    expect(passages.map(({ page }) => page)).toEqual([1, 3]);
  });

  it('never takes part of a number for the number', async () => {
    const { result } = await find(['It is 19%, 4.9% or 9.5%.', 'It is 9 %.'], '9%');
    expect(result).toContain('Found 1 time, on page 2.');
  });

  it('names every page, and gives the excerpts that did not fit on the next call', async () => {
    const pages = Array.from({ length: 40 }, (_, index) => `Rule ${index} is on fraud.`);
    expect((await find(pages, 'fraud')).result).toMatch(/Found 40 times, on pages 1-40\.[\s\S]*from_page 31/);
    expect((await find(pages, 'fraud', { from_page: 31 })).passages).toHaveLength(10);
  });

  it('takes any text as words, and returns only what stands on the page', async () => {
    const page = 'Pay $5.00 (or more) * a+b [x] \\d.';
    const property = fc.asyncProperty(fc.string({ unit: fc.constantFrom(...page), minLength: 1 }), async (text) => {
      const { result, isError, passages } = await find([page], text);
      if (isError) expect(result).toMatch(/Give some words|Bad arguments/);
      for (const passage of passages) expect(page).toContain(passage.text);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('outline_document', () => {
  it('gives each heading with its page, as something that can be cited', async () => {
    const { shelf } = await libraryOf({
      'p.md': '# Gifts Policy\n\nText.\n\n## Limits\n\nText.\f## Reporting\n\nText.',
    });
    const { result, passages } = await run(shelf, 'outline_document', { doc: 'p.md' });
    expect(result).toMatch(/p\.1 .*Limits\np\.2 .*Reporting/);
    expect(passages.at(-1)).toMatchObject({ page: 2 });
  });

  it("gives each page's first words where there are no headings", async () => {
    const { result } = await run(paperShelf({ 'a.txt': ['Meals.\nMore.', 'Taxis.'] }), 'outline_document', {
      doc: 'a.txt',
    });
    expect(result).toContain('p.1 Meals.\np.2 Taxis.');
  });
});

describe('compare_documents', () => {
  const OLD = [
    '1. Staff must report a gift within 30 days of receiving it.\n2. Cash may never be accepted from a client.',
    '3. Flowers are exempt.',
  ];
  const NEW = [
    '1. The register is kept by the company secretary.',
    '2. Staff must report a gift within 7 days of\nreceiving it.\n3. Cash may never be\naccepted from a client.',
  ];
  const compare = (before: string[], after: string[], more = {}) =>
    run(paperShelf({ 'old.pdf': before, 'new.pdf': after }), 'compare_documents', {
      before: 'old.pdf',
      after: 'new.pdf',
      ...more,
    });

  it('pairs a changed clause with its earlier form and both pages, and ignores numbering and layout', async () => {
    const { result } = await compare(OLD, NEW);
    expect(result).toContain('1 changed, 1 added, 1 removed, 0 moved, 1 the same');
    expect(result).toMatch(/Changed.*\n.*old\.pdf p\.1.*\n.*30 days[\s\S]*new\.pdf p\.2[\s\S]*struck: 30\ninserted: 7/);
    expect(result).toMatch(/Added:\n.*new\.pdf p\.1.*\n.*register/);
    expect(result).toMatch(/Removed:\n.*old\.pdf p\.2.*\n.*Flowers/);
    expect(result).not.toContain('Cash');
  });

  it.each([
    ['(a) 10%\n(b) 20%', '(a) 20%\n(b) 10%'],
    ['The margin is 5%.', 'The margin is -5%.'],
    ['Class A | 1 | 25', 'Class A | 12 | 5'],
  ])('sees the change from %j to %j', async (before, after) => {
    expect((await compare([before], [after])).passages).not.toEqual([]);
  });

  it('gives many changes in parts, time limits first, and narrows them to a subject', async () => {
    const clauses = (verb: string) =>
      Array.from({ length: 90 }, (_, n) => `${n + 1}. The desk${n} ledger${n} is ${verb} by the branch manager.`);
    const [before, after] = [
      [...clauses('kept'), OLD[0]!],
      [...clauses('signed'), NEW[1]!],
    ];
    const first = await compare(before, after);
    expect(first.passages[0]!.text).toContain('30 days');
    expect(first.result).toContain('part 1 of 2');
    const second = await compare(before, after, { part: 2 });
    expect(new Set([...first.coverage!.shown!, ...second.coverage!.shown!]).size).toBe(91);
    expect((await compare(before, after, { about: 'gifts' })).passages).toHaveLength(2);
  });

  it('compares a document with its previous version, which is cited by a name of its own', async () => {
    const { shelf, library, folder } = await libraryOf({ 'hr/gifts.txt': OLD.join('\f') });
    const same = { before: 'gifts.txt', after: 'gifts.txt' };
    expect((await run(shelf, 'compare_documents', same)).result).toContain('no earlier version');
    await library.sync(writeFiles(folder, { 'hr/gifts.txt': NEW.join('\f') }));
    expect((await run(shelf, 'compare_documents', same)).result).toMatch(/gifts@v1\.txt p\.1.*\n.*30 days/);
    expect(shelf.page('gifts@v1.txt', 2)).toMatchObject({ status: 'superseded', text: '3. Flowers are exempt.' });
    expect(() => library.shelf(['hr']).page('gifts@v1.txt', 1)).toThrow('There is no document');
  });
});
