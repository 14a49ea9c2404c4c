import fc from 'fast-check';
import { expect, it } from 'vitest';
import { calculate } from '../../src/tools/calculator/calculate.js';
import { runTool } from '../../src/tools/toolbox.js';
import { paperShelf } from '../support/paper-shelf.js';

const CALENDAR = { days: [1, 2, 3, 4, 5], holidays: ['2027-01-26'] };

it.each([
  ['2027-01-31 + 1 month', '2027-02-28'],
  ['2028-02-29 + 1 year', '2029-02-28'],
  ['15 March 2027 + 21 days', '2027-04-05'],
  ['21 calendar days after March 15, 2027', '2027-04-05'],
  ['2 weeks + 2027-03-15', '2027-03-29'],
  ['2027-03-31 - 1 quarter', '2026-12-31'],
  ['2027-01-22 + 3 working days', '2027-01-28'],
  ['2027-01-23 + 1 business day', '2027-01-25'],
  ['2 working days before 2027-01-27', '2027-01-22'],
  ['working days between 2027-01-22 and 2027-01-28', '3'],
  ['quarter_end(2027-02-10) + 45 days', '2027-05-15'],
  ['month_end(2028-01-31 + 1 day)', '2028-02-29'],
  ['min(2027-03-01 + 30 days, 2027-03-15 + 1 week)', '2027-03-22'],
  ['2027-03-15 + 21 days <= 2027-04-05', 'true'],
])('works out %s', (expression, value) => expect(calculate(expression, CALENDAR)).toBe(value));

it.each([
  ['2027-01-31 + 1.5 months', /whole number of months/],
  ['2027-01-31 + 6 hours', /can only be moved by days/],
  ['2027-01-31 + 2027-02-01', /can only be moved by days/],
  ['3 days - 2027-01-31', /date can only/],
  ['2027-01-31 > 3 days', /date can only/],
  ['2027-01-31 + 9000 years', /out of range/],
  ['2027-01-31 + 1e30 working days', /out of range/],
  ['2027-01-31 + (3 days + 2 working days)', /day and working day/],
])('refuses %s', (expression, cause) => expect(() => calculate(expression, CALENDAR)).toThrow(cause));

it("follows the firm's own week, and refuses working days with no calendar", () => {
  expect(calculate('2027-01-21 + 1 working day', { days: [7, 1, 2, 3, 4], holidays: [] })).toBe('2027-01-24');
  expect(() => calculate('2027-01-21 + 1 working day')).toThrow(/calendar/);
});

it('counts back the working days that it added, and lands on one', () => {
  const property = fc.property(fc.integer({ min: -9000, max: 30_000 }), fc.integer({ min: 1, max: 400 }), (day, n) => {
    const start = new Date(day * 86_400_000).toISOString().slice(0, 10);
    const end = calculate(`${start} + ${n} working days`, CALENDAR);
    expect(calculate(`working_days(${start}, ${end})`, CALENDAR)).toBe(String(n));
    expect(CALENDAR.days).toContain(new Date(end).getUTCDay());
  });
  fc.assert(property, { seed: 1 });
});

it('records the calendar with a count of working days, so that it can be run again', async () => {
  const context = { shelf: paperShelf({}), chat: () => Promise.reject(), calendar: CALENDAR };
  const step = await runTool('calculate', { expression: '2027-01-22 + 3 working days' }, context);
  expect(step.calculation).toMatchObject({ value: '2027-01-28', calendar: CALENDAR });
  expect(step.result).toMatch(/^2027-01-28\n.*Mon, Tue, Wed, Thu, Fri, less its holidays/);
});
