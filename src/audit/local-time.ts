import { IANAZone } from 'luxon';

/** Turns a ledger time into one such as "2026-03-31 14:05:09 +05:30". */
export type LocalTime = (at: string) => string;

/** Clocks change only on the quarter hour, and asking the system for an offset is slow. */
const QUARTER_HOUR = 15 * 60_000;

export function localTimeIn(timeZone: string): LocalTime {
  const zone = IANAZone.create(timeZone);
  const offsets = new Map<number, { minutes: number; text: string }>();
  return (at) => {
    const instant = Date.parse(at);
    const quarter = instant - (instant % QUARTER_HOUR);
    const offset = offsets.get(quarter) ?? { minutes: zone.offset(quarter), text: zone.formatOffset(quarter, 'short') };
    offsets.set(quarter, offset);
    const local = new Date(instant + offset.minutes * 60_000).toISOString();
    return `${local.slice(0, 10)} ${local.slice(11, 19)} ${offset.text}`;
  };
}
