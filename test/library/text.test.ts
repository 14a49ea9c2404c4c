import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGlossary } from '../../src/library/search/glossary.js';
import { periodIn } from '../../src/library/search/period.js';
import { sectionOf } from '../../src/library/text/section.js';
import { gistOf, MAX_PASSAGE, split } from '../../src/library/text/split.js';
import { termsOf } from '../../src/library/text/terms.js';

const page = (text: string, headings: string[] = []) => ({ text, headings, printedPage: null, ocr: false });

test('passages are contiguous pieces of their page, within the limit, and lose nothing', () => {
  const bit = fc.constantFrom(
    'word ',
    'End. ',
    '\n',
    '\n\n',
    '\nHeading\n',
    'x'.repeat(333),
    '😀'.repeat(301),
    'a | 1\n',
  );
  const text = fc.array(bit, { maxLength: 60, size: 'max' }).map((bits) => bits.join(''));
  fc.assert(
    fc.property(text, (whole) => {
      const pieces = split([page(whole, ['Heading'])]).map((piece) => piece.text);
      for (const piece of pieces) {
        expect(whole).toContain(piece);
        expect(piece.length).toBeLessThanOrEqual(MAX_PASSAGE);
        expect(piece).not.toMatch(/\p{Surrogate}/u);
      }
      expect(pieces.join('').replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a page is cut at a heading, which carries on to the next page', () => {
  const prose = 'The bank keeps records. '.repeat(30);
  const pages = [
    page(`3. Records\n${prose}\n4. Capital\n${prose}`, ['3. Records', '4. Capital']),
    page('4.2 More follows.'),
  ];
  expect(split(pages).map((piece) => [piece.page, sectionOf(piece)])).toEqual([
    [1, '3. Records'],
    [1, '4. Capital'],
    [2, '4. Capital, para 4.2'],
  ]);
});

test("what is embedded has the heading, but not a table's figures or footnote marks", () => {
  expect(gistOf({ heading: 'Assets', text: 'Cash[^1] | 1,200 | (30)\nLimit is 5%.' })).toBe(
    'Assets: Cash Limit is 5%.',
  );
});

test.for([
  ['Co-operative banks', 'cooperative bank'],
  ['Tier II', 'tier-2'],
  ['Tier 1[^1] capital', 'Tier1 capital'],
  ['authorised licence', 'authorized license'],
  ['1,00,000', '100000'],
  ['ﬁnan\u00adcial café', 'financial cafe'],
])('"%s" and "%s" are the same terms', ([one, other]) => {
  expect(termsOf(one!)).not.toEqual([]);
  expect(termsOf(one!)).toEqual(termsOf(other!));
});

test('rule numbers stay whole, and other scripts have terms', () => {
  expect(termsOf('Rule 4.2.1')).toHaveLength(2);
  expect(termsOf('पूंजी पर्याप्तता')).toHaveLength(2);
  expect(termsOf('银行资本充足率')).toEqual(expect.arrayContaining(termsOf('资本')));
});

test.for([
  ['FY23 against FY 2021', [2023, 2021], []],
  ["Q2'2023", [2023], [2]],
  ['ACME_2024Q3_10Q.pdf', [2024], [3]],
  ['4Q22', [2022], [4]],
  ['the second quarter, for $2000', [], [2]],
] as const)('the period in "%s" is read', ([text, years, quarters]) => {
  expect(periodIn(text)).toEqual({ years, quarters });
});

test('a faulty glossary line is named', () => {
  expect(parseGlossary('# ours\r\nGL = gold loan -> pledge, assay # why\r\n')).toHaveLength(1);
  expect(() => parseGlossary('GL = gold loan\nlonely')).toThrow('line 2');
  expect(() => parseGlossary('GL = ')).toThrow('line 1 has a phrase that is empty');
});
