import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PlainError } from '../../src/domain/errors.js';
import { Exact } from '../../src/domain/numbers.js';
import { calculateRatioTool } from '../../src/tools/calculate-ratio.js';
import { calculate } from '../../src/tools/calculator/calculate.js';
import { countersign } from '../support/cli.js';
import { hasShared, scratch, shared } from '../support/files.js';

describe('calculate', () => {
  it.each([
    ['0.1 + 0.2', '0.3'],
    ['1,350 ÷ 10,000', '0.135'],
    ['₹1,00,000 × 12', '1200000'],
    ['Rs. 4,500/- x 3 days', '13500'],
    ['3x4', '12'],
    ['$1.5bn − $250 mn', '1250000000'],
    ['-$5 + $-5', '-10'],
    ['2.5 crore / 50 lakhs', '5'],
    ['1.2 lakh crore', '1200000000000'],
    ['5k + 2L + 1cr', '10205000'],
    ['15% of 200', '30'],
    ['9 per cent + 250 bps', '0.115'],
    ['1350 / 10000 - 9%', '0.045'],
    ['1000(1 + 5%)^2', '1102.5'],
    ['2 + 3 * 4 ** 2', '50'],
    ['2^3^2', '512'],
    ['-2^2', '-4'],
    ['2^-2', '0.25'],
    ['8^(1/3)', '2'],
    ['2^100', '1267650600228229401496703205376'],
    ['1e3 + .5', '1000.5'],
    ['2 / 3', '0.66666666666666666667'],
    ['1 / 3 * 3 - 1', '0'],
    ['-0 * 5', '0'],
    ['= 47 * 12 = ?', '564'],
    ['1350 / 10000 ≥ 9%', 'true'],
    ['1 / 3 * 3 == 1', 'true'],
    ['1 crore <> 100 lakh', 'false'],
    ['sum(1,2,3)', '6'],
    ['SUM(1,350, 2,400; 1,00,000)', '103750'],
    ['max($1,350,$900)', '1350'],
    ['min(1000,200)', '200'],
    ['avg(1, 2, 6)', '3'],
    ['round(1,234.565,2)', '1234.57'],
    ['round(-2.5)', '-3'],
    ['round(1,350, -2)', '1400'],
    ['sqrt(abs(-16)) + floor(1.9) + ceil(0.1) + pow(2,3)', '14'],
    ['days(2024-01-01, 2024-03-01)', '60'],
    ['days_between("2024-03-01","2024-01-01")', '60'],
    ['days between 1 Jan 2025 and March 31, 2025', '89'],
    ['31/03/2025 - 2025-04-01', '-1'],
    ['2025-04-01 > 31 March 2025', 'true'],
  ])('gives %s as %s', (expression, value) => {
    expect(calculate(expression)).toBe(value);
  });

  it.each([
    ['1 / 0', /Division by zero/],
    ['1 / (1 / 3 * 3 - 1)', /Division by zero/],
    ['0^-1', /Division by zero/],
    ['9^9^9', /too large/],
    ['1e999999999', /too large/],
    ['1e100 * 1e100', /too large/],
    ['0.5^9999', /too small/],
    ['(-8)^0.5', /negative/],
    ['1,35 + 1', /ambiguous/],
    ['1.234,56', /ambiguous/],
    ['max(1,350)', /ambiguous/],
    ['sum(100,200,300)', /ambiguous/],
    ['200 + 10%', /ambiguous.*200 \* \(1 \+ 10%\)/],
    ['6 / 2(1 + 2)', /ambiguous/],
    ['days(01/02/2025, 2025-03-01)', /ambiguous/],
    ['days(2025-02-30, 2025-03-01)', /not a date/],
    ['2025-01-01 + 90', /date can only/],
    ['$5 + ₹100', /USD and INR/],
    ['1 year + 3 months', /year and month/],
    ['10 % 3', /never a remainder/],
    ['1 000', /operator is missing/],
    ['1 < 2 < 3', /one comparison/],
    ['(1 + 2', /not closed/],
    ['1 +', /ends where/],
    [' ', /empty/],
    ['process.exit(1)', /Cannot read "process"/],
    ['constructor(1)', /Cannot read/],
  ])('refuses %s', (expression, message) => {
    expect(() => calculate(expression)).toThrow(message);
  });

  it('refuses an expression past its limits of depth and length', () => {
    expect(() => calculate(`${'('.repeat(500)}1${')'.repeat(500)}`)).toThrow(/nested too deeply/);
    expect(() => calculate('1+'.repeat(3000))).toThrow(/too long/);
  });

  it.skipIf(!hasShared)('gets every FinQA expression right', () => {
    const rows = readFileSync(shared('data/arithmetic.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const wrong = rows.filter(({ question, value }) => {
      const result = calculate(question);
      return result !== value && !(Math.abs(Number(result) - Number(value)) <= 0.00001);
    });
    expect([rows.length, wrong]).toEqual([1108, []]);
  });
});

