import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';
import { messageOf } from '../domain/errors.js';
import { parsePhrase } from './phrase.js';
import type { CalendarSpan } from './policy.js';
import { suggest } from './suggest.js';

// YAML's own guesses at types are off, so each value arrives as the text that was typed and is read here.

export const text = z
  .string({
    error: ({ input }) =>
      input === undefined ? 'this is missing' : 'expected text; put it in quotes if it holds a colon or a bracket',
  })
  .trim()
  .min(1, 'this is blank');

/** `read` throws an Error that says what is wrong. */
function value<T>(read: (typed: string) => T) {
  return text.transform((typed, context) => {
    try {
      return read(typed);
    } catch (error) {
      context.addIssue(messageOf(error));
      return z.NEVER;
    }
  });
}

function refuse(problem: string): never {
  throw new Error(problem);
}

export function oneOf<const T extends string>(choices: readonly T[]) {
  return value(
    (typed) =>
      choices.find((choice) => choice === typed.toLowerCase()) ??
      refuse(`"${typed}" is unknown. ${suggest(typed, choices)}`),
  );
}

export const yesOrNo = value((typed) => {
  if (/^(true|yes|on)$/i.test(typed)) return true;
  return /^(false|no|off)$/i.test(typed) ? false : refuse(`expected true or false, not "${typed}"`);
});

const NUMBER = /^(\d+|\d{1,3}(,\d{2,3})*,\d{3})(\.\d+)?$/;
const numberIn = (typed: string): number => (NUMBER.test(typed) ? Number(typed.replaceAll(',', '')) : Number.NaN);

export const count = value((typed) => {
  const number = numberIn(typed);
  return Number.isSafeInteger(number) && number >= 1
    ? number
    : refuse(`expected a whole number from 1, not "${typed}"`);
});

export const dollars = value((typed) => {
  const number = numberIn(typed.replace(/^\$/, ''));
  return Number.isFinite(number) ? number : refuse(`expected US dollars, such as 50 or 2.50, not "${typed}"`);
});

export const share = value((typed) => {
  const number = typed.endsWith('%') ? numberIn(typed.slice(0, -1).trim()) / 100 : numberIn(typed);
  return number <= 1 ? number : refuse(`expected a share from 0% to 100%, such as 5% or 0.05, not "${typed}"`);
});

export const CHANNEL_ID_HELP = "In Slack, click the channel's name: its id is at the foot of the About tab.";
export const PERSON_ID_HELP =
  'In Slack, open the profile, then ⋮ and "Copy member ID"; for a user group, open it, then … and "Copy group ID".';

export const channelId = value((typed) =>
  /^[CG][A-Z0-9_]+$/.test(typed)
    ? typed
    : refuse(`"${typed}" is not a channel id, such as C0123456789. ${CHANNEL_ID_HELP}`),
);

export const personId = value((typed) =>
  /^[UWS][A-Z0-9_]+$/.test(typed)
    ? typed
    : refuse(`"${typed}" is not the id of a user (U…) or a user group (S…). ${PERSON_ID_HELP}`),
);

export const timeZone = value((typed) =>
  IANAZone.isValidZone(typed) && /\/|^(UTC|GMT)$/i.test(typed)
    ? typed
    : refuse(`"${typed}" is not a time zone, such as UTC, Asia/Kolkata or Europe/London`),
);

const DAYS = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

/** One day, or a span such as sun-thu. */
export const weekdays = value((typed) => {
  const ends = typed.split(/\s*[-–]\s*|\s+to\s+/).map((name) => {
    const index = DAYS.findIndex((day) => name.length >= 3 && day.startsWith(name.toLowerCase()));
    return index >= 0 ? index : refuse(`expected a day such as mon, or a span such as mon-fri, not "${typed}"`);
  });
  const [first = 0] = ends;
  const length = (((ends.at(-1) ?? first) - first + 7) % 7) + 1;
  return Array.from({ length }, (_, step) => ((first + step) % 7) + 1);
});

/** As minutes after midnight. */
export const timeOfDay = value((typed) => {
  const [, hours, minutes] = /^(\d{1,2}):([0-5]\d)$/.exec(typed) ?? [];
  const total = Number(hours) * 60 + Number(minutes);
  return total <= 1440 ? total : refuse(`expected a time from 00:00 to 24:00, not "${typed}"`);
});

export const date = value((typed) =>
  /^\d{4}-\d\d-\d\d$/.test(typed) && DateTime.fromISO(typed, { locale: 'en' }).isValid
    ? typed
    : refuse(`expected a date as YYYY-MM-DD, not "${typed}"`),
);

/** Days are kept apart, since a working day is as long as the firm says. */
export interface Duration {
  days: number;
  minutes: number;
}

const SPAN =
  /(\d{1,9}(?:\.\d{1,9})?) ?(?:working |business )?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?![a-z])/g;

export const duration = value((typed): Duration => {
  const spans = [...typed.toLowerCase().matchAll(SPAN)];
  const total = (unit: string): number =>
    spans.reduce((sum, [, amount, name]) => (name?.startsWith(unit) ? sum + Number(amount) : sum), 0);
  const read = { days: total('d'), minutes: total('h') * 60 + total('m') + total('s') / 60 };
  const whole = typed.toLowerCase().replace(SPAN, '').trim() === '';
  return whole && read.days + read.minutes > 0
    ? read
    : refuse(`expected a length of time above zero, such as 30s, 15m, 2h or 1d, not "${typed}"`);
});

/** "m" is not taken, since it means minutes elsewhere in the policy. */
export const calendarSpan = value((typed): CalendarSpan => {
  const [, amount, unit = ''] = /^([1-9]\d{0,3}) ?(y|years?|months?|d|days?)$/.exec(typed.toLowerCase()) ?? [];
  const name = (['years', 'months', 'days'] as const).find((each) => unit && each.startsWith(unit));
  return name
    ? { [name]: Number(amount) }
    : refuse(`expected a period such as 7 years, 18 months or 90 days, not "${typed}"`);
});

/** Near enough to compare two periods. */
export function daysIn({ years = 0, months = 0, days = 0 }: CalendarSpan): number {
  return Math.round((years + months / 12) * 365.25) + days;
}

export const host = value((typed) =>
  /^[a-z0-9-]+(\.[a-z0-9-]+)+$/i.test(typed)
    ? typed.toLowerCase()
    : refuse(`expected a host's name alone, such as intranet.example.com, not "${typed}"`),
);

export const phrase = value((typed) => {
  parsePhrase(typed);
  return typed;
});

export const pattern = value((typed) =>
  new RegExp(typed, 'i').exec('') ? refuse('this matches every text, even an empty one') : typed,
);
