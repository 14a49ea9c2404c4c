import { DateTime, IANAZone } from 'luxon';
import { type Case, CLOSED_STATES, isOpen, OPEN_STATES } from '../cases/case.js';
import { FieldError } from '../domain/errors.js';

/** What `outcome` may be: a state, any open state, or a kind of release. `approved` includes `edited`. */
export const OUTCOMES = [
  ...CLOSED_STATES,
  'open',
  ...OPEN_STATES,
  'unreviewed',
  'approved',
  'edited',
  'standing',
  'erased',
] as const;

/** Which cases an export holds. An absent field selects all. */
export interface ExportFilter {
  /** YYYY-MM-DD in `timeZone`; both days are included. */
  from?: string;
  to?: string;
  /** The asker's id or name. */
  user?: string;
  /** The id or name of the channel in which the question was asked. */
  channel?: string;
  outcome?: (typeof OUTCOMES)[number];
  /** Words that the case mentions anywhere, such as a customer's name or number. */
  about?: string;
  /** A document that a draft cited, in any version: its file name, its title or its hash. */
  cites?: string;
  timeZone: string;
}

export type FilterField = keyof ExportFilter;
export type FilterInput = { [Field in FilterField]?: string | null | undefined } & { timeZone: string };

export class FilterError extends FieldError {
  constructor(field: FilterField | 'on', problem: string) {
    super(field, `${field === 'timeZone' ? 'time zone' : field}: ${problem}`);
  }
}

export function parseFilter(input: FilterInput): ExportFilter {
  const given = (field: FilterField): string | undefined => input[field]?.trim() || undefined;
  const from = parseDay('from', given('from'));
  const to = parseDay('to', given('to'));
  if (from && to && to < from) throw new FilterError('to', `${to} is before the first day, ${from}.`);
  const user = given('user')?.replace(/^<@(\w+)(\|.*)?>$|^@/, '$1');
  const channel = given('channel')?.replace(/^<#(\w+)(\|.*)?>$|^#/, '$1');
  const outcome = parseOutcome(given('outcome'));
  const about = parseAbout(input.about);
  const cites = given('cites');
  if (input.cites?.trim() === '') throw new FilterError('cites', 'give a document’s file name or title.');
  return {
    ...(from && { from }),
    ...(to && { to }),
    ...(user && { user }),
    ...(channel && { channel }),
    ...(outcome && { outcome }),
    ...(about && { about }),
    ...(cites && { cites }),
    timeZone: parseTimeZone(input.timeZone),
  };
}

export function parseTimeZone(text: string): string {
  const zone = text.trim();
  // An abbreviation is refused, since IST is India's, Ireland's and Israel's.
  if (/^UTC$|\//i.test(zone) && IANAZone.isValidZone(zone)) return zone;
  throw new FilterError('timeZone', `"${zone}" is not a time zone. Give UTC or a name such as Asia/Kolkata.`);
}

const DAY_FORMATS = ['yyyy-M-d', 'yyyy/M/d', 'd MMM yyyy', 'd MMMM yyyy', 'd-MMM-yyyy', 'MMM d yyyy', 'MMMM d yyyy'];

export function parseDay(field: 'from' | 'to' | 'on', text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}$/.test(text)) {
    throw new FilterError(
      field,
      `"${text}" is ambiguous, as day and month can come in either order. Write YYYY-MM-DD.`,
    );
  }
  for (const format of DAY_FORMATS) {
    const day = DateTime.fromFormat(text.replace(',', ''), format, { zone: 'UTC', locale: 'en-US' });
    if (day.isValid) return day.toISODate();
  }
  throw new FilterError(field, `"${text}" is not a date. Write YYYY-MM-DD, such as 2026-03-31.`);
}

const LONGEST_ABOUT = 200;

/** A blank is refused: a script whose variable was empty must not hand an examiner every customer's cases. */
function parseAbout(text: string | null | undefined): string | undefined {
  if (text === undefined || text === null) return undefined;
  if ((text.match(/[\p{L}\p{N}]/gu)?.length ?? 0) < 2) throw new FilterError('about', 'give a name or a number.');
  if (text.length > LONGEST_ABOUT) throw new FilterError('about', `give at most ${LONGEST_ABOUT} characters.`);
  return text.trim();
}

function parseOutcome(text: string | undefined): ExportFilter['outcome'] {
  if (text === undefined) return undefined;
  const outcome = OUTCOMES.find((known) => known === text.toLowerCase());
  if (!outcome) throw new FilterError('outcome', `"${text}" is not one of ${OUTCOMES.join(', ')}.`);
  return outcome;
}

/** UTC instants in the ledger's form, so that they compare as text. `end` is outside the period; null is no bound. */
export interface Period {
  start: string | null;
  end: string | null;
}

export function periodOf({ from, to, timeZone }: ExportFilter): Period {
  const midnight = (day: string, daysLater: number): string | null =>
    DateTime.fromISO(day, { zone: timeZone }).plus({ days: daysLater }).startOf('day').toUTC().toISO();
  // The day after 9999-12-31 would not compare as text.
  return { start: from ? midnight(from, 0) : null, end: to && to < '9999' ? midnight(to, 1) : null };
}

export function isWithin({ start, end }: Period, at: string): boolean {
  return (start === null || at >= start) && (end === null || at < end);
}

/** False when the filter takes every case of its period. */
export function picksAmongCases({ user, channel, outcome, about, cites }: ExportFilter): boolean {
  return Boolean(user ?? channel ?? outcome ?? about ?? cites);
}

export function isFiltered(filter: ExportFilter): boolean {
  return Boolean(filter.from ?? filter.to) || picksAmongCases(filter);
}

/** Whether a case passes `user`, `channel` and `outcome`. */
export function matchesCase({ user, channel, outcome }: ExportFilter, c: Case): boolean {
  return (
    isAnyOf(user, [c.asker.id, c.asker.name]) &&
    isAnyOf(channel, [c.channel, c.channelName.replace(/^#/, '')]) &&
    isAnyOf(outcome, [
      c.state,
      c.release,
      isOpen(c) ? 'open' : null,
      c.release === 'edited' ? 'approved' : null,
      c.erased && 'erased',
    ])
  );
}

function isAnyOf(wanted: string | undefined, names: (string | null)[]): boolean {
  return wanted === undefined || names.some((name) => name?.toLowerCase() === wanted.toLowerCase());
}
