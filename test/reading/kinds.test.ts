// A small file for each way in which a reader can be silently wrong. misread.test.ts has other people's.

import { join } from 'node:path';
import { GlobalFonts } from '@napi-rs/canvas';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, it } from 'vitest';
import { messageOf } from '../../src/domain/errors.js';
import { readFile } from '../../src/library/read/read-file.js';
import { libraryOf, writeFiles } from '../support/library.js';
import { paragraph, pictureOf, run, slide, word, workbook, xml } from '../support/office.js';
import { lines, type Piece, pdf } from '../support/pdf.js';
import { analyseFile } from '../support/tables.js';

type Content = string | Uint8Array;
const read = (name: string, content: Content) => readFile(name, Buffer.from(content));
const textOf = async (name: string, content: Content) =>
  (await read(name, content)).pages.map(({ text }) => text).join('\f');
const sum = (name: string, content: Content, more = {}) =>
  analyseFile(name, Buffer.from(content), { operation: 'group', aggregate: 'sum', column: 'Amount', ...more }).catch(
    messageOf,
  );
const csv = (rows: unknown[][]) => rows.map((row) => row.join(',')).join('\n');
const html = (rows: unknown[][]) =>
  `<table>${rows.map((row) => `<tr>${row.map((cell) => `<td>${cell}</td>`).join('')}</tr>`).join('')}</table>`;

const SAVED_AS: Record<string, (rows: unknown[][]) => Content> = {
  'a.csv': csv,
  'a.tsv': (rows) => Buffer.from(`\ufeff${rows.map((row) => row.join('\t')).join('\r\n')}`, 'utf16le'),
  'page.xls': html,
  ...Object.fromEntries(
    ['xlsx', 'xlsm', 'xlsb', 'xls', 'ods'].map((bookType) => [
      `a.${bookType}`,
      (rows: unknown[][]) => workbook(rows, { bookType }),
    ]),
  ),
};

describe.each(Object.keys(SAVED_AS))('a table saved as %s', (name) => {
  const total = (rows: unknown[][], more = {}) => sum(name, SAVED_AS[name](rows), more);
  const ROWS = [
    ['Desk', 'Amount'],
    ['Rates', 310],
    ['Credit', 125],
    ['Equity', 402],
  ];

  it.each(['Whole floor', '', 'Grand Total'])('leaves out a total row labelled “%s”', async (label) => {
    expect(await total([...ROWS, [label, 837]])).toMatch(/\b837\b.*Left out as totals/s);
  });

  // biome-ignore format: a table a line
  it.each<[string, unknown[][], number]>([
    ['parts of a row', [['Farms', 410], ['Trade', 835], ['of which: small', 312], ['Homes', 614]], 1859],
    ['sums carried over a page', [['Rent', 120], ['Power', 34], ['Carried forward', 154], ['Brought forward', 154], ['Wages', 221]], 375],
    ['statistics under the total', [['Rates', 512], ['Credit', 733], ['Total', 1245], ['Highest', 733], ['Count', 2]], 1245],
    ['subtotals above their rows', [['North', 3541], ['Leeds', 1211], ['York', 2330], ['South', 1255], ['Bath', 510], ['Wells', 745]], 4796],
    ['an entry that is named like a running sum', [['Provisions', 1200], ['Carried forward tax losses', 5400], ['Leases', 310]], 6910],
    ['round subtotals', [['Cash', 40], ['Banks', 60], ['Liquid', 100], ['Loans', 300], ['Bonds', 200], ['Earning', 500], ['Total assets', 600]], 600],
    ['an unnamed total that is off by rounding', [['Leeds', 1210], ['York', 2331], ['Hull', 845], ['Everywhere', 4387]], 4386],
  ])('counts each figure once with %s', async (_, rows, right) => {
    expect(await total([ROWS[0], ...rows])).toContain(`Amount is ${right}.`);
  });

  it('says when its rows do not make its own total, and gives the scale in its title', async () => {
    expect(await total([['Limits in thousands', ''], ...ROWS, ['Total', 712]])).toMatch(
      /is 837\..*in thousands.*do not add up/s,
    );
  });

  it('reads two tables side by side apart, and one with a blank column whole', async () => {
    const two = [
      ['Desk', 'Amount', '', 'Desk', 'Amount'],
      ['Rates', 310, '', 'Loans', 41],
      ['Credit', 125, '', 'Cards', 52],
      ['Total', 435, '', 'Leases', 63],
    ];
    expect(await total(two, { sheet: 'Sheet1: table 2' })).toContain('Amount is 156.');
    const one = two.slice(0, 3).with(0, ['Desk', 'Amount', '', 'Book', 'Limit']);
    expect(await total(one.with(0, ['Desk', 'Amount', '', 'Book', 'Total value']), { by: 'Book' })).toContain(
      'Loans | 310',
    );
    expect(await total(one, { by: 'Book' })).toContain('Cards | 125');
  });

  it('never adds a second table to the first', async () => {
    expect(
      await total([...ROWS, ['', ''], ['Costs', ''], ['Item', 'Amount'], ['Rent', 55], ['Power', 17]]),
    ).not.toMatch(/\b909\b/);
  });

  it('counts no row that only names a section', async () => {
    const rows = [
      ['Desk', 'Amount', 'Limit'],
      ['Markets', '', ''],
      ['Rates', 310, 9],
      ['Credit', 125, 8],
      ['Banking', '', ''],
      ['Loans', 402, 7],
      ['Cards', 66, 4],
    ];
    expect(await total(rows, { aggregate: 'count', column: undefined })).toContain('From 4 rows');
  });

  it('gives the sum of any figures, with or without a total row', async () => {
    const amounts = fc.uniqueArray(fc.integer({ min: 1, max: 999_999 }), { minLength: 3, maxLength: 12 });
    const property = fc.asyncProperty(amounts, fc.boolean(), async (figures, hasTotal) => {
      const all = figures.reduce((a, b) => a + b);
      const rows = [
        ['Desk', 'Amount'],
        ...figures.map((figure, n) => [`Desk ${'abcdefghijkl'[n]}`, figure]),
        ...(hasTotal ? [['Total', all]] : []),
      ];
      expect((await total(rows)).replaceAll(',', '')).toMatch(new RegExp(`\\b${all}\\b`));
    });
    await fc.assert(property, { seed: 15, numRuns: 15 });
  });
});

