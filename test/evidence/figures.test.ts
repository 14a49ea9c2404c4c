import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkEvidence } from '../../src/checks/evidence/check.js';
import { check, passage, searched } from '../support/evidence.js';
import { paperShelf } from '../support/paper-shelf.js';

const against = (page: string, claim: string) =>
  check(`It is ${claim} [a.pdf p.1].`, [searched(passage('a.pdf', 1, page))]);
const IN_MILLIONS =
  '(In millions)\nYear ended December 31,\n | 2022 | 2021\nNet sales | $ | 5,363 | $ | 4,980\nNet loss | (412) | (98)';

describe('a figure beside a citation', () => {
  it.each([
    ['a ratio of 9 per cent', '9%'],
    ['a ratio of 9%', 'nine percent'],
    ['a ratio of 9.00 per\ncent', '**9**%'],
    ['a spread of 250 basis points', '2.5%'],
    ['overdue for ninety days', '90 days'],
    ['overdue for 180 days', 'one hundred and eighty days'],
    ['within thirty (30) days', 'a 30-day period'],
    ['within 7 (seven) working days', 'seven business days'],
    ['for twelve months', '1 year'],
    ['within 48 hours', 'two days'],
    ['repeated once a year', 'every 12 months'],
    ['up to Rs. 1,00,000/-', '₹1 lakh'],
    ['up to ₹1 lakh', 'INR 100,000'],
    ['up to rupees five crore', '₹50 million'],
    ['up to ₹2.5 crore', '250 lakh rupees'],
    ['a book of ₹1.2 lakh crore', '₹1.2 trillion'],
    ['two and a half per cent', '2.5%'],
    ['sales of $1,577 million', '$1.58bn'],
    ['sales of $1,577 million', 'over $1.57 billion'],
    ['a fee of ₹4,870', 'about ₹4,900'],
    ['a share of 13.46%', '13.5%'],
    ['from 30 to 60 days', 'at least 30 days'],
    ['between 5% and 10%', '5–10%'],
    ['two-thirds of the board', '2/3 of it'],
    ['by March 31, 2025', '31st March 2025'],
    ['by 31.03.2025', 'March 2025'],
    ['in the year 2024-25', 'FY25'],
    ['Tier II capital', 'Tier 2'],
    ['CET 1 capital', 'CET1'],
    ['दर ९% है', '9%'],
    ['a target of [60][^7] per cent', '60%'],
    ['a rate of 2½%', '2.5%'],
    ['up to 10 may be kept', '10'],
    ['a fine of $1,000,000', 'a million dollars'],
    [IN_MILLIONS, '$5.4 billion for the year ended 31 December 2022'],
    [IN_MILLIONS, 'a loss of $412 million'],
    ['Amount (₹ crore)\nDeposits | 1,350', '₹1,350 crore'],
    ['Class | Risk weight (%)\nGold loans | 50', '50%'],
    ['Assets | Percentage\nWeight\nBonds | 20', '20%'],
    ['Assets | Weight\nLoans to staff | 0', '0%'],
    ['December 31 (Millions, except share data) | 2022\nDeposits | $110,239', '$110,239 million'],
    ['by 3.00 p.m. that day', '3 pm'],
    ['by 15:30 hrs', '3:30 p.m.'],
    ['by 1700 hours', '5PM'],
    ['by 12 noon', '12:00'],
    ['by 5 April 2027', '05-Apr-27'],
    ['the year ended January 28, 2023', 'fiscal 2022'],
    ['Ann | 9,100\nBo | 8,200', 'two nominees'],
    ['a quick ratio of 0.96', '0.96, which is below 1.0x'],
    ['2020 | 2022\nGrowth | 4%', '4% from 2020 to 2022, as a two-year CAGR'],
  ])('is traced when the page has %j and the draft %j', (page, claim) => {
    expect(against(page, claim).findings).toEqual([]);
  });

  it.each([
    ['a ratio of 9%', '8%'],
    ['a ratio of 19%', '9%'],
    ['a ratio of 9%', '9 basis points'],
    ['a ratio of 9%', '₹9'],
    ['a ratio of 9%', 'a hundred per cent'],
    ['a ratio[^7] of 9%', '7'],
    ['a ratio of 2.5%', '3%'],
    ['a minimum of 11.5%', 'a minimum of 12%'],
    ['a ratio of 9%', '८%'],
    ['a ratio of 9%', '9\u200b0%'],
    ['overdue for 90 days', 'sixty days'],
    ['overdue for 90 days', '90 months'],
    ['overdue for 90 days', 'three months'],
    ['overdue for 95 days', 'more than 90 days'],
    ['within 7 working days', '7 days'],
    ['up to ₹5 crore', '₹5 lakh'],
    ['up to ₹5 crore', '₹5'],
    ['up to ₹5 crore', '$5 crore'],
    ['a fee of ₹4,870', '₹4,900'],
    ['a board of 5 members, and 9% capital', '5%'],
    ['5. Capital\nIt is 9%.', '5%'],
    ['at least three directors', 'at least four directors'],
    ['by March 31, 2025', '30 March 2025'],
    ['by March 31, 2025, as in 2024', '31 March 2024'],
    ['by March 31, 2025', '31 days'],
    ['32 branches by March 31, 2025', '32 March 2025'],
    ['see paragraph 4.2', 'in paragraph 4.3'],
    ['Tier 1 capital', 'Tier 2'],
    [IN_MILLIONS, '$5,363 billion'],
    ['Net sales | 5,363', '$5,363 million'],
    ['Assets | Weight\nBonds | 20', '20%'],
    ['by 3 p.m.', '4 pm'],
    ['by 3 p.m.', '3 am'],
    ['by 3 p.m., in 30 days', '3:30 pm'],
    ['by 3 p.m.', '3 days'],
    ['a margin of 23.1%', '23'],
    ['the year ended January 28, 2023', 'fiscal 2020'],
    ['in force from January 28, 2023', 'in force from 2022'],
    ['made up of three directors', 'four directors'],
    ['made up of directors', 'at least four directors'],
  ])('is refused when the page has %j and the draft %j', (page, claim) => {
    expect(against(page, claim).kinds).toEqual(['figure']);
  });

  it('is traced whatever words the draft puts around it', () => {
    const page = 'Total revenues net of interest expense | 52,862\nPretax income | 9,585';
    const draft = 'Revenues net of interest expense rose, but profit before tax fell to 9,585 [a.pdf p.1].';
    expect(check(draft, [searched(passage('a.pdf', 1, page))]).findings).toEqual([]);
  });

  it('is shown beside the words around it on the page', () => {
    expect(against('Rates\n\nThe minimum is 9 per cent of assets.\n\nOther', '9%').figures).toEqual([
      { figure: '9%', origin: 'page', source: '[a.pdf p.1]', context: 'The minimum is 9 per cent of assets.' },
    ]);
  });

  it('may come from the title, date or section that was shown', () => {
    const shown = passage('a.pdf', 1, 'Keep records.', {
      title: 'Directions, 2016',
      date: '2024-07-15',
      section: '4.2 Records',
    });
    const draft = 'Paragraph 4.2 of the 2016 Directions, dated 15 July 2024, says to keep records [a.pdf p.1].';
    expect(check(draft, [searched(shown)]).findings).toEqual([]);
  });

  it('leaves list numbers, page numbers and unit constants alone', () => {
    const draft =
      'There are two rules on page 7:\n\n1. Hold 9% [a.pdf p.1].\n2) Report it [a.pdf p.1].\n\n1 crore = 100 lakh.';
    const { findings, figures } = check(draft, [searched(passage('a.pdf', 1, 'Hold 9% and report it.'))]);
    expect(findings).toEqual([]);
    expect(figures.map(({ figure }) => figure)).toEqual(['9%']);
  });

  const rupees = fc.integer({ min: 1, max: 99_999 });
  const forms = (lakhs: number) => [
    `₹${lakhs} lakh`,
    `Rs. ${(lakhs * 1e5).toLocaleString('en-IN')}`,
    `INR ${(lakhs * 1e5).toLocaleString('en-US')}`,
    `₹${lakhs / 100} crore`,
    `${lakhs / 10} million rupees`,
  ];

  it('is traced in every way of writing the same amount, and in none of writing the next', () => {
    const form = fc.integer({ min: 0, max: 4 });
    const property = fc.property(rupees, form, form, (lakhs, theirs, ours) => {
      const page = `The cap is ${forms(lakhs)[theirs]}.`;
      expect(against(page, forms(lakhs)[ours]!).kinds).toEqual([]);
      // An amount ending in 0 is written with fewer places in crore, where it may be the other rounded.
      if ((lakhs + 1) % 10 !== 0) expect(against(page, forms(lakhs + 1)[ours]!).kinds).toEqual(['figure']);
    });
    fc.assert(property, { seed: 4 });
  });
});

