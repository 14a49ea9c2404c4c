import { DateTime } from 'luxon';
import type { CaseEvents } from '../domain/events.js';
import type { Library } from '../library/library.js';
import type { Policy } from '../policy/policy.js';
import type { Case } from './case.js';
import type { Channel, Member } from './directory.js';
import type { CaseStore } from './store.js';

type Decline = CaseEvents['case.declined'];

const HOUR = 3_600_000;
/** Setting the clock back by less than this does not reset the day's spending. */
const CLOCK_ERROR = 7 * 24 * HOUR;

/** Whether the policy keeps this person, or this channel, from the bot. A direct message has no channel. */
export function barred({ access }: Policy, member: Member, channel: Channel | null): Decline | null {
  if (member.outside && !access.outsideUsers) {
    return { cause: 'outside_user', message: 'I answer only people who belong to this firm’s workspace.' };
  }
  if (member.guest && !access.guests) {
    return { cause: 'guest', message: 'I do not answer guest accounts. Ask your contact at the firm.' };
  }
  if (channel?.external && !access.sharedChannels) {
    const message = 'I do not answer in channels shared with other organisations. Ask me in a direct message.';
    return { cause: 'shared_channel', message };
  }
  return null;
}

/** Whether the question is past one of the policy's limits. */
export function overLimit(cases: CaseStore, { limits, firm }: Policy, c: Case): Decline | null {
  const length = [...c.question].length;
  if (length > limits.questionLength) {
    const message = `That question has ${length} characters, and the limit is ${limits.questionLength}. Please ask again in a new, shorter message.`;
    return { cause: 'too_long', message };
  }
  if (askedInHourBefore(cases, c) >= limits.questionsPerHour) {
    const message = `You have reached the limit of ${limits.questionsPerHour} questions an hour. Please ask again later.`;
    return { cause: 'rate_limit', message };
  }
  const spent = spentToday(cases, firm.timeZone);
  if (spent > 0 && spent >= limits.dailySpendUsd) {
    const message = `The firm’s daily spending cap for Countersign has been reached. It resets at midnight, ${firm.timeZone} time.`;
    return { cause: 'spend_cap', message };
  }
  return null;
}

/** The limited collections that this channel may not use. A direct message may use none of them. */
export function closedCollections({ collections }: Policy, channel: string | null): string[] {
  return [...collections].filter(([, channels]) => !channel || !channels.includes(channel)).map(([name]) => name);
}

/** A mistyped name would leave the real folder open to all, so each name that limits nothing is reported. */
export function idleCollections({ collections }: Policy, library: Pick<Library, 'shelf'>): string[] {
  const all = library.shelf().documents().length;
  return [...collections.keys()]
    .filter((name) => library.shelf([name]).documents().length === all)
    .map((name) => `The policy limits the collection "${name}", but no document is in a sub-folder of that name.`);
}

/** Both periods have an end, or questions stamped by a clock that was ahead would count until that day came. */
function spentToday(cases: CaseStore, timeZone: string): number {
  const midnight = DateTime.fromJSDate(cases.ledger.clock(), { zone: timeZone }).startOf('day').toMillis();
  return cases.spentBetween(new Date(midnight).toISOString(), new Date(midnight + CLOCK_ERROR).toISOString());
}

function askedInHourBefore(cases: CaseStore, c: Case): number {
  const shifted = (ms: number): string => new Date(Date.parse(c.askedAt) + ms).toISOString();
  return cases.countAskedBefore(c, shifted(-HOUR), shifted(HOUR));
}