describe('a workbook', () => {
  const shown = (v: number, z: string) => ({ t: 'n', v, z });

  it('leaves out a row whose formula adds up cells of its own column', async () => {
    const rows = [
      ['Desk', 'Amount'],
      ['Rates', 5],
      ['Credit', 7],
      ['Markets', { t: 'n', v: 12, f: 'B2+B3' }],
      ['Loans', 3],
    ];
    expect(await sum('a.xlsx', workbook(rows))).toContain('Amount is 15.');
  });

  it('keeps a balancing figure, and a journal’s debits', async () => {
    const other = ['Other', { t: 'n', v: 190, f: 'B5-SUM(B2:B3)' }];
    const rows = [['Desk', 'Amount'], ['Banks', 410], ['Energy', 400], other, ['Total', 1000]];
    expect(await sum('a.xlsx', workbook(rows))).toContain('Amount is 1000.');
    const journal =
      'Account,Side,Amount\nRent,Dr,1180\nOwner,Cr,1080\nTax,Cr,100\nFees,Dr,2360\nAgent,Cr,2160\nTax,Cr,200';
    expect(await sum('a.csv', journal, { where: 'Side = Dr' })).toContain('Amount is 3540.');
  });

  it('gives a merged label to each row that it covers', async () => {
    const rows = [
      ['Zone', 'Branch', 'Amount'],
      ['Hill', 'One', 40],
      ['', 'Two', 75],
      ['Plain', 'Three', 9],
    ];
    expect(await sum('a.xlsx', workbook(rows, { merges: ['A2:A3'] }), { by: 'Zone' })).toContain('Hill | 115');
  });

  it('names a column by both rows of its header', async () => {
    const rows = [
      ['Desk', 'Income', '', 'Cost', ''],
      ['', 2025, 2026, 2025, 2026],
      ['Rates', 11, 12, 13, 14],
      ['Credit', 21, 22, 23, 27],
    ];
    expect(
      await sum('a.xlsx', workbook(rows, { merges: ['A1:A2', 'B1:C1', 'D1:E1'] }), { column: 'Cost 2026' }),
    ).toMatch(/\b41\b/);
  });

  it('does not add currencies that only their formats name, and says when a format scales', async () => {
    const mixed = [
      ['Desk', 'Amount'],
      ['Rates', shown(700, '[$€-2]#,##0')],
      ['Credit', shown(211, '"$"#,##0')],
    ];
    expect(await sum('a.xlsx', workbook(mixed))).not.toContain('911');
    const scaled = [
      ['Desk', 'Amount'],
      ['Rates', shown(3_000_000, '0.0,,')],
      ['Credit', shown(4_500_000, '0.0,,')],
    ];
    expect(await sum('a.xlsx', workbook(scaled))).toMatch(/\b7\.5\b|million/);
  });

  it('reads two-digit years, and is found by a word in a cell', async () => {
    const rows = [
      ['Opened', 'Amount'],
      ['28/02/25', 5],
      ['03/06/25', 70],
      ['19/11/25', 200],
    ];
    expect(await sum('a.csv', csv(rows), { where: 'Opened >= 2025-04-01' })).toMatch(/\b270\b/);
    const { shelf } = await libraryOf({
      'book.xlsx': workbook([
        ['Client', 'Amount'],
        ['Harrowgate Mills', 5],
      ]),
    });
    expect(await shelf.search('Harrowgate', { k: 1 })).toMatchObject([{ doc: 'book.xlsx' }]);
  });
});

