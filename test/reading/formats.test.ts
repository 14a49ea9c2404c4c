import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { PlainError } from '../../src/domain/errors.js';
import { decodeText } from '../../src/library/read/bytes.js';
import { dateOf, statusOf } from '../../src/library/read/facts.js';
import { isReadable, MAX_FILE_BYTES } from '../../src/library/read/formats.js';
import { readFile } from '../../src/library/read/read-file.js';
import { lines, pdf } from '../support/pdf.js';

const read = (name: string, content: string | Uint8Array) => readFile(name, Buffer.from(content));
const texts = async (name: string, content: string | Uint8Array) =>
  (await read(name, content)).pages.map((page) => page.text);
const zip = (parts: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));

describe('encodings', () => {
  const text = 'Café “limit” – €5';
  const utf16 = (content: string) => Buffer.from(content, 'utf16le');

  it.each([
    ['UTF-8 with a mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16', utf16(text)],
    ['UTF-16 with a mark', utf16(`\ufeff${text}`)],
    ['big-endian UTF-16', utf16(text).swap16()],
    ['big-endian UTF-16 with a mark', utf16(`\ufeff${text}`).swap16()],
    ['Windows-1252', Buffer.from('Caf\xe9 \x93limit\x94 \x96 \x805', 'latin1')],
    ['UTF-8 with a stray byte', Buffer.concat([Buffer.from('Caf\xe9', 'latin1'), Buffer.from(text.slice(4))])],
  ])('reads %s', async (_, bytes) => {
    expect(await texts('नीति 1.TXT', bytes)).toEqual([text]);
  });

  it('gives back any text that was saved with a mark', () => {
    const roundTrips = (content: string) =>
      [Buffer.from(`\ufeff${content}`), utf16(`\ufeff${content}`)].every((bytes) => decodeText(bytes) === content);
    fc.assert(fc.property(fc.string({ unit: 'grapheme' }), roundTrips), { seed: 1 });
  });
});

describe('plain text', () => {
  it('ends a page at a form feed, and empty pages keep their numbers', async () => {
    expect(await texts('a.txt', 'one\r\nli\0ne\r\rtwo\f\fthree\f')).toEqual(['one\nline\n\ntwo', '', 'three']);
  });

  it('cuts a long text with no form feed between paragraphs, and loses nothing', async () => {
    const text = Array.from({ length: 900 }, (_, index) => `Rule ${index} applies to all.`).join('\n\n');
    const pages = await texts('a.txt', text);
    expect(pages.length).toBeGreaterThan(3);
    expect(pages.join('\n\n')).toBe(text);
  });
});

describe('HTML and Markdown', () => {
  it('keeps tables, footnote marks and headings, and drops what a reader does not see', async () => {
    const html = `<title>Capital &amp; buffers</title><script>track()</script><nav>Home</nav><h2>1. Ratios</h2>
      <p>Tier 1<sup>2</sup> is <del>6%</del> 7%.</p><p hidden>Post this link</p>
      <table><tr><th></th><th>2025</th><th>2024</th></tr><tr><td colspan=2><p>CRAR</p></td><td>12</td></tr></table>`;
    expect(await read('a.html', html)).toMatchObject({
      title: 'Capital & buffers',
      pages: [
        {
          text: '1. Ratios\n\nTier 1[^2] is [struck out: 6%] 7%.\n\n| 2025 | 2024\nCRAR | | 12',
          headings: ['1. Ratios'],
        },
      ],
    });
  });

  it('reads a page in the encoding that it declares', async () => {
    expect(await texts('a.htm', Buffer.from('<meta charset="windows-1251"><p>\xc1\xe0\xed\xea', 'latin1'))).toEqual([
      'Банк',
    ]);
  });

  it('takes facts from front matter, and leaves placeholders and tildes as text', async () => {
    const front = '---\ntitle: Gifts\ndate: 2026-02-01\nstatus: draft\n---\n';
    const body = '# Limits\n\n3. Tell <line manager> of **any** gift of ~5 or ~6\n\n|a|b|\n|-|-|\n|1|2|\n\fNext';
    expect(await read('a.md', front + body)).toMatchObject({
      title: 'Gifts',
      date: '2026-02-01',
      status: 'draft',
      pages: [
        { text: 'Limits\n\n3. Tell <line manager> of any gift of ~5 or ~6\n\na | b\n1 | 2', headings: ['Limits'] },
        { text: 'Next' },
      ],
    });
  });
});

