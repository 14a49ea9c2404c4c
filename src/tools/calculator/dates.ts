import { DateTime } from 'luxon';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';
import type { Calendar } from '../../domain/research.js';
import { type Quantity, settled } from './quantity.js';

export const WORKING_DAY = 'working day';

const DAY_MS = 86_400_000;
const PERIODS = ['day', 'week', 'month', 'quarter', 'year'];
const YEARS = { first: 1800, last: 2199 };
/** More than the whole range of years, so that counting working days always ends soon. */
const LONGEST_PERIOD = 150_000;

export function toQuantity(day: DateTime): Quantity {
  if (!(day.year >= YEARS.first && day.year <= YEARS.last)) throw outOfRange();
  return { value: new Exact(day.startOf('day').toMillis() / DAY_MS), unit: 'date' };
}

export function toDay({ value }: Quantity): DateTime {
  return DateTime.fromMillis(value.toNumber() * DAY_MS, { zone: 'utc', locale: 'en' });
}

/** The starting day is not counted. A month that is too short ends on its last day. */
export function moveDate(date: Quantity, direction: 1 | -1, period: Quantity, calendar?: Calendar): Quantity {
  const { unit } = period;
  if (unit !== WORKING_DAY && !PERIODS.includes(unit ?? '')) {
    throw new PlainError('A date can only be moved by days, working days, weeks, months, quarters or years: name one.');
  }
  if (!settled(period.value).isInteger()) throw new PlainError(`A date moves by a whole number of ${unit}s.`);
  const count = direction * settled(period.value).toNumber();
  if (Math.abs(count) > LONGEST_PERIOD) throw outOfRange();
  if (unit !== WORKING_DAY) return toQuantity(toDay(date).plus({ [`${unit}s`]: count }));

  const isWorking = workingDayTest(calendar);
  let day = date.value.toNumber();
  for (let left = Math.abs(count); left > 0; left -= isWorking(day) ? 1 : 0) day += Math.sign(count);
  return toQuantity(toDay({ value: new Exact(day), unit: 'date' }));
}

/** Those after the earlier date, up to and including the later. */
export function countWorkingDays(first: Quantity, second: Quantity, calendar?: Calendar): Quantity {
  const isWorking = workingDayTest(calendar);
  const ends = [first.value.toNumber(), second.value.toNumber()];
  let count = 0;
  for (let day = Math.max(...ends); day > Math.min(...ends); day--) if (isWorking(day)) count++;
  return { value: new Exact(count), unit: WORKING_DAY };
}

/** Tests a count of days since 1970, which began on a Thursday. */
function workingDayTest(calendar: Calendar | undefined): (day: number) => boolean {
  if (!calendar?.days.length) throw new PlainError("Working days need the firm's calendar, and there is none here.");
  const holidays = new Set(calendar.holidays.map((holiday) => Date.parse(holiday) / DAY_MS));
  return (day) => calendar.days.includes((((day % 7) + 10) % 7) + 1) && !holidays.has(day);
}

function outOfRange(): PlainError {
  return new PlainError(`The date is out of range: the limits are the years ${YEARS.first} and ${YEARS.last}.`);
}