const cell = (text: string, properties = '') => `<w:tc><w:tcPr>${properties}</w:tcPr>${paragraph(run(text))}</w:tc>`;
const field = (data: string, code: string) =>
  `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r><w:r><w:instrText>${code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>`;
const mark = (type: string) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const drawing = (inside: string) =>
  paragraph(
    `<w:r><w:drawing><wp:inline><wp:extent cx="5000000" cy="730000"/><a:graphic><a:graphicData>${inside}</a:graphicData></a:graphic></wp:inline></w:drawing></w:r>`,
  );
const styled = (style: string) => ({
  styles: [
    'styles.xml',
    xml('w:styles', `<w:style w:type="character" w:styleId="S"><w:rPr>${style}</w:rPr></w:style>`),
  ] as [string, string],
});
const IN_STYLE = '<w:rStyle w:val="S"/>';
const points = (tag: string, values: unknown[]) =>
  `<c:${tag}Ref><c:${tag}Cache>${values.map((v, idx) => `<c:pt idx="${idx}"><c:v>${v}</c:v></c:pt>`).join('')}</c:${tag}Cache></c:${tag}Ref>`;
const mail = (...parts: string[]) =>
  `Subject: Cut-off\nContent-Type: multipart/mixed; boundary=b\n\n${parts.map((part) => `--b\n${part}\n`).join('')}--b--\n`;
const attached = (name: string, content: Content) =>
  `Content-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${Buffer.from(content).toString('base64')}`;
const row = (y: number, ...cells: string[]): Piece[] =>
  cells.flatMap((text, n): Piece[] => (text ? [[72 + 110 * n, y, text]] : []));

