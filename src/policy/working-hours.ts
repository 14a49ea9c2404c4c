import { DateTime } from 'luxon';
import type { Firm } from './policy.js';

/** The moment at which `minutes` of the firm's working time have passed since `from`. */
export function addWorkingMinutes(from: Date, minutes: number, { timeZone, workingHours }: Firm): Date {
  if (!Number.isFinite(minutes + from.getTime())) throw new RangeError('Working time needs a real date and length.');
  let left = Math.round(minutes * 60_000);
  if (left <= 0) return new Date(from);
  const holidays = new Set<string | null>(workingHours.holidays);
  for (let day = DateTime.fromJSDate(from, { zone: timeZone }); ; day = day.plus({ days: 1 })) {
    if (!workingHours.days.includes(day.weekday) || holidays.has(day.toISODate())) continue;
    const opens = Math.max(clockTime(day, workingHours.start), from.getTime());
    const available = Math.max(clockTime(day, workingHours.end) - opens, 0);
    if (left <= available) return new Date(opens + left);
    left -= available;
  }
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
