import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { WorkingHours } from '../../src/policy/policy.js';
import { addWorkingMinutes } from '../../src/policy/working-hours.js';

const firm = (timeZone: string, hours: Partial<WorkingHours> = {}) => ({
  profile: '',
  owner: null,
  timeZone,
  workingHours: { days: [1, 2, 3, 4, 5], start: 540, end: 1080, holidays: [], ...hours },
});
const ALWAYS = { days: [1, 2, 3, 4, 5, 6, 7], start: 0, end: 1440 };

it.each([
  ['within a day', '2027-01-04T10:00Z', 90, firm('UTC'), '2027-01-04T11:30Z'],
  ['a fraction of a minute', '2027-01-04T10:00Z', 0.025, firm('UTC'), '2027-01-04T10:00:01.500Z'],
  ['from before opening', '2027-01-04T03:00Z', 30, firm('UTC'), '2027-01-04T09:30Z'],
  ['to the close exactly', '2027-01-04T17:00Z', 60, firm('UTC'), '2027-01-04T18:00Z'],
  ['over a weekend', '2027-01-08T17:30Z', 60, firm('UTC'), '2027-01-11T09:30Z'],
  [
    'over a holiday',
    '2027-01-25T17:30+05:30',
    60,
    firm('Asia/Kolkata', { holidays: ['2027-01-26'] }),
    '2027-01-27T09:30+05:30',
  ],
  [
    'over a Gulf weekend',
    '2027-01-07T17:30+03:00',
    60,
    firm('Asia/Riyadh', { days: [7, 1, 2, 3, 4] }),
    '2027-01-10T09:30+03:00',
  ],
  ['over a clock change', '2027-03-26T17:30Z', 60, firm('Europe/London'), '2027-03-29T09:30+01:00'],
  [
    'on the day of a clock change',
    '2027-03-28T00:00Z',
    30,
    firm('Europe/London', { days: [7] }),
    '2027-03-28T09:30+01:00',
  ],
])('counts working time %s', (_, from, minutes, where, due) => {
  expect(addWorkingMinutes(new Date(from), minutes, where)).toEqual(new Date(due));
});

const moments = fc.date({ min: new Date('2026-01-01'), max: new Date('2028-01-01'), noInvalidDate: true });
const zones = fc.constantFrom('Europe/London', 'America/Santiago', 'Australia/Lord_Howe', 'Asia/Kolkata');
const lengths = fc.integer({ min: 1, max: 20_000 });

it('is plain time for a desk that never closes', () => {
  const plain = fc.property(moments, zones, lengths, (from, zone, minutes) => {
    expect(+addWorkingMinutes(from, minutes, firm(zone, ALWAYS)) - +from).toBe(minutes * 60_000);
  });
  fc.assert(plain, { seed: 1, numRuns: 60 });
});

it('gives the same moment in two steps as in one', () => {
  const additive = fc.property(moments, zones, lengths, lengths, (from, zone, a, b) => {
    const stepwise = addWorkingMinutes(addWorkingMinutes(from, a, firm(zone)), b, firm(zone));
    expect(stepwise).toEqual(addWorkingMinutes(from, a + b, firm(zone)));
  });
  fc.assert(additive, { seed: 1, numRuns: 20 });
});