// biome-ignore format: a file a line
const KINDS: [kind: string, name: string, content: Content, right: RegExp, wrong?: RegExp][] = [
  ['a row span in HTML', 'a.html', '<table><tr><th>Plan<th>Term<th>Rate<tr><td rowspan=2>Saver<td>1 year<td>4%<tr><td>2 years<td>5%</table>', /^(Saver )?\| 2 years \| 5%/m],
  ['a row span in Word', 'a.docx', word(`<w:tbl><w:tr>${cell('Saver', '<w:vMerge w:val="restart"/>')}${cell('4%')}</w:tr><w:tr>${cell('', '<w:vMerge/>')}${cell('5%')}</w:tr></w:tbl>`), /^(Saver )?\| 5%/m],
  ['a row that starts late', 'a.docx', word(`<w:tbl><w:tr>${cell('Item')}${cell('Plan')}</w:tr><w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>${cell('72')}</w:tr></w:tbl>`), /^\| 72/m],
  ['a superscript by a class', 'a.html', '<style>.n{vertical-align:super}</style><p>Cover is 3.1<span class=n>4</span> times', /3\.1\[\^4\]/],
  ['a superscript by a style', 'a.docx', word(paragraph(run('Cover is 3.1'), run('4', IN_STYLE)), styled('<w:vertAlign w:val="superscript"/>')), /3\.1\[\^4\]/],
  ['a strike-through by a class', 'a.html', '<style>p .x{text-decoration:line-through}</style><p>Fee <span class=x>9%</span> 6%', /\[struck out: 9%\] 6%/],
  ['a strike-through by a style', 'a.docx', word(paragraph(run('9%', IN_STYLE), run(' 6%')), styled('<w:strike/>')), /\[struck out: 9%\] 6%/],
  ['hidden text by a class', 'a.html', '<style>.h{display:none}</style><p>Cap 40 <span class=h>or 99</span>', /Cap 40/, /99/],
  ['hidden text by a style', 'a.docx', word(paragraph(run('Cap 40'), run(' or 99', IN_STYLE)), styled('<w:vanish/>')), /Cap 40/, /99/],
  ['tick boxes in HTML', 'a.html', '<p><input type=checkbox checked> Signed <input type=checkbox> Sealed', /☒ Signed ☐ Sealed/],
  ['a tick box in Word', 'a.docx', word(paragraph(field('<w:checkBox><w:default w:val="1"/></w:checkBox>', 'FORMCHECKBOX'), run(' Signed'))), /☒ Signed/],
  ['a drop-down in HTML', 'a.html', '<p>Risk <select><option>Low<option selected>High</select>', /Risk High/, /Low/],
  ['a drop-down in Word', 'a.docx', word(paragraph(run('Risk '), field('<w:ddList><w:result w:val="1"/><w:listEntry w:val="Low"/><w:listEntry w:val="High"/></w:ddList>', 'FORMDROPDOWN'))), /Risk High/, /Low/],
  ['a field', 'a.docx', word(paragraph(run('Cap '), `<w:fldSimple w:instr="REF cap">${run('7,500')}</w:fldSimple>`)), /Cap 7,500/],
  ['an equation', 'a.docx', word(paragraph('<m:oMath><m:f><m:num><m:r><m:t>Debt</m:t></m:r></m:num><m:den><m:r><m:t>Equity</m:t></m:r></m:den></m:f></m:oMath>')), /Debt\)? ?\/ ?\(?Equity/],
  ['a chart', 'a.docx', word(drawing('<c:chart r:id="chart"/>'), { chart: ['chart.xml', xml('c:chartSpace', `<c:chart><c:plotArea><c:barChart><c:ser><c:cat>${points('str', ['ATM', 'Web'])}</c:cat><c:val>${points('num', [31, 58])}</c:val></c:ser></c:barChart></c:plotArea></c:chart>`)] }), /Web \| 58/],
  ['embedded HTML', 'a.docx', word('<w:altChunk r:id="aFChunk"/>', { aFChunk: ['chunk.html', '<html><p>The spread is 1.8%.</p></html>'] }), /spread is 1\.8%/],
  ['page breaks in HTML', 'a.html', '<p>One</p><p style="page-break-before:always">Two</p>', /^One\fTwo$/],
  ['HTML saved as Word', 'a.doc', '<html><body><p>The spread is 1.8%.</p></body></html>', /^The spread is 1\.8%\.$/],
  ['a field inside a field’s code', 'a.docx', word(paragraph(run('Rate '), mark('begin'), mark('begin'), mark('separate'), run('2'), mark('end'), mark('separate'), run('4.5%'), mark('end'))), /^Rate 4\.5%$/],
  ['columns set with tabs', 'a.docx', word(paragraph(run('Refund'), '<w:r><w:tab/><w:tab/></w:r>', run('412.60'))), /^Refund \| \| 412\.60$/],
  ['tabbed lines in one paragraph', 'a.docx', word(paragraph(run('Hotel'), '<w:r><w:tab/></w:r>', run('500'), '<w:r><w:br/></w:r>', run('Meals'), '<w:r><w:tab/></w:r>', run('120'))), /^Hotel 500\nMeals 120$/],
  ['a style’s hidden words, counter and bullet', 'a.html', '<style>p::after{content:"or 99";display:none}b::before{content:"(" counter(c) ")"}p::before{content:"-";margin-right:8px}</style><p>5% <b>cap</b>', /^- 5% cap$/],
  ['a fraction of raised and lowered digits', 'a.html', '<p>6<sup>1</sup>/<sub>2</sub>%', /^6 1\/2%$/],
  ['a row laid out by a style', 'a.html', '<div style="display:flex"><b>Gold</b><b>12</b><b>450</b></div>', /^Gold \| 12 \| 450$/],
  ['a grid laid out by a style', 'a.html', '<div style="display:grid;grid-template-columns:1fr 1fr"><b>12</b><b>4</b><b>24</b><b>5</b></div>', /^12 \| 4\n24 \| 5$/],
  ['a sign that a style adds', 'a.html', '<style>.n::before{content:"\\2212"}</style><p>Net <span class=n>1,250</span>', /Net −1,250/],
  ['a list lettered by a style', 'a.html', '<ol style="list-style-type:lower-alpha"><li>Loans<li>Cards</ol>', /b\. Cards/],
  ['text in a box of no height', 'a.html', '<p>Cap 40</p><div style="max-height:0;overflow:hidden">or 99</div>', /Cap 40/, /99/],
  ['a symbol font in HTML', 'a.html', '<p><font face=Wingdings>þ</font> Cover <span style="font-family:Symbol">³</span> 9%', /☑ Cover ≥ 9%/],
  ['the words around a web page’s table', 'a.xls', `${html([['Desk', 'Amount'], ['Rates', 5]])}<p>Leaves out the Harrowgate desk.</p>`, /Harrowgate/],
  ['a mail with a plain part after its HTML', 'a.eml', mail('Content-Type: text/html\n\n<p>It is 4%.</p>', 'Content-Type: text/plain\n\nCorrection: 5%.'), /4%.*Correction: 5%/s],
  ['a statement that goes on with no header', 'a.pdf', pdf([[...row(72, 'Day', 'Debit', 'Credit', 'Balance'), ...row(86, '1 May', '10.00', '', '90.00'), ...row(100, '2 May', '', '5.00', '95.00')], [...row(72, '3 May', '', '7.00', '102.00'), ...row(86, '4 May', '', '8.00', '110.00')]]), /3 May \| \| 7\.00/],
  ['a slide’s text in the colour of its shape', 'a.pptx', slide('It was 88', { fill: 'FFFFFF', ink: 'FFFFFF' }), /^$/],
  ['a slide’s white text on a dark shape', 'a.pptx', slide('It is 45', { fill: '003366', ink: 'FFFFFF' }), /It is 45/],
  ['slides', 'a.pptx', slide('The floor is 104%'), /floor is 104%/],
  ['a mail and what is attached to it', 'a.eml', mail('Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\nSend =C2=A390 today.', attached('terms.pdf', pdf([lines(72, 72, 'The tenor is 18 months.')]))), /Cut-off.*£90.*tenor is 18 months/s],
  ['a legacy encoding', 'a.txt', iconv.encode('Комиссия за перевод составляет пятьсот рублей и взимается в день операции.', 'windows-1251'), /Комиссия за перевод/],
  ['a sparse row in a PDF', 'a.pdf', pdf([[...row(72, 'Day', 'Debit', 'Credit'), ...[1, 2, 3, 4, 5, 6, 7].flatMap((n) => row(72 + 14 * n, `${n} May`, `${n}0.00`)), ...row(184, '9 May', '', '77.00')]]), /9 May \| \| 77\.00/],
  ['a redline', 'a.pdf', pdf([{ pieces: [[72, 72, 'The haircut is'], [140, 72, '30%'], [166, 72, '15%']], drawing: '139 723.2 m 161 723.2 l S' }]), /\[struck out: 30%\] 15%/],
  ['white text in a PDF', 'a.pdf', pdf([{ pieces: [[72, 72, 'The charge is 45.']], drawing: '1 g BT /R 10 Tf 72 700 Td (It was 88.) Tj ET' }]), /charge is 45/, /88/],
  ['a letter-spaced figure', 'a.pdf', pdf([{ pieces: [[72, 72, 'The limit is']], drawing: 'BT /R 10 Tf 3 Tc 125 720 Td (62,300) Tj ET' }]), /62,300/],
  ['doubled bold', 'a.pdf', pdf([[[72, 72, 'Late fee 350'], [72.3, 72, 'Late fee 350']]]), /^Late fee 350$/],
  ['a list in two columns', 'a.pdf', pdf([[...lines(72, 72, '1. Take the signed form', '2. Check the address given', '3. Check the date of birth'), ...lines(320, 72, '4. Scan both sides of it', '5. File the paper copy', '6. Send the welcome letter')]]), /1\..*2\..*3\..*4\..*5\..*6\./s],
];

