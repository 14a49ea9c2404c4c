import type { Timers } from '../domain/events.js';
import type { Policy, Tier, WorkingHours } from './policy.js';
import type { PolicyFile, TierEntry } from './schema.js';
import type { ShippedKind } from './shipped.js';
import type { Source } from './source.js';

export interface TierParts {
  /** The firm's own file. */
  source: Source<PolicyFile>;
  /** The same, laid over the settings and the built-in policy. */
  file: PolicyFile;
  kinds: readonly ShippedKind[];
  hours: WorkingHours;
}

const LONGEST_TIMER_DAYS = 365;

export function buildTiers(parts: TierParts): Policy['tiers'] {
  const entries = parts.file.tiers ?? [];
  checkDistinct(entries, parts.source);
  const [first, ...rest] = entries.map((entry, index) => buildTier(entry, index, parts));
  return [given(first), ...rest];
}

/** A value that the built-in policy always supplies. */
export function given<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('The built-in policy is incomplete.');
  return value;
}

function checkDistinct(entries: readonly TierEntry[], source: Source<PolicyFile>): void {
  for (const [index, { name, kinds }] of entries.entries()) {
    const earlier = entries.slice(0, index);
    if (earlier.some((tier) => tier.name.toLowerCase() === name.toLowerCase())) {
      throw source.errorAt(['tiers', index, 'name'], `two tiers are called "${name}"`);
    }
    const taken = kinds.find((kind) => earlier.some((tier) => tier.kinds.includes(kind)));
    if (taken) throw source.errorAt(['tiers', index, 'kinds'], `an earlier tier already reviews ${taken}`);
  }
}

function buildTier(entry: TierEntry, index: number, parts: TierParts): Tier {
  const { file } = parts;
  const claimant = (kind: string): number =>
    given(file.tiers).findIndex((tier) => tier.kinds.some((name) => name === kind));
  const kinds = parts.kinds.filter(({ name }) => Math.max(claimant(name), 0) === index);
  const terms = { ...file, ...entry };
  return {
    name: entry.name,
    kinds: kinds.map(({ name, description, examples }) => ({ name, description, examples })),
    rules: [...entry.rules, ...kinds.flatMap(({ rules }) => rules)],
    examples: [...entry.examples, ...(index === 0 ? (file.examples?.high_stakes ?? []) : [])],
    channel: terms.channel ?? null,
    approvers: terms.approvers ?? [],
    quorum: given(terms.quorum),
    timers: buildTimers(entry, index, parts),
    escalateTo: given(terms.escalate_to),
    delivery: given(terms.delivery),
  };
}

type TimerKey = keyof NonNullable<TierEntry['timers']>;

/** An inherited timer gives way to a shorter one written nearer the tier, so that `expire_after: 1h` is enough. */
function buildTimers(entry: TierEntry, index: number, { source, file, hours }: TierParts): Timers {
  const day = hours.end - hours.start;
  const nearness = (key: TimerKey): number => (entry.timers?.[key] ? 2 : source.value.timers?.[key] ? 1 : 0);
  const refuse = (key: TimerKey, problem: string): never => {
    throw source.errorAt(entry.timers?.[key] ? ['tiers', index, 'timers', key] : ['timers', key], problem);
  };
  const minutesOf = (key: TimerKey): number => {
    const { days, minutes } = given(entry.timers?.[key] ?? file.timers?.[key]);
    const total = days * day + minutes;
    return total <= LONGEST_TIMER_DAYS * day ? total : refuse(key, `at most ${LONGEST_TIMER_DAYS} working days`);
  };
  const before = (key: TimerKey, later: TimerKey[], limit: number): number => {
    const minutes = minutesOf(key);
    if (minutes < limit) return minutes;
    if (nearness(key) === 0 || later.some((next) => nearness(next) > nearness(key))) return limit / 2;
    return minutes === limit ? minutes : refuse(key, `this must not be longer than ${later.join(' or ')}`);
  };
  const expireAfter = minutesOf('expire_after');
  const escalateAfter = before('escalate_after', ['expire_after'], expireAfter);
  const remindAfter = before('remind_after', ['escalate_after', 'expire_after'], escalateAfter);
  return { remindAfter, escalateAfter, expireAfter };
}
