import { describe, expect, it } from 'vitest';
import { calculate } from '../../src/tools/calculator/calculate.js';
import { check, passage, searched, step } from '../support/evidence.js';

describe('one step of arithmetic on cited figures', () => {
  const page = searched(
    passage(
      'a.pdf',
      1,
      'Of $700 million, 90% is spent. Sales were $4,200 million, against $3,900 million. Hold 9%, and a buffer of 2.5%. ' +
        'Meals are ₹1,200 a day. Report within 6 hours, and reply within 21 days or 3 working days.',
    ),
  );
  const QUESTION = 'I was away 3 days with 40 and 25 files. We saw it at 10:30 am on 15 March 2027.';
  const SALES = 'Sales went from $3,900 million to $4,200 million [a.pdf p.1].';

  it.each([
    ['90% is spent [a.pdf p.1]. That leaves @.', '10%', '15%'],
    ['Of $700 million, 90% is spent [a.pdf p.1]. That is @.', '$630 million', '$630 billion'],
    [`${SALES} They rose by @.`, '$300 million', '$310 million'],
    [`${SALES} They rose by @.`, '$0.3 billion', '€300 million'],
    ['Sales rose @ to $4,200 million from $3,900 million [a.pdf p.1].', '7.7%', '8.7%'],
    [`${SALES} They rose by @.`, '7.7%', '7.9%'],
    [`${SALES} That is @ as much.`, '1.08 times', '1.18 times'],
    ['Hold 9% and a buffer of 2.5%, so @ is required in total [a.pdf p.1].', '11.5%', '12%'],
    ['Hold 9% and a buffer of 2.5% [a.pdf p.1]. They are @ apart.', '650 basis points', '65 basis points'],
    ['Meals are ₹1,200 a day [a.pdf p.1]. For your 3 days, that is @.', '₹3,600', '₹4,800'],
    ['Report within 6 hours, so by @ [a.pdf p.1].', '4:30 pm', '5:30 pm'],
    ['Reply within 21 days [a.pdf p.1]. That is by @.', '5 April 2027', '6 April 2027'],
  ])('is checked by code in %j', (draft, right, wrong) => {
    const { findings, figures } = check(
      draft.replace('@', () => right),
      [page],
      QUESTION,
    );
    expect(findings).toEqual([]);
    expect(figures.find(({ figure }) => right.startsWith(figure))).toMatchObject({ origin: 'tool' });
    expect(
      check(
        draft.replace('@', () => wrong),
        [page],
        QUESTION,
      ).kinds,
    ).toEqual(['figure']);
  });

  it('is shown to the officer', () => {
    expect(check('90% is spent [a.pdf p.1]. That leaves 10%.', [page]).figures[1].source).toBe('100% − 90%');
  });

  it.each([
    ['it is put as the page’s limit', 'Hold 9% and a buffer of 2.5%, and the minimum is 6.5% [a.pdf p.1].'],
    ['it is put as the page’s figure', 'Sales were $4,200 million, $3,900 million and $300 million [a.pdf p.1].'],
    ['its operands are all the asker’s', 'You have 40 and 25 files. That is 65.'],
    ['it takes two steps', `${SALES} On average they were $4,050 million.`],
    ['it counts working days', 'Reply within 3 working days [a.pdf p.1]. That is by 18 March 2027.'],
  ])('is refused when %s', (_, draft) => {
    expect(check(draft, [page], QUESTION).kinds).toEqual(['figure']);
  });
});

describe("the calculator's dates", () => {
  const page = searched(passage('a.pdf', 1, 'File within 21 days, or two weeks, or 3 working days, or one month.'));
  const QUESTION = 'The meeting was on 15 March 2027. When do we file?';
  const calculated = (expression) => {
    const value = calculate(expression, { days: [1, 2, 3, 4, 5], holidays: [] });
    return step('calculate', { calculation: { expression, value } });
  };
  const checkDate = (date, expressions, question = QUESTION) =>
    check(`File by ${date} [a.pdf p.1].`, [page, ...expressions.map(calculated)], question);

  it.each([
    '2027-04-05',
    '5 April 2027',
    'Monday, April 5, 2027',
    'the 5th of April',
    '**5 Apr 2027**',
    '05/04/2027',
    '05.04.2027',
    '5/4/27',
    '05-Apr-27',
    'early April 2027',
  ])('are traced when written as %j', (date) => {
    const { findings, figures } = checkDate(date, ['15 March 2027 + 21 days']);
    expect(findings).toEqual([]);
    expect(figures).toMatchObject([
      { origin: 'tool', context: '15 March 2027 from the question; 21 days from [a.pdf p.1]' },
    ]);
  });

  it.each(['6 April 2027', '5 April 2028', '5 May 2027', 'Tuesday, 5 April 2027'])('do not support %s', (date) => {
    expect(checkDate(date, ['15 March 2027 + 21 days']).kinds).toEqual(['figure']);
  });

  it.each([
    [['2027-03-15 + 3 working days'], '18 March 2027', QUESTION],
    [['2027-03-15 + 14 days'], '29 March 2027', QUESTION],
    [['2027-01-31 + 1 month'], '28 February 2027', 'It was on January 31, 2027.'],
    [['quarter_end(2027-03-15)', '2027-03-31 + 21 days'], '21 April 2027', QUESTION],
    [['2027-03-15 + 21 days'], '5 April', 'In 2027 we meet on 15 March.'],
    [['month_end(2027-02-01) + 21 days'], '21 March 2027', 'And for February 2027?'],
  ])('have inputs from the page, the question or an earlier result: %j', (expressions, date, question) => {
    expect(checkDate(date, expressions, question).findings).toEqual([]);
  });

  it.each([
    [['2027-03-16 + 21 days'], '6 April 2027'],
    [['2026-03-15 + 21 days'], '5 April 2026'],
    [['2027-03-15 + 30 days'], '14 April 2027'],
    [['2027-03-15 + 3 days'], '18 March 2027'],
    [['2027-03-15 + 21 working days'], '13 April 2027'],
    [['2027-03-15 + 21 weeks'], '9 August 2027'],
    [['2027-03-15 + 9 days', '2027-03-24 + 21 days'], '14 April 2027'],
  ])('cannot launder a wrong start, count or unit: %j', (expressions, date) => {
    expect(checkDate(date, expressions).kinds).toEqual(['input']);
  });

  it('are forgiven once abandoned', () => {
    expect(checkDate('5 April 2027', ['2027-03-15 + 21 days', '2027-03-15 + 30 days']).findings).toEqual([]);
  });
});
