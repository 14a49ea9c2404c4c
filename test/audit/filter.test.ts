import fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, it } from 'vitest';
import { isWithin, parseFilter, periodOf } from '../../src/audit/filter.js';
import { localTimeIn } from '../../src/audit/local-time.js';
import { UsageError } from '../../src/domain/errors.js';

const timeZone = 'Asia/Kolkata';

it.each(['2026-03-04', ' 2026/3/4 ', '4 Mar 2026', '4 march 2026', 'March 4, 2026', '04-Mar-2026'])(
  'reads %s',
  (from) => {
    expect(parseFilter({ from, timeZone })).toEqual({ from: '2026-03-04', timeZone });
  },
);

it.each([
  [{ from: '03/04/2026' }, /^from: .*ambiguous/],
  [{ to: '3.4.26' }, /^to: .*ambiguous/],
  [{ to: '2026-02-30' }, /^to: .*not a date/],
  [{ from: 'yesterday' }, /^from: .*not a date/],
  [{ from: '2026-03-05', to: '2026-03-04' }, /^to: .*before/],
  [{ outcome: 'fine' }, /^outcome: .*released/],
  [{ timeZone: 'IST' }, /^time zone: /],
  [{ timeZone: 'Asia/Nowhere' }, /^time zone: /],
])('refuses %o, naming the field', (input, message) => {
  const parse = () => parseFilter({ timeZone, ...input });
  expect(parse).toThrow(message);
  expect(parse).toThrow(UsageError);
});

it('takes people and channels as Slack writes them, and blanks as no filter', () => {
  const input = { user: '<@U123|someone>', channel: '#credit', outcome: 'Rejected', from: '', to: null, timeZone };
  expect(parseFilter(input)).toEqual({ user: 'U123', channel: 'credit', outcome: 'rejected', timeZone });
});

it('puts every instant in the day that the local clock shows, across changes of the clocks', () => {
  const zones = fc.constantFrom('UTC', 'Asia/Kolkata', 'America/Santiago', 'Europe/London', 'Australia/Lord_Howe');
  const instants = fc.noBias(fc.integer({ min: Date.UTC(2026, 0), max: Date.UTC(2027, 0) }));
  const property = fc.property(zones, instants, (zone, instant) => {
    const at = new Date(instant).toISOString();
    const local = DateTime.fromMillis(instant, { zone });
    const inDay = (offset: number) => {
      const day = local.plus({ days: offset }).toISODate()!;
      return isWithin(periodOf({ from: day, to: day, timeZone: zone }), at);
    };
    expect(localTimeIn(zone)(at)).toBe(local.toFormat('yyyy-MM-dd HH:mm:ss ZZ'));
    expect([-1, 0, 1].map(inDay)).toEqual([false, true, false]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