describe('a passage cut from its page', () => {
  const ROW = 'Capital spending | (1,577) | (1,373)';
  const kindsOf = (claim, pages) =>
    checkEvidence({
      draft: `It is ${claim} [a.pdf p.${pages.length}].`,
      questions: ['How much?'],
      steps: [searched(passage('a.pdf', pages.length, ROW))],
      shelf: paperShelf({ 'a.pdf': pages }),
    }).findings.map(({ kind }) => kind);
  const TABLE = `Year ended December 31\n(Millions) | 2018 | 2017\nNet income | $5,363 | $4,869\nPlants | 30 | 28`;

  it.each(['$1,577 million in 2018', '$1.58 billion at December 31, 2018', '$5,363 million'])(
    'takes its heading and exact figures from the page: %s',
    (claim) => expect(kindsOf(claim, [`${TABLE}\n${ROW}`])).toEqual([]),
  );

  it.each(['$1,577 billion', '$1,577 thousand', '€1,577 million', '30'])('still refuses %s', (claim) => {
    expect(kindsOf(claim, [`${TABLE}\n${ROW}`])).toEqual(['figure']);
  });

  it("takes the page before's heading only for a table that runs on from it", () => {
    expect(kindsOf('$1,577 million', [TABLE, ROW])).toEqual([]);
    expect(kindsOf('$1,577 million', [TABLE, `(In thousands)\n${ROW}`])).toEqual(['figure']);
    expect(kindsOf('$1,577 million', [TABLE, `${'Other words.\n'.repeat(5)}${ROW}`])).toEqual(['figure']);
  });
});

describe("the asker's year or hour, beside a citation", () => {
  const kindsOf = (page, draft, question) =>
    check(`${draft} [a.pdf p.1].`, [searched(passage('a.pdf', 1, page))], question).kinds;

  it("is not taken for the page's claim", () => {
    expect(kindsOf('Acquisitions | -', 'There were none in 2019', 'What did it buy in 2019?')).toEqual([]);
    expect(kindsOf('Report within 6 hours.', 'The clock started at 9:15 am', 'We saw it at 9.15am')).toEqual([]);
  });

  it("cannot stand in for the page's own hour", () => {
    expect(kindsOf('Orders close at 3 pm.', 'Orders close at 4 pm', 'Is it 4 pm?')).toEqual(['figure']);
  });
});
