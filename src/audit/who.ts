import { isDeepStrictEqual } from 'node:util';
import type { Directory } from '../cases/directory.js';
import type { EventData, Person, RecordedEvent } from '../domain/events.js';
import type { Ledger } from '../ledger/ledger.js';
import { readRecordedPolicy } from '../policy/load.js';
import type { Policy } from '../policy/policy.js';
import { FilterError, type Period, periodOf } from './filter.js';
import type { LocalTime } from './local-time.js';
import { personInWords } from './story.js';

type Events = Pick<Ledger, 'eventsAfter'>;
type Approvers = EventData['approvers.resolved'];

/** A stretch of time in which the same people could approve the same things. */
export interface Authority extends Approvers {
  since: string;
  until: string | null;
  /** False before the bot recorded its user groups. A group's members are then known only from the votes. */
  complete: boolean;
}

/** Records who each tier's users and user groups are in Slack, whenever that has changed. */
export async function recordApprovers(ledger: Ledger, policy: Policy, directory: Directory): Promise<void> {
  const resolve = async (id: string): Promise<{ id: string; people: Person[] }> => {
    const members = await Promise.all((await directory.people([id])).sort().map((user) => directory.member(user)));
    return { id, people: members.map((member) => ({ id: member.id, name: member.name })) };
  };
  const tiers = await Promise.all(
    policy.tiers.map(async (tier) => ({ ...termsOf(tier), approvers: await Promise.all(tier.approvers.map(resolve)) })),
  );
  const data = { policy: policy.version, tiers };
  if (isDeepStrictEqual(ledger.latest('approvers.resolved')?.data, data)) return;
  ledger.append({ type: 'approvers.resolved', case: null, actor: null, data });
}

function termsOf({ name, quorum, kinds }: Policy['tiers'][number]): Omit<Approvers['tiers'][number], 'approvers'> {
  return { name, quorum, reviews: kinds.map((kind) => kind.name) };
}

export function dayToExamine(day: string, timeZone: string, now: Date): Period {
  const period = periodOf({ from: day, to: day, timeZone });
  if ((period.start ?? '') > now.toISOString()) throw new FilterError('on', `${day} has not come yet.`);
  return period;
}

/** Who could approve what within the period, oldest first. */
export function whoCouldApprove(ledger: Events, { start, end }: Period): Authority[] {
  const resolved = ledger.eventsAfter(0, ['approvers.resolved']);
  const upgraded = ledger.eventsAfter(0, ['format.changed'])[0]?.seq ?? 0;
  const starts = ledger
    .eventsAfter(0, ['bot.started'])
    .filter(({ seq, data }, index, all) => seq < upgraded && data.policy !== all[index - 1]?.data.policy);
  const changes = [...starts, ...resolved];
  return changes.flatMap((event, index): Authority[] => {
    const span = { since: event.at, until: changes[index + 1]?.at ?? null };
    if ((end !== null && span.since >= end) || (span.until !== null && span.until <= (start ?? ''))) return [];
    if (event.type === 'approvers.resolved') return [{ ...span, ...event.data, complete: true }];
    const within = ({ at }: RecordedEvent): boolean =>
      [span.since, start].every((from) => at >= (from ?? '')) && [span.until, end].every((to) => !to || at < to);
    return [{ ...span, ...reconstructed(ledger, event.data.policy, within), complete: false }];
  });
}

/** Format 1 recorded the policy's text, and with each vote who was eligible. */
function reconstructed(ledger: Events, version: string, within: (event: RecordedEvent) => boolean): Approvers {
  const text = ledger.eventsAfter(0, ['policy.loaded']).find(({ data }) => data.version === version)?.data.text ?? '';
  const policy = readRecordedPolicy(text);

  const tierOf = new Map(ledger.eventsAfter(0, ['case.held']).map((held) => [held.case, held.data.tier]));
  const votes = ledger.eventsAfter(0, ['vote.cast']);
  const names = new Map(votes.flatMap(({ actor }) => (actor ? [[actor.id, actor.name]] : [])));
  const personOf = (id: string): Person => ({ id, name: names.get(id) ?? id });
  const tiers = policy.tiers.map((tier) => {
    const theirs = votes.filter((vote) => within(vote) && tierOf.get(vote.case) === tier.name);
    const inGroups = [...new Set(theirs.flatMap(({ data }) => data.eligible))].filter(
      (id) => !tier.approvers.includes(id),
    );
    const approvers = tier.approvers.map((id) => ({ id, people: (isGroup(id) ? inGroups : [id]).map(personOf) }));
    return { ...termsOf(tier), approvers };
  });
  return { policy: version, tiers };
}

function isGroup(id: string): boolean {
  return id.startsWith('S');
}

export const INCOMPLETE_NOTE =
  'User groups were not yet recorded then. Their members are those whom the votes of the time name as eligible.';

export function spanInWords({ since, until }: Authority, time: LocalTime): string {
  return `From ${time(since)}${until ? ` to ${time(until)}` : ' onwards'}`;
}

export function reviewsInWords({ reviews }: Approvers['tiers'][number]): string {
  return reviews.join(', ').replaceAll('_', ' ') || 'what its own rules and examples hold';
}

export function approversInWords({ approvers }: Approvers['tiers'][number]): string[] {
  return approvers.map(({ id, people }) => {
    const names = people.map(personInWords).join(', ');
    return isGroup(id) ? `user group ${id}: ${names || 'nobody known'}` : names || `${id}, who was not active`;
  });
}

export function authoritiesInWords(day: string, authorities: readonly Authority[], time: LocalTime): string {
  if (authorities.length === 0) return `The bot had not yet been started on ${day}, so nobody could approve anything.`;
  const spans = authorities.map((authority) =>
    [
      `${spanInWords(authority, time)}, under policy ${authority.policy.slice(0, 12)}`,
      ...authority.tiers.flatMap((tier) => [
        `  Tier “${tier.name}” needed ${tier.quorum} to approve, and reviewed: ${reviewsInWords(tier)}`,
        ...approversInWords(tier).map((line) => `    • ${line}`),
      ]),
      ...(authority.complete ? [] : [`  ${INCOMPLETE_NOTE}`]),
    ].join('\n'),
  );
  return [`Who could approve on ${day}. Nobody could decide their own question.`, ...spans].join('\n\n');
}
