import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseCitations, tidyCitations } from '../../src/checks/draft/citations.js';
import { citationOf } from '../../src/domain/documents.js';
import { passage, searched } from '../support/evidence.js';

const docs = ['a.pdf', 'hr/b_c.pdf', 'Rules (2024) [final].pdf', 'twin.pdf', 'twin.docx'];
const steps = [searched(...docs.map((doc) => passage(doc, 1, '')), passage('tips.csv', null, ''))];

describe('tidyCitations', () => {
  it.each([
    ['[a.pdf, page 3]', '[a.pdf p.3]'],
    ['(a.pdf p. 3)', '[a.pdf p.3]'],
    ['【a.pdf p.3】', '[a.pdf p.3]'],
    ['[[a.pdf p.3]]', '[a.pdf p.3]'],
    ['[Source: A.PDF, Pg 3]', '[a.pdf p.3]'],
    ['[a.pdf], p. 3', '[a.pdf p.3]'],
    ['[a.pdf\u202fp.3]', '[a.pdf p.3]'],
    ['[a.pdf pp.3-4]', '[a.pdf p.3] [a.pdf p.4]'],
    ['[a.pdf p.3, p.7]', '[a.pdf p.3] [a.pdf p.7]'],
    ['[a.pdf p.3; p.7]', '[a.pdf p.3] [a.pdf p.7]'],
    ['[a p.1; b c p.2]', '[a.pdf p.1] [hr/b_c.pdf p.2]'],
    ['[a.pdf p.1, b_c.pdf p.2]', '[a.pdf p.1] [hr/b_c.pdf p.2]'],
    ['[Rules (2024) [final], page 2]', '[Rules (2024) [final].pdf p.2]'],
    ['(as in [a, page 2])', '(as in [a.pdf p.2])'],
    ['[tips]', '[tips.csv]'],
    ['[unknown.pdf, page 2]', '[unknown.pdf p.2]'],
  ])('writes %s as %s', (loose, tidy) => {
    expect(tidyCitations(`It is so ${loose}.`, steps)).toBe(`It is so ${tidy}.`);
  });

  it.each([
    '[twin p.1]',
    '[sic]',
    '(see page 3)',
    'clause (a)',
    'item [a]',
    '(the form, page 3)',
    '[a.pdf pp.1-500]',
    '[text](x)',
  ])('leaves %s alone', (text) => expect(tidyCitations(text, steps)).toBe(text));

  it('changes nothing the second time', () => {
    const pieces = ['[', ']', '(', ')', 'a.pdf', 'a', ' p.3', ', page 4', '; ', ' ', 'tips.csv', '-5'];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(''));
    const property = fc.property(text, (draft) => {
      const tidy = tidyCitations(draft, steps);
      expect(tidyCitations(tidy, steps)).toBe(tidy);
    });
    fc.assert(property, { seed: 4, numRuns: 500 });
  });
});

describe('parseCitations', () => {
  it('tells citations from other brackets', () => {
    expect(parseCitations('[sic] [1] [a b.pdf p.2] [tips.csv]')).toEqual([
      { doc: 'a b.pdf', page: 2, start: 10, end: 23 },
      { doc: 'tips.csv', page: null, start: 24, end: 34 },
    ]);
  });

  it('reads back the citation of any known name', () => {
    const name = fc.string({ unit: 'grapheme', minLength: 1 }).map((stem) => `${stem}.pdf`);
    const property = fc.property(name, fc.option(fc.integer({ min: 1, max: 9999 })), (doc, page) => {
      expect(parseCitations(`So ${citationOf({ doc, page })}.`, [doc])).toMatchObject([{ doc, page }]);
    });
    fc.assert(property, { seed: 4 });
  });
});
