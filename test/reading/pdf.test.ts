import fc from 'fast-check';
import { chromium as browsers } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { layOut, textOf } from '../../src/library/read/pdf/layout.js';
import { withPdf } from '../../src/library/read/pdf/open.js';
import { pagePicture } from '../../src/library/read/pdf/picture.js';
import { render } from '../../src/library/read/pdf/render.js';
import { readFile } from '../../src/library/read/read-file.js';
import { chromium } from '../support/files.js';
import { lines, type PdfPage, type Piece, pdf } from '../support/pdf.js';

const read = (...args: Parameters<typeof pdf>) => readFile('a.pdf', pdf(...args));
const text = async (page: PdfPage | Piece[]) => (await read([page])).pages[0]!.text;
const row = (y: number, ...cells: string[]): Piece[] => cells.map((cell, index) => [72 + 130 * index, y, cell]);
const column = (name: string) => [1, 2, 3, 4, 5].map((line) => `the ${name} column runs on ${line}`);

describe('figures', () => {
  it.each([
    ['Tier 1', 97.1, '1', 'Tier 1[^1]'],
    ['[60]', 88.7, '7', '[60][^7]'],
    ['31', 83.2, 'st', '31st'],
  ])('keeps %s apart from what is raised beside it', async (host, x, mark, expected) => {
    expect(
      await text([
        [72, 100, host],
        [x, 96, mark, { size: 6 }],
      ]),
    ).toBe(expected);
  });

  it('reads table rows across, in whatever order the cells were drawn', async () => {
    const cells = [
      ...row(100, 'Item', '2025', '2024'),
      ...row(112, 'Fees', '1,200', '(300)'),
      ...row(124, 'Rent', '45', '60'),
    ];
    const byColumn = cells.toSorted((a, b) => a[0] - b[0]);
    for (const pieces of [cells, cells.toReversed(), byColumn]) {
      expect(await text(pieces)).toBe('Item | 2025 | 2024\nFees | 1,200 | (300)\nRent | 45 | 60');
    }
  });

  it('leaves a figure in its column when the cell before it is blank', async () => {
    expect(await text([...row(100, 'Fees', '10', '20'), ...row(112, 'Fines', '', '30')])).toContain('Fines | | 30');
  });

  it('gives a currency sign to its figure, and takes a row of dots for a gap', async () => {
    expect(
      await text([
        [72, 100, 'Net income..........'],
        [300, 100, '$'],
        [340, 100, '5,363'],
      ]),
    ).toBe('Net income | $5,363');
  });

  it('keeps each wrapped cell whole', async () => {
    const page = [
      ...lines(72, 100, 'Small finance', 'banks'),
      ...lines(200, 100, '60 per cent of', 'net bank credit'),
      ...lines(330, 100, 'Reported every', 'quarter'),
    ];
    expect(await text(page)).toBe('Small finance banks | 60 per cent of net bank credit | Reported every quarter');
  });

  it('never loses, invents or fuses a figure, wherever it is put', () => {
    const place = fc.record({
      column: fc.nat(5),
      y: fc.integer({ min: 0, max: 150 }),
      size: fc.integer({ min: 6, max: 12 }),
    });
    fc.assert(
      fc.property(fc.array(place, { maxLength: 30 }), (places) => {
        const fragments = places.map(({ column, y, size }, order) => {
          return {
            text: String(1000 + order),
            left: 60 * column,
            right: 60 * column + 2 * size,
            y,
            size,
            font: 'f',
            order,
          };
        });
        expect((textOf(layOut(fragments)).match(/\d+/g) ?? []).sort()).toEqual(fragments.map((each) => each.text));
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe('layout', () => {
  const columns = ['first', 'second', 'third'].flatMap((name, index) => lines(72 + 160 * index, 100, ...column(name)));

  it.each([
    ['a column', columns],
    ['a line', columns.toSorted((a, b) => a[1] - b[1])],
  ])('reads three columns in turn when they were drawn %s at a time', async (_, pieces) => {
    expect((await text(pieces)).split(/\n+/)).toEqual(['first', 'second', 'third'].flatMap(column));
  });

  it.each([90, 180, 270])('reads a table that is turned by %i degrees', async (degrees) => {
    const [cos, sin] = [Math.cos, Math.sin].map((of) => Math.round(of((degrees * Math.PI) / 180))) as [number, number];
    const at = (across: number, down: number, cell: string): Piece => [
      300 + across * cos + down * sin,
      400 - across * sin + down * cos,
      cell,
      { degrees },
    ];
    const pieces = [at(100, 12, '7%'), at(0, 0, 'Total'), at(0, 12, 'Core'), at(100, 0, '9%')];
    for (const rotate of [0, degrees]) expect(await text({ pieces, rotate })).toBe('Total | 9%\nCore | 7%');
  });

  it('keeps a slanted watermark out of the lines, and takes its word for the status', async () => {
    const reading = await read([
      [
        [100, 400, 'The limit is 5 lakh.'],
        [130, 400, 'DRAFT', { size: 60, degrees: 45 }],
      ],
    ]);
    expect(reading).toMatchObject({ status: 'draft', pages: [{ text: 'The limit is 5 lakh.\n\nDRAFT' }] });
  });

  it('mends a word cut by a line break, and keeps a hyphen that belongs', async () => {
    const page = lines(72, 100, 'Each regulation, and this regu-', 'lation too, covers risk-', 'weighted assets.');
    expect(await text(page)).toBe('Each regulation, and this regulation\ntoo, covers risk-weighted\nassets.');
  });

  it('reads what was typed and ticked in a form', async () => {
    const field = (entries: string, y: number) =>
      `<</Subtype /Widget /T (f${y}) /Rect [200 ${y} 300 ${y + 14}] ${entries}>>`;
    const fields = `${field('/FT /Tx /V (25,000)', 688)} ${field('/FT /Btn /V /Yes /AS /Yes /AP <</N <</Yes null /Off null>>>>', 668)}`;
    const page = { pieces: [...lines(72, 100, 'Amount'), ...lines(72, 120, 'Agreed')], extra: `/Annots [${fields}]` };
    const { pages } = await read([page], { catalog: `/AcroForm <</Fields [${fields}]>>` });
    expect(pages[0]!.text).toBe('Amount | 25,000\nAgreed | ☒');
  });

  it.skipIf(!chromium)('reads right-to-left lines in their own order', async () => {
    const browser = await browsers.launch({ executablePath: chromium });
    try {
      const page = await browser.newPage();
      await page.setContent('<p dir="rtl" style="font-family: DejaVu Sans">יחס ההון <b>המזערי</b> הוא 12.5 אחוז</p>');
      expect((await readFile('a.pdf', await page.pdf())).pages[0]!.text).toBe('יחס ההון המזערי הוא 12.5 אחוז');
    } finally {
      await browser.close();
    }
  });
});

describe('what a citation needs', () => {
  const prose = lines(
    72,
    200,
    'The bank reviews each limit once a year, and it reports',
    'every breach to the board within one working day.',
  );

  it("takes a letter's subject, date and headings, not its letterhead or the dates that it mentions", async () => {
    const page: Piece[] = [
      [72, 50, 'CENTRAL BANK OF NOWHERE', { size: 20 }],
      ...row(80, 'CB/2025/12', '', 'July 15, 2025'),
      [72, 110, 'Dear Sir,'],
      [72, 140, 'Limits on large', { bold: true }],
      [72, 152, 'exposures', { bold: true }],
      [72, 180, '1. Review', { bold: true }],
      ...prose,
      [72, 240, '(Updated as on March 3, 2026)'],
    ];
    const reading = await read([page], { trailer: '/Info <</Title (Microsoft Word - final2.docx)>>' });
    expect(reading).toMatchObject({ title: 'Limits on large exposures', date: '2025-07-15', status: null });
    expect(reading.pages[0]!.headings).toEqual(['CENTRAL BANK OF NOWHERE', 'Limits on large exposures', '1. Review']);
  });

  it('gives the printed page number only where it differs', async () => {
    const printed = async (footers: string[], catalog = '') => {
      const { pages } = await read(
        footers.map((footer): Piece[] => [...prose, [300, 760, footer]]),
        { catalog },
      );
      return pages.map((page) => page.printedPage);
    };
    expect(await printed(['2025', '- 1 -', '- 2 -', '- 3 -'])).toEqual([null, '1', '2', '3']);
    expect(await printed(['Page 1 of 3', 'Page 2 of 3', 'Page 3 of 3'])).toEqual([null, null, null]);
    expect(await printed(['', ''], '/PageLabels <</Nums [0 <</S /r>> 1 <</S /D>>]>>')).toEqual(['i', '1']);
  });

  it('draws a page, and has no picture of one past its own', async () => {
    expect((await pagePicture(pdf([prose]), 1))?.toString('latin1', 1, 4)).toBe('PNG');
    expect(await pagePicture(pdf([prose]), 2)).toBeNull();
  });

  it("leaves the caller's bytes as they were", async () => {
    const bytes = new Uint8Array(pdf([prose]));
    await readFile('A.PDF', bytes);
    expect(bytes).toEqual(new Uint8Array(pdf([prose])));
  });
});

describe('scans', () => {
  const sentence = 'The minimum paid up capital is 225 million rupees';
  const scanned = () =>
    withPdf(pdf([[[72, 100, sentence, { size: 16 }]]]), 'drawing', async (document) => {
      const canvas = await render(document, await document.getPage(1), 150);
      return {
        width: canvas.width,
        height: canvas.height,
        grey: Buffer.from(canvas.data().filter((_, at) => at % 4 === 0)),
      };
    });

  it('reads them by OCR and marks them, even when stamped or sideways; a blank page keeps its place', async () => {
    const scan = await scanned();
    const { pages } = await read([{ scan, pieces: [[300, 770, 'Copy 1']] }, [], { scan, rotate: 270 }]);
    expect(pages).toMatchObject([
      { text: expect.stringContaining(sentence), ocr: true },
      { text: '', ocr: false },
      { text: sentence, ocr: true },
    ]);
  });

  it('can put OCR off, and says that it is owed', async () => {
    const later = await readFile('a.pdf', pdf([{ scan: await scanned() }]), { ocr: false });
    expect(later).toMatchObject({ awaitsOcr: true, pages: [{ text: '' }] });
    expect((await readFile('a.pdf', pdf([lines(72, 100, 'Short'), []]), { ocr: false })).awaitsOcr).toBe(false);
  });
});
