import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readWords } from '../../src/domain/number-words.js';
import { readCell } from '../../src/domain/numbers.js';

const read = (text: string, decimalComma = false) => readCell(text, { decimalComma })?.toFixed() ?? null;

describe('readCell', () => {
  it.each([
    [' 1,350.50 ', '1350.5'],
    ['₹ 12,34,567', '1234567'],
    ['Rs. 500/-', '500'],
    ['($1,200)', '-1200'],
    ['$ (1,200)', '-1200'],
    ['−5', '-5'],
    ['500-', '-500'],
    ['12.5 %', '12.5'],
    ['1\u202f234 567', '1234567'],
    ["1'234.5", '1234.5'],
    ['1.5E+3', '1500'],
    ['2.5 lakh', '250000'],
  ])('reads %j as %s', (text, value) => expect(read(text)).toBe(value));

  it.each([
    '',
    '-',
    'n/a',
    '1,35',
    '1.2.3',
    '12 34',
    '2025-01-31',
    '(5',
    '--5',
    '500 Cr',
    '0x10',
    'Infinity',
    '5 apples',
  ])('finds no number in %j', (text) => expect(read(text)).toBeNull());

  it('reads a decimal comma only when told to', () => {
    expect([read('1.234,5 €', true), read('1.234', true), read('1.5', true), read('1.234,5')]).toEqual([
      '1234.5',
      '1234',
      null,
      null,
    ]);
  });

  it('reads back any amount as a locale prints it', () => {
    const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'fr-FR', 'de-CH');
    const style = fc.constantFrom<Intl.NumberFormatOptions>(
      {},
      { style: 'currency', currency: 'EUR', currencySign: 'accounting' },
    );
    const property = fc.property(fc.integer(), locale, style, (cents, name, options) => {
      expect(read((cents / 100).toLocaleString(name, options), /DE|FR/.test(name))).toBe(String(cents / 100));
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });
});

describe('readWords', () => {
  it.each([
    ['Ninety', '90'],
    ['seventeen', '17'],
    ['forty-five', '45'],
    ['three hundred and sixty five', '365'],
    ['one lakh twenty thousand five hundred', '120500'],
    ['two and a half', '2.5'],
    ['zero point two five', '0.25'],
  ])('reads %j as %s', (text, value) => expect(readWords(text).toFixed()).toBe(value));
});
