import fc from 'fast-check';
import { expect, it } from 'vitest';
import { questionKey } from '../../src/cases/same-question.js';
import { markDifferences } from '../../src/standing/differences.js';

it.each([
  ['May I accept ₹5,000?', 'may i accept ₹5000'],
  ['Can’t we  waive it?!', "can't we waive it"],
  ['Is a co-lender covered?', 'Is a co lender covered'],
  ['क्या यह ठीक है?', 'क्या यह ठीक है।'],
])('takes “%s” and “%s” for the same question', (one, other) => {
  expect(questionKey(one)).toBe(questionKey(other));
});

it.each([
  ['Is 1.5 enough?', 'Is 15 enough?'],
  ['Is 1,5 enough?', 'Is 15 enough?'],
  ['Is -5 enough?', 'Is 5 enough?'],
  ['Is (500) a breach?', 'Is 500 a breach?'],
  ['Is 5% enough?', 'Is 5 enough?'],
  ['May I take $500?', 'May I take £500?'],
  ['Is a ratio > 9 fine?', 'Is a ratio < 9 fine?'],
  ['Is BBB- eligible?', 'Is BBB eligible?'],
  ['Is it due 1/12?', 'Is it due 11/2?'],
  ['No, approval is needed?', 'No approval is needed?'],
  ['क्या यह कम है?', 'क्या यह काम है?'],
])('tells “%s” from “%s”', (one, other) => {
  expect(questionKey(one)).not.toBe(questionKey(other));
});

it('marks differences without losing or adding a letter', () => {
  const question = fc
    .array(fc.constantFrom('may ', 'I ', 'not ', '5,000', '₹', '? ', 'İ', 'é', '-', '\n'))
    .map((parts) => parts.join(''));
  const property = fc.property(question, question, (one, other) => {
    expect(
      markDifferences(one, other)
        .map(({ text }) => text)
        .join(''),
    ).toBe(one);
    expect(markDifferences(one, one).some(({ differs }) => differs)).toBe(false);
  });
  fc.assert(property, { seed: 14 });
  expect(
    markDifferences('May I not take 9,000?', 'May I take 5,000?')
      .filter(({ differs }) => differs)
      .map(({ text }) => text),
  ).toEqual(['not', '9,000']);
});