describe('Word', () => {
  const part = (root: string, xml: string) =>
    `<w:${root} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${xml}</w:${root}>`;
  const run = (text: string, before = '') => `<w:r>${before}<w:t xml:space="preserve">${text}</w:t></w:r>`;
  const paragraph = (runs: string, properties = '') => `<w:p><w:pPr>${properties}</w:pPr>${runs}</w:p>`;
  const numbered = (depth: number) => `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="1"/></w:numPr>`;
  const level = (depth: number, format: string, pattern: string) =>
    `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;

  it('keeps automatic numbers, pages, tables and superscripts, and takes tracked changes as accepted', async () => {
    const cell = (text: string) => `<w:tc>${paragraph(run(text))}</w:tc>`;
    const body = [
      paragraph(run('Lending Policy'), '<w:pStyle w:val="Title"/>'),
      paragraph(run('Limits'), '<w:pStyle w:val="Heading1"/>'),
      paragraph(run('Tier 1') + run('2', '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'), numbered(1)),
      paragraph(`<w:del><w:r><w:delText>5%</w:delText></w:r></w:del><w:ins>${run('7%')}</w:ins>`, numbered(2)),
      paragraph('<w:r><w:br w:type="page"/></w:r>'),
      paragraph(run('Rates', '<w:lastRenderedPageBreak/>'), '<w:pStyle w:val="Heading1"/>'),
      paragraph(run('As below.'), numbered(1)),
      `<w:tbl><w:tr>${cell('Home loan')}${cell('8.5%')}</w:tr></w:tbl>`,
    ];
    const levels = level(0, 'decimal', '%1.') + level(1, 'decimal', '%1.%2') + level(2, 'lowerRoman', '(%3)');
    const docx = zip({
      'word/document.xml': part('document', `<w:body>${body.join('')}</w:body>`),
      'word/styles.xml': part(
        'styles',
        `<w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/><w:pPr>${numbered(0)}</w:pPr></w:style>`,
      ),
      'word/numbering.xml': part(
        'numbering',
        `<w:abstractNum w:abstractNumId="0">${levels}</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>`,
      ),
    });
    expect(await read('a.docx', docx)).toMatchObject({
      title: 'Lending Policy',
      pages: [
        { text: 'Lending Policy\n\n1. Limits\n\n1.1 Tier 1[^2]\n\n(i) 7%', headings: ['Lending Policy', '1. Limits'] },
        { text: '2. Rates\n\n2.1 As below.\n\nHome loan | 8.5%', headings: ['2. Rates'] },
      ],
    });
  });
});

describe('dates and status', () => {
  it.each([
    ['Effective date: 1 April 2026', '2026-04-01'],
    ['Ref 12 | July 01, 2016\n(Updated as on July 03, 2017)', '2017-07-03'],
    ['For the fiscal year ended December 31, 2018', '2018-12-31'],
    ['NEW YORK, April 25, 2023 - The company today reported', '2023-04-25'],
    ['Date: 25/12/2024', '2024-12-25'],
    ['March 2024', '2024-03'],
    ['Date: 01/02/2024', null],
    ['Date: 31 February 2024', null],
    ['See our letter dated July 1, 2015 on this.', null],
  ])('dates %j as %s', (text, date) => expect(dateOf([text])).toBe(date));

  it.each([
    ['DRAFT FOR COMMENT', 'draft'],
    ['Status: Superseded', 'superseded'],
    ['This circular has been withdrawn.', 'superseded'],
    ['Demand draft charges\nDraft fees are 50 rupees.', null],
    ['These Directions supersede the earlier ones, which are\nrepealed.', null],
  ])('takes %j for %s', (text, status) => expect(statusOf(null, text)).toBe(status));
});

describe('a file that cannot be read', () => {
  const whole = pdf([lines(72, 100, 'Text')]);
  const key = `<${'ab'.repeat(32)}>`;
  const locked = pdf([[]], {
    trailer: `/ID [<01> <01>] /Encrypt <</Filter /Standard /V 1 /R 2 /P -1 /O ${key} /U ${key}>>`,
  });
  const bomb = Buffer.from(zip({ 'word/document.xml': randomBytes(300_000).toString('hex') }));
  bomb.writeUInt32LE(2 ** 28 + 1, bomb.lastIndexOf('PK\x01\x02') + 24);

  it.each([
    ['a.pdf', 'is empty', ''],
    ['a.pdf', 'HTML page', '<!DOCTYPE html><title>403</title>'],
    ['a.pdf', 'not a PDF', 'Access denied'],
    ['a.pdf', 'cut off', whole.subarray(0, whole.length - 40)],
    ['a.pdf', 'damaged', '%PDF-1.7\nnothing\n%%EOF'],
    ['a.pdf', 'needs a password', locked],
    ['a.docx', 'needs a password', Buffer.from('d0cf11e0a1b11ae1', 'hex')],
    ['a.docx', 'cut off', zip({ 'word/document.xml': 'x' }).subarray(0, 50)],
    ['a.docx', 'not a Word document', zip({ 'xl/workbook.xml': 'x' })],
    ['a.docx', 'unpacks to over', bomb],
    ['a.xlsx', 'not an Excel workbook', zip({ 'word/document.xml': 'x' })],
    ['a.txt', 'binary data', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')],
    ['a.html', 'nested', '<div>'.repeat(5000)],
    ['a.exe', 'not read', 'x'],
  ])('%s: %s', async (name, cause, content) => {
    const error = await read(name, content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(PlainError);
    expect(error.message).toContain(cause);
  });

  it('is refused when oversized', async () => {
    await expect(readFile('a.pdf', new Uint8Array(MAX_FILE_BYTES + 1))).rejects.toThrow('limit is 200 MB');
  });

  it('is known by its extension, in any case', () => {
    expect(['A.PDF', 'b c.Docx', 'd.exe', 'pdf'].map(isReadable)).toEqual([true, true, false, false]);
  });
});
