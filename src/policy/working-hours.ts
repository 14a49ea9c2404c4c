import { DateTime } from 'luxon';
import type { Firm } from './policy.js';

/** The moment at which `minutes` of the firm's working time have passed since `from`. */
export function addWorkingMinutes(from: Date, minutes: number, firm: Firm): Date {
  if (!Number.isFinite(minutes + from.getTime())) throw new RangeError('Working time needs a real date and length.');
  let left = Math.round(minutes * 60_000);
  if (left <= 0) return new Date(from);
  const periods = workingPeriods(from, firm);
  for (;;) {
    const { opens, closes } = periods.next().value;
    if (left <= closes - opens) return new Date(opens + left);
    left -= closes - opens;
  }
}

export function workingMinutesBetween(from: Date, to: Date, firm: Firm): number {
  let total = 0;
  for (const { opens, closes } of workingPeriods(from, firm)) {
    if (opens >= to.getTime()) break;
    total += Math.min(closes, to.getTime()) - opens;
  }
  return total / 60_000;
}

/** What is left of each working day from this moment on, in ms. */
function* workingPeriods(
  from: Date,
  { timeZone, workingHours }: Firm,
): Generator<{ opens: number; closes: number }, never> {
  const holidays = new Set<string | null>(workingHours.holidays);
  for (let day = DateTime.fromJSDate(from, { zone: timeZone }); ; day = day.plus({ days: 1 })) {
    if (!workingHours.days.includes(day.weekday) || holidays.has(day.toISODate())) continue;
    const opens = Math.max(clockTime(day, workingHours.start), from.getTime());
    const closes = clockTime(day, workingHours.end);
    if (closes > opens) yield { opens, closes };
  }
}

/** YYYY-MM-DD at the firm. */
export function dayAtFirm(at: Date, { timeZone }: Firm, daysLater = 0): string {
  return DateTime.fromJSDate(at, { zone: timeZone }).plus({ days: daysLater }).toFormat('yyyy-MM-dd');
}

/** By the clock on the wall, which on the day of a clock change is not the time since midnight. */
function clockTime(day: DateTime, minutes: number): number {
  if (minutes === 1440) return day.endOf('day').toMillis() + 1;
  if (minutes === 0) return day.startOf('day').toMillis();
  return day
    .startOf('day')
    .set({ hour: Math.floor(minutes / 60), minute: minutes % 60 })
    .toMillis();
}