it.each(KINDS)('reads %s', async (_, name, content, right, wrong) => {
  const text = await textOf(name, content);
  expect(text).toMatch(right);
  if (wrong) expect(text).not.toMatch(wrong);
});

it.each([
  ['default', '', 'draft'],
  ['first', '<w:titlePg/>', 'draft'],
  ['first', '', null],
])('takes DRAFT in a %s page header for the status, if that header shows (%s)', async (type, setting, status) => {
  const body = `${paragraph(run('Cash policy'))}<w:sectPr><w:headerReference w:type="${type}" r:id="header"/>${setting}</w:sectPr>`;
  const header = xml('w:hdr', paragraph(run('DRAFT')));
  expect((await read('a.docx', word(body, { header: ['header1.xml', header] }))).status).toBe(status);
});

it.skipIf(GlobalFonts.families.length === 0)('reads the words in a picture, alone or in a document', async () => {
  const picture = pictureOf('The locker rent is 2,400 a year.');
  const body = drawing('<pic:pic><pic:blipFill><a:blip r:embed="image"/></pic:blipFill></pic:pic>');
  expect(await textOf('a.png', picture)).toContain('rent is 2,400');
  expect(await textOf('a.docx', word(body, { image: ['image1.png', picture] }))).toContain('rent is 2,400');
});

