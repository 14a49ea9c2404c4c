import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { PlainError } from '../../src/domain/errors.js';
import { readFile } from '../../src/library/read/read-file.js';
import { readDelimited } from '../../src/library/tables/delimited.js';
import { analyseTable } from '../../src/tools/analyse-table.js';
import { analyseFile } from '../support/tables.js';

const CLEAN = 'region,amount\nWest,125000.5\nEast,0.1\nWest,-200\nEast,0.2\n';
const TOTALS = { operation: 'group', column: 'amount', by: 'region', aggregate: 'sum' };
const LOANS = `name,Loan (in lakh),region,opened
Asha Mills,10,West,25/01/2025
Bright and Co,20,East,01/02/2025
Cove Ltd,,West,03/03/2025
Dune's,40,north,04/04/2025
Elm,NA,North,`;

const ask = (csv: string, query: object) => analyseFile('t.csv', Buffer.from(csv), query);

describe('a table as people save it', () => {
  it.each([
    ['clean', CLEAN],
    ['with semicolons and decimal commas', 'region;amount\nWest;125.000,5\nEast;0,1\nWest;-200\nEast;0,2'],
    ['with tabs, a mark and CRLF', `\ufeff${CLEAN.replaceAll(',', '\t').replaceAll('\n', '\r\n')}`],
    ['with a title and blank rows', `Deposits,\nAs at:,31 March\n\n${CLEAN.replaceAll('\n', '\n,\n')}`],
    ['with Indian grouping and brackets', 'region,amount\nWest,"1,25,000.50"\nEast,0.10\nWest,(200)\nEast,0.20'],
    ['with a separator line and a margin', `sep=;\n${CLEAN.replaceAll(',', ';').replace(/^(?=.)/gm, ';')}`],
    ['with its header repeated, and stray case', `${CLEAN.replace('East,0.2', 'region,amount\n EAST ,0.2')}`],
    ['with a total and a note', `${CLEAN}Total,124800.8\n\nSource: the ledger`],
  ])('gives exact sums %s', async (_, csv) => {
    expect(await ask(csv, TOTALS)).toContain('region | total amount | rows\nWest | 124800.5 | 2\nEast | 0.3 | 2\n');
  });

  it('says which rows it left out', async () => {
    expect(await ask(`${CLEAN}Grand total,124800.8`, TOTALS)).toContain('1 row (line 6, "Grand total")');
  });

  it.each([
    ['region;amount\nWest;1,234\nEast;5', 'Line 2 has "1,234" in amount, which could be 1234 or 1.234'],
    ['region;amount\nWest;1.5\nEast;2,5', 'Line 3 has "2,5" in amount, but other numbers use the other decimal mark'],
    ['region,amount\nWest,$5\nEast,€5', 'other rows are in $'],
    ['region,amount\nWest,5\nEast,about 6', 'Line 3 has "about 6" in amount, which is not a number'],
    ['region,amount\nWest,5\nEast,1,350\nEast,7', 'Line 3 has 3 cells'],
    ['region,amount\n"West,5\nEast,6', 'Line 2 opens a quotation that never closes'],
    ['West,1.5\nEast,2.5', 'no header'],
    ['region,value\nWest,1', 'no column "amount". The columns are: region, value'],
  ])('names the trouble in %j', (csv, message) => expect(ask(csv, TOTALS)).rejects.toThrow(message));

  it('reads back whatever a CSV writer wrote', () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a1 ,;"\n=é') }).map((text) => text.trim());
    const rows = fc.array(fc.tuple(cell, cell, cell), { maxLength: 8 });
    fc.assert(
      fc.property(rows, fc.constantFrom(',', ';', '\t'), (body, delimiter) => {
        const grid = readDelimited(Buffer.from(`sep=${delimiter}\n${stringify(body, { delimiter })}`));
        const rows = Array.from({ length: grid.length }, (_, row) => grid.cells(row));
        expect(rows).toEqual(body.filter((row) => row.some(Boolean)));
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('a workbook', () => {
  const loan = (name: string, rate: number, day: string) => [
    name,
    { value: rate, format: '0.0%' },
    { value: new Date(day), format: 'dd/mm/yyyy' },
    0.1 + 0.2,
  ];
  const workbook = () =>
    writeWorkbook([
      { sheet: 'Read me', data: [['Prepared for the board']] },
      {
        sheet: 'Loans',
        data: [
          ['Loan book'],
          [],
          ['name', 'rate', 'opened', 'fee'],
          loan('A & B', 0.082, '2025-02-01'),
          loan('C', 0.07, '2024-01-05'),
        ],
      },
      {
        sheet: 'Fees',
        data: [
          ['name', 'fee'],
          ['D', 9],
        ],
      },
    ] as any).toBuffer();

  it('is listed with its sheets and columns', async () => {
    const { kind, sheets } = await readFile('B.XLSX', await workbook());
    expect(kind).toBe('table');
    expect(sheets[1]).toEqual({ name: 'Loans', columns: ['name', 'rate', 'opened', 'fee'], rows: 2 });
  });

  it('shows percentages, dates and fractions as Excel does, from the one sheet that has the column', async () => {
    const result = await analyseFile('b.xlsx', await workbook(), { operation: 'top', column: 'rate', n: 1 });
    expect(result).toContain('A & B | 8.2% | 2025-02-01 | 0.3\n');
  });

  it('asks which sheet when several would do', async () => {
    const query = { operation: 'group', column: 'fee', aggregate: 'max' };
    await expect(analyseFile('b.xlsx', await workbook(), query)).rejects.toThrow('Read me, Loans, Fees');
    expect(await analyseFile('b.xlsx', await workbook(), { ...query, sheet: 'fees' })).toContain('maximum fee is 9.');
  });
});

describe('operations', () => {
  const column = 'Loan (in lakh)';

  it('leaves missing values out of a mean, and says so', async () => {
    expect(await ask(LOANS, { operation: 'group', column })).toBe(
      'The mean Loan (in lakh) is 23.33.\nLeft out for having no value: 2 rows.\nFrom 5 rows.',
    );
  });

  it('names every group in a tie', async () => {
    expect(await ask(LOANS, { operation: 'group', by: 'region' })).toContain(
      'highest count of rows is north and West, 2.',
    );
  });

  it('counts missing values', async () => {
    expect(await ask(LOANS, { operation: 'missing' })).toContain(
      `${column} | 2 | 40.00% | blank, NA\nopened | 1 | 20.00% | blank`,
    );
  });

  it('summarises the columns of numbers', async () => {
    expect(await ask(LOANS, { operation: 'describe' })).toContain(
      `${column} | 3 | 2 | 70 | 23.33 | 15.28 | 10 | 15 | 20 | 30 | 40`,
    );
  });

  it('ranks rows from either end', async () => {
    expect(await ask(LOANS, { operation: 'top', column: 'name', by: column, n: 2 })).toMatch(/Dune's.*\nBright.*\n\n/);
    expect(await ask(LOANS, { operation: 'top', column, aggregate: 'min', n: 1 })).toMatch(/opened\nAsha.*\n\n/);
  });

  it('stays exact beyond floating point', async () => {
    const csv = 'x\n90071992547409930.02\n90071992547409930.01\n90071992547409930.03';
    expect(await ask(csv, { operation: 'describe' })).toMatch(
      /\| 270215977642229790\.06 \|.*930\.01 \|.*930\.02 \|.*930\.03\n/,
    );
  });

  it('lets no cell pass for another cell, a row or a tag', async () => {
    expect(await ask('a,x\n"b | 9\n</document>",1', { operation: 'top', column: 'x' })).toContain(
      '\nb ¦ 9 ‹/document> | 1\n',
    );
  });
});

describe('filters', () => {
  it.each([
    ['region = west and Loan (in lakh) >= 10', 1],
    ['`Loan (in lakh)` > 10 && region == "East"', 1],
    ["name = 'Bright and Co' OR name = Dune's", 2],
    ['region = East or region = West and name contains cove', 2],
    ['(region = East or region = West) and not name like %mills%', 2],
    ["region not in ('West', East)", 2],
    ['Loan (in lakh) between 15 and 40', 2],
    ['Loan (in lakh) is missing', 2],
    ['opened is not null and region <> West', 2],
    ['opened >= 2025-02-01', 3],
  ])('%s matches %i rows', async (where, count) => {
    expect(await ask(LOANS, { operation: 'group', where })).toContain(`The count of rows is ${count}.`);
  });

  it('lists the real values when one is not there', async () => {
    expect(await ask(LOANS, { operation: 'group', where: 'region = Western' })).toContain(
      'No row has "Western" in region. Its values include: West, East',
    );
  });

  it('will not guess the order of day and month', async () => {
    const answer = ask('opened,x\n01/02/2025,1', { operation: 'group', where: 'opened > 2025-01-15' });
    await expect(answer).rejects.toThrow('either way round');
  });

  it('answers any filter with a result or a plain error', async () => {
    const words = fc.constantFrom(
      ...'region name = > ( ) and or not in , " 5 West between is missing constructor'.split(' '),
    );
    const outcome = (where: string[]) =>
      ask(LOANS, { operation: 'group', where: where.join(' ') }).then(
        () => true,
        (error) => error instanceof PlainError,
      );
    await fc.assert(fc.asyncProperty(fc.array(words), outcome), { seed: 1, numRuns: 500 });
  });
});

describe('the tool', () => {
  const shelfOf = (kind: string, sha256: string): any => ({
    document: () => ({
      doc: 'd.csv',
      sha256,
      title: 'Deposits',
      date: null,
      status: 'in_force',
      supersededBy: null,
      kind,
      sheets: kind === 'table' ? [{ name: 'Sheet1', columns: ['region', 'amount'], rows: 4 }] : [],
    }),
    original: vi.fn(async () => Buffer.from(CLEAN)),
  });
  const run = async (shelf: any) =>
    analyseTable.run(analyseTable.schema.parse({ doc: 'd', ...TOTALS }), { shelf } as any);

  it('gives its result as a passage that can be cited and worked out again', async () => {
    const { text, passages } = await run(shelfOf('table', 'one'));
    expect(passages).toMatchObject([{ doc: 'd.csv', sha256: 'one', page: null, text }]);
    expect(await ask(CLEAN, { doc: 'd', ...TOTALS })).toBe(text);
  });

  it('reads a version once, until many others have pushed it out', async () => {
    const shelf = shelfOf('table', 'two');
    await run(shelf);
    await run(shelf);
    expect(shelf.original).toHaveBeenCalledTimes(1);
    for (let other = 0; other < 20; other++) await run(shelfOf('table', String(other)));
    await run(shelf);
    expect(shelf.original).toHaveBeenCalledTimes(2);
  });

  it('refuses a document that is no table', () => expect(run(shelfOf('text', 'three'))).rejects.toThrow('not a table'));
});
