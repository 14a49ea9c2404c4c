import { z } from 'zod';
import { suggest } from './suggest.js';
import * as is from './values.js';

export const KIND_NAMES = [
  'verdict',
  'permission',
  'decision',
  'investment_advice',
  'outside_text',
  'consequences',
  'suspicious_activity',
  'inside_information',
  'conflict_of_interest',
  'way_around_control',
] as const;

/** A mapping that refuses unknown keys. A known key with nothing after it counts as left out. */
function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const keys = Object.keys(shape);
  const mapping = z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key. ${suggest(issue.keys[0] ?? '', keys)}`
        : `expected "key: value" lines, with keys from: ${keys.join(', ')}`,
  });
  return z.preprocess((input) => {
    if (typeof input !== 'object' || input === null || Array.isArray(input)) return input;
    return Object.fromEntries(Object.entries(input).filter(([key, value]) => value || !keys.includes(key)));
  }, mapping);
}

function optional<Shape extends z.ZodRawShape>(shape: Shape) {
  return section(z.object(shape).partial().shape);
}

/** One item may stand for a list of one. With `commas`, one line may hold several. */
function list<Item extends z.ZodType>(item: Item, { commas = false } = {}) {
  const items = z.array(item, 'expected a list, with "- " before each item');
  return z.preprocess((input) => {
    if (typeof input !== 'string') return input;
    return commas ? input.split(',') : [input];
  }, items);
}

const people = list(is.personId, { commas: true }).transform((ids) => [...new Set(ids)]);

const rule = section({
  reason: is.text,
  phrases: list(is.phrase).default([]),
  pattern: is.pattern.nullable().default(null),
  with: list(is.phrase).default([]),
  unless: list(is.phrase).default([]),
  looks_at: is.oneOf(['question', 'draft', 'both']).default('question'),
})
  .refine(({ phrases, pattern }) => phrases.length > 0 || pattern !== null, 'a rule needs "phrases" or a "pattern"')
  .transform(({ looks_at, ...rest }) => ({ ...rest, looksAt: looks_at }));

const terms = {
  channel: is.channelId,
  approvers: people,
  quorum: is.count,
  timers: optional({ remind_after: is.duration, escalate_after: is.duration, expire_after: is.duration }),
  escalate_to: people,
  delivery: is.oneOf(['thread', 'private']),
};

const tier = section({
  name: is.text.max(40, 'a name may have at most 40 characters'),
  kinds: list(is.oneOf(KIND_NAMES), { commas: true }).default([]),
  rules: list(rule).default([]),
  examples: list(is.text).default([]),
  ...z.object(terms).partial().shape,
});

const ALWAYS = { days: 'mon-sun', start: '00:00', end: '24:00' };

const workingHours = z.preprocess(
  (input) => (input === 'always' ? ALWAYS : input),
  optional({
    days: list(is.weekdays, { commas: true })
      .refine((days) => days.length > 0, 'name at least one working day')
      .transform((spans) => [...new Set(spans.flat())].sort()),
    start: is.timeOfDay,
    end: is.timeOfDay,
    holidays: list(is.date, { commas: true }),
  }),
);

/** A policy file, in which everything may be left out. */
export const policyFile = optional({
  firm: optional({ profile: is.text, owner: is.text, time_zone: is.timeZone, working_hours: workingHours }),
  ask_instead: is.text,
  ...terms,
  tiers: list(tier).refine((tiers) => tiers.length > 0, 'name at least one tier, or leave "tiers" out'),
  examples: optional({ high_stakes: list(is.text), routine: list(is.text) }),
  shipped: optional({ rules: is.yesOrNo, examples: is.yesOrNo }),
  screen: optional({ model_may_clear: is.yesOrNo, cleared_spot_check_rate: is.share }),
  retention: optional({ keep_at_least: is.calendarSpan, erase_after: is.calendarSpan }),
  own_hosts: list(is.host, { commas: true }),
  auditors: people,
  spot_check_rate: is.share,
  limits: optional({ questions_per_hour: is.count, question_length: is.count, daily_spend_usd: is.dollars }),
  access: optional({ guests: is.yesOrNo, outside_users: is.yesOrNo, shared_channels: is.yesOrNo }),
  collections: z.record(
    z.string(),
    list(is.channelId, { commas: true }),
    'expected a line for each folder, such as "board: [C0123456789]"',
  ),
});

export type PolicyFile = z.output<typeof policyFile>;
export type TierEntry = z.output<typeof tier>;

export const kindsFile = z.record(z.enum(KIND_NAMES), section({ description: is.text, rules: list(rule) }));

/** The settings that fill what a policy omits, by the names that the user knows them by. */
export const fillSettings = z
  .object({ COMPLIANCE_CHANNEL: is.channelId, APPROVERS: people, AUDITORS: people })
  .partial();