it.skipIf(GlobalFonts.families.length === 0)(
  'can index text at once and its pictures later, as no new version',
  async () => {
    const picture = pictureOf('The locker rent is 2,400 a year.');
    const prose = paragraph(
      run('A locker is let for a year at a time, and its key stays with the customer. '.repeat(3)),
    );
    const body = prose + drawing('<pic:pic><pic:blipFill><a:blip r:embed="image"/></pic:blipFill></pic:pic>');
    const { library, folder, events } = await libraryOf({});
    writeFiles(folder, { 'lease.docx': word(body, { image: ['image1.png', picture] }), 'scan.png': picture });
    await library.sync(folder, { ocrLater: true });
    expect(library.shelf().page('scan.png', 1).text).toContain('rent is 2,400');
    expect(library.shelf().page('lease.docx', 1)).toMatchObject({
      text: expect.stringContaining('key stays'),
      unread: ['a picture'],
    });
    await library.reread();
    expect(await library.shelf().search('locker rent', { k: 1, doc: 'lease.docx' })).toMatchObject([
      { text: expect.stringContaining('2,400') },
    ]);
    expect(library.shelf().document('lease.docx').unread).toBeUndefined();
    expect(events().at(-1)).toMatchObject({ type: 'document.updated', data: { reread: true } });
  },
);

it('says what it left unread: at ingest, in the list, and on the page', async () => {
  const { results, shelf } = await libraryOf({
    'note.eml': mail('Content-Type: text/plain\n\nSee the plan.', attached('plan.dwg', 'AC1027')),
  });
  expect(results[0].message).toMatch(/Not read: .*plan\.dwg/);
  expect(JSON.stringify([shelf.document('note.eml').unread, shelf.page('note.eml', 1).unread])).toMatch(
    /plan\.dwg.*plan\.dwg/,
  );
});

it('stops at mail that is nested too deeply, and says so', async () => {
  let nested = 'Subject: Core\n\nThe innermost words.\n';
  for (let depth = 0; depth < 8; depth++)
    nested = mail('Content-Type: text/plain\n\nSee inside.', attached('inner.eml', nested));
  const { pages } = await read('a.eml', nested);
  expect(JSON.stringify(pages)).toContain('more than 5 files deep');
  expect(JSON.stringify(pages)).not.toContain('innermost');
});

it('reads a library again after an upgrade, as no new version, and still opens the text that was cited', async () => {
  const { library, shelf, home, events } = await libraryOf({ 'fees.txt': 'The ratio is 14.6 at present.' });
  const { sha256 } = shelf.document('fees.txt');
  const db = new Sqlite(join(home, 'library.db'));
  db.exec(
    `UPDATE versions SET summary = json_remove(summary, '$.reader'); UPDATE pages SET text = 'The ratio is 14.62 at present.'`,
  );
  db.close();
  await library.reread();
  expect(library.shelf().page('fees.txt', 1).text).toContain('14.6 at');
  expect(await library.pageText(sha256, 1, 'ratio is 14.62')).toContain('14.62');
  expect(events().map(({ type }) => type)).toEqual(['document.added']);
});