describe('calculate, for any input', () => {
  interface Sum {
    text: string;
    value: bigint;
    tightness: number;
  }
  const whole = fc.tuple(fc.bigInt({ min: 0n, max: 10n ** 9n }), fc.constantFrom('en-US', 'en-IN'));
  const bracketed = (sum: Sum, least: number) => (sum.tightness < least ? `(${sum.text})` : sum.text);
  const { sum } = fc.letrec<{ sum: Sum }>((tie) => ({
    sum: fc.oneof(
      { maxDepth: 3 },
      whole.map(([value, locale]) => ({ text: value.toLocaleString(locale), value, tightness: 3 })),
      fc.tuple(tie('sum'), fc.constantFrom('+', '-', '×'), tie('sum')).map(([left, sign, right]) => {
        const tightness = sign === '×' ? 2 : 1;
        const values = { '+': left.value + right.value, '-': left.value - right.value, '×': left.value * right.value };
        const text = `${bracketed(left, tightness)} ${sign} ${bracketed(right, tightness + 1)}`;
        return { text, value: values[sign], tightness };
      }),
    ),
  }));

  it('agrees with BigInt on whole numbers, however grouped and nested', () => {
    fc.assert(
      fc.property(sum, ({ text, value }) => calculate(text) === String(value)),
      { seed: 4, numRuns: 500 },
    );
  });

  it('undoes a division by multiplying', () => {
    const money = fc.integer({ min: 1, max: 1e9 }).map((paise) => new Exact(paise).dividedBy(100).toFixed());
    fc.assert(
      fc.property(money, money, (a, b) => calculate(`${a} / ${b} * ${b}`) === a),
      { seed: 4 },
    );
  });

  it('counts the days between any two dates', () => {
    const day = fc.integer({ min: -20_000, max: 40_000 });
    const iso = (days: number) => new Date(days * 86_400_000).toISOString().slice(0, 10);
    fc.assert(
      fc.property(day, day, (a, b) => calculate(`days(${iso(a)}, ${iso(b)})`) === String(Math.abs(a - b))),
      { seed: 4 },
    );
  });

  it('gives a plain value that reads back as itself, or a plain error', () => {
    const pieces = [...'0179.,()+-*/^%<= ₹e', 'lakh', 'sum(', 'round(', 'sqrt(', 'days(', '2025-01-31', 'May'];
    const text = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((parts) => parts.join(''));
    const property = fc.property(fc.oneof(text, text, fc.string({ unit: 'binary' })), (expression) => {
      let value: string;
      try {
        value = calculate(expression);
      } catch (error) {
        return error instanceof PlainError;
      }
      return (
        /^(?:true|false|\d{4}-\d\d-\d\d)$/.test(value) ||
        (/^-?\d+(?:\.\d*[1-9])?$/.test(value) && calculate(value) === value)
      );
    });
    fc.assert(property, { seed: 4, numRuns: 5000 });
  });
});

describe('calculate_ratio', () => {
  const run = async (args: any) => calculateRatioTool.run(calculateRatioTool.schema.parse(args), undefined as any);

  it.each([
    [{ numerator: 1350, denominator: 10000 }, '13.50%'],
    [{ numerator: '1,350', denominator: '10,000', as_percent: false }, '0.1350'],
    [{ numerator: '₹900 crore + ₹450 crore', denominator: '₹100 bn' }, '13.50%'],
    [{ numerator: -1, denominator: 3 }, '-33.33%'],
    [{ numerator: 1, denominator: 1e21 }, '0.0000000000000000001%'],
  ])('gives %j as %s, and a calculation that replays', async (args, text) => {
    const result = await run(args);
    expect(result.text).toBe(text);
    expect(calculate(result.calculation!.expression)).toBe(result.calculation!.value);
  });

  it.each([0, '', '1) + (2', '1 > 0'])('refuses a denominator of %j', async (denominator) => {
    await expect(run({ numerator: 1, denominator })).rejects.toThrow(PlainError);
  });
});

describe('the calc command', () => {
  it('takes an expression that starts with a minus sign', async () => {
    expect(await countersign(['calc', '-(5) x 3'])).toMatchObject({ status: 0, stdout: '-15\n' });
  });

  it('answers every line of a batch in order, and exits 1 if one failed', async () => {
    const file = join(scratch(), 'sums.jsonl');
    writeFileSync(file, '{"id":1,"question":"1/0"}\n{"id":"b","question":"2 lakh"}\n');
    const { status, lines } = await countersign(['calc', '--json', '--batch', file]);
    expect([status, lines()]).toEqual([
      1,
      [
        { id: 1, error: 'Division by zero.' },
        { id: 'b', value: '200000' },
      ],
    ]);
  });
});
