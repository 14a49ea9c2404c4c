import { Info } from 'luxon';
import { z } from 'zod';
import type { Calendar } from '../domain/research.js';
import { calculate, countsWorkingDays } from './calculator/calculate.js';
import { defineTool } from './tool.js';

export const calculateTool = defineTool({
  name: 'calculate',
  description:
    'Do exact arithmetic; never work out a figure or a date yourself. Use only numbers and dates from the question, ' +
    'a page or an earlier result. Takes + - * / ^, %, lakh, crore, mn, bn, a comparison, min, max, sum, avg and ' +
    'round(x, places). Dates: 2027-03-15 + 21 days (or working days, weeks, months, years), month_end(DATE), ' +
    'quarter_end(DATE), days(DATE, DATE), working_days(DATE, DATE).',
  schema: z.object({ expression: z.string().describe('For example (4,500 + 1,200) * 3') }),
  run({ expression }, { calendar }) {
    const value = calculate(expression, calendar);
    if (!calendar || !countsWorkingDays(expression)) return { text: value, calculation: { expression, value } };
    // The policy's calendar may change, so the record keeps the one that was used.
    const used = { days: calendar.days, holidays: calendar.holidays };
    return { text: `${value}\n${describeCalendar(used)}`, calculation: { expression, value, calendar: used } };
  },
});

function describeCalendar({ days, holidays }: Calendar): string {
  const names = Info.weekdays('short', { locale: 'en' }).filter((_, index) => days.includes(index + 1));
  const last = holidays.toSorted().at(-1);
  const rest = last ? `less its holidays, which are listed up to ${last}` : 'and it lists no holidays';
  return `Counted on the firm's calendar: ${names.join(', ')}, ${rest}.`;
}
