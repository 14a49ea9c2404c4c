import { DateTime } from 'luxon';
import type { CaseEvents } from '../domain/events.js';
import type { Library } from '../library/library.js';
import type { Policy } from '../policy/policy.js';
import type { Case } from './case.js';
import type { Channel, Member } from './directory.js';
import type { CaseStore } from './store.js';

type Decline = CaseEvents['case.declined'];

const HOUR = 3_600_000;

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

function spentToday(cases: CaseStore, timeZone: string): number {
  const midnight = DateTime.fromJSDate(cases.ledger.clock(), { zone: timeZone }).startOf('day').toJSDate();
  const sql = 'SELECT total(cost_usd) AS spent FROM cases WHERE cost_usd > 0 AND asked_at >= ?';
  return cases.query<{ spent: number }>(sql, midnight.toISOString())[0]?.spent ?? 0;
}

function askedInHourBefore(cases: CaseStore, c: Case): number {
  const since = new Date(Date.parse(c.askedAt) - HOUR).toISOString();
  const sql = `SELECT count(*) AS asked FROM cases WHERE asker = ? AND asked_at > ? AND state != 'declined'
    AND rowid < (SELECT rowid FROM cases WHERE id = ?)`;
  return cases.query<{ asked: number }>(sql, c.asker.id, since, c.id)[0]?.asked ?? 0;
}
