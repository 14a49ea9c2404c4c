import { isDeepStrictEqual } from 'node:util';
import type { CalendarSpan, Policy, Rule, Tier } from './policy.js';
import { daysIn } from './values.js';

/** One difference between two sets of controls, as a sentence for compliance. */
export interface Change {
  text: string;
  /** It lets through something that was stopped, or stops telling someone who was told. */
  weaker: boolean;
}

const NAMES_LISTED = 8;

export function comparePolicies(before: Policy, after: Policy): Change[] {
  const changes = [
    ...compareTiers(before, after),
    ...compareScreens(before, after),
    ...compareCollections(before, after),
    ...compareSettings(before, after),
    ...compareRetention(before, after),
  ];
  const reworded = changes.length === 0 && before.version !== after.version;
  return reworded ? [{ text: 'The policy’s text changed, with no change to its terms.', weaker: false }] : changes;
}

/** What joined a list and what left it. `weakening` says which of the two weakens a control. */
export function compareLists(
  subject: string,
  before: readonly string[],
  after: readonly string[],
  weakening: 'added' | 'removed' | 'neither',
): Change[] {
  const sides = { added: [after, new Set(before)], removed: [before, new Set(after)] } as const;
  return Object.entries(sides).flatMap(([side, [list, others]]) => {
    const names = [...new Set(list)].filter((name) => !others.has(name));
    return names.length > 0 ? { text: `${subject}: ${side} ${listNames(names)}.`, weaker: side === weakening } : [];
  });
}

export function listNames(names: readonly string[]): string {
  const more = names.length > NAMES_LISTED ? ` and ${names.length - NAMES_LISTED} more` : '';
  return names.slice(0, NAMES_LISTED).join(', ') + more;
}

export function compareValues<T>(subject: string, before: T, after: T, weaker: boolean): Change[] {
  return before === after ? [] : [{ text: `${subject}: was ${before}, now ${after}.`, weaker }];
}

/** Each tier is set against the one that has its name, or else the one that has taken its place. */
function compareTiers(before: Policy, after: Policy): Change[] {
  const names = ({ tiers }: Policy): string[] => tiers.map(({ name }) => name);
  const terms = before.tiers.flatMap((old) => {
    const heir = after.tiers.find(({ name }) => name === old.name) ?? reviewerOf(after, old.kinds[0]?.name);
    const kindsMoved = old.kinds.flatMap(({ name }) => {
      const now = reviewerOf(after, name);
      const weaker = compareTerms('', old, now).some((change) => change.weaker);
      return now === heir
        ? []
        : { text: `Questions of the kind ${name} go to “${now.name}”, not “${old.name}”.`, weaker };
    });
    const subject = heir.name === old.name ? `Tier “${old.name}”` : `Tier “${old.name}” (now “${heir.name}”)`;
    return [...compareTerms(subject, old, heir), ...kindsMoved];
  });
  const kept = (from: Policy, to: Policy): string =>
    names(from)
      .filter((name) => names(to).includes(name))
      .join(' < ');
  return [
    ...compareLists('Tiers', names(before), names(after), 'removed'),
    ...compareValues('The order of the tiers', kept(before, after), kept(after, before), true),
    ...terms,
    ...after.tiers
      .filter(({ name }) => !names(before).includes(name))
      .flatMap((tier) => describeNewTier(before, after, tier)),
  ];
}

/** Its approvers gain every officer's powers, and it takes any question that it claims from the tiers below it. */
function describeNewTier(before: Policy, after: Policy, tier: Tier): Change[] {
  const known = before.tiers.flatMap(({ approvers }) => approvers);
  const subject = `The new tier “${tier.name}”`;
  const isLaxerThan = ({ quorum, delivery }: Tier): boolean =>
    tier.quorum < quorum || (tier.delivery === 'thread' && delivery === 'private');
  const outranked = after.tiers.slice(0, after.tiers.indexOf(tier)).filter(isLaxerThan);
  const isNewChannel = before.tiers.every(({ channel }) => channel !== tier.channel);
  return [
    ...compareLists(`${subject}, approvers`, known, [...known, ...tier.approvers], 'added'),
    ...(isNewChannel ? [{ text: `${subject} sends its cards to ${tier.channel}.`, weaker: true }] : []),
    ...outranked.map(({ name }) => ({ text: `${subject} ranks above “${name}”, which is stricter.`, weaker: true })),
  ];
}

function isDemoted(from: Tier, to: Tier): boolean {
  return from.name !== to.name && compareTerms('', from, to).some(({ weaker }) => weaker);
}

function reviewerOf({ tiers }: Policy, kind: string | undefined): Tier {
  return tiers.find(({ kinds }) => kinds.some(({ name }) => name === kind)) ?? tiers[0];
}

function compareTerms(tier: string, before: Tier, after: Tier): Change[] {
  const timers = ({ timers }: Tier): string => Object.values(timers).map(Math.round).join('/');
  return [
    ...compareValues(`${tier}, approvals needed`, before.quorum, after.quorum, after.quorum < before.quorum),
    ...compareValues(`${tier}, delivery`, before.delivery, after.delivery, after.delivery === 'thread'),
    ...compareLists(`${tier}, approvers`, before.approvers, after.approvers, 'added'),
    ...compareValues(`${tier}, channel`, before.channel, after.channel, true),
    ...compareLists(`${tier}, called on escalation`, before.escalateTo, after.escalateTo, 'neither'),
    ...compareValues(`${tier}, minutes to remind/escalate/expire`, timers(before), timers(after), false),
  ];
}

function compareScreens(before: Policy, after: Policy): Change[] {
  const quoted = (texts: readonly string[]): string[] => texts.map((text) => `“${text}”`);
  const ownExamples = ({ tiers }: Policy): string[] => quoted(tiers.flatMap(({ examples }) => examples));
  const shipped = ({ tiers, shippedRoutineExamples }: Policy): string[] => [
    ...tiers.flatMap(({ kinds }) => kinds.flatMap(({ examples }) => examples)).sort(),
    ...shippedRoutineExamples,
  ];
  const [was, is] = [shipped(before), shipped(after)];
  const demoted = before.tiers.flatMap((old) =>
    old.examples.filter((example) => {
      const now = after.tiers.findLast(({ examples }) => examples.includes(example));
      return now !== undefined && isDemoted(old, now);
    }),
  );
  const reshipped = `Shipped examples changed: there were ${was.length}, and are ${is.length}.`;
  return [
    ...compareRules(before, after),
    ...compareLists('Examples of high stakes', ownExamples(before), ownExamples(after), 'removed'),
    ...(demoted.length > 0
      ? [{ text: `Examples put in a laxer tier: ${listNames(quoted(demoted))}.`, weaker: true }]
      : []),
    ...compareLists('Routine examples', quoted(before.routineExamples), quoted(after.routineExamples), 'added'),
    ...(isDeepStrictEqual(was, is) ? [] : [{ text: reshipped, weaker: is.length < was.length }]),
  ];
}

/** A rule is kept if it still stands in a tier that is no less strict, with all its phrases. */
function compareRules(before: Policy, after: Policy): Change[] {
  const placed = ({ tiers }: Policy): { rule: Rule; tier: Tier }[] =>
    tiers.flatMap((tier) => tier.rules.map((rule) => ({ rule, tier })));
  const covers = (rule: Rule, other: Rule): boolean =>
    other.phrases.every((phrase) => rule.phrases.includes(phrase)) &&
    isDeepStrictEqual({ ...rule, phrases: [], reason: '' }, { ...other, phrases: [], reason: '' });
  const [was, is] = [placed(before), placed(after)];
  const lost = was.filter((old) => !is.some(({ rule, tier }) => covers(rule, old.rule) && !isDemoted(old.tier, tier)));
  const gained = is.filter(({ rule }) => !was.some((old) => covers(old.rule, rule)));
  const say = (what: string, rules: typeof was, weaker: boolean): Change[] => {
    const reasons = [...new Set(rules.map(({ rule }) => `“${rule.reason.replace(/\.$/, '')}”`))];
    return reasons.length > 0 ? [{ text: `${what}: ${listNames(reasons)}.`, weaker }] : [];
  };
  return [...say('Rules removed, altered or put in a laxer tier', lost, true), ...say('Rules added', gained, false)];
}

function compareCollections({ collections: before }: Policy, { collections: after }: Policy): Change[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) => {
    const [was, is] = [before.get(name), after.get(name)];
    if (was && is) return compareLists(`Channels that may use the collection “${name}”`, was, is, 'added');
    return { text: `The collection “${name}” is ${is ? 'now limited' : 'no longer limited'}.`, weaker: !is };
  });
}

type Setting = [subject: string, read: (policy: Policy) => number | boolean, weakerWhen: 'higher' | 'lower'];

const SETTINGS: Setting[] = [
  ['A model may clear the classifier’s doubt', ({ screen }) => screen.modelMayClear, 'higher'],
  ['Share of cleared answers spot-checked', ({ screen }) => screen.clearedSpotCheckRate, 'lower'],
  ['Share of unreviewed answers spot-checked', ({ spotCheckRate }) => spotCheckRate, 'lower'],
  ['Guests are answered', ({ access }) => access.guests, 'higher'],
  ['People outside the firm are answered', ({ access }) => access.outsideUsers, 'higher'],
  ['Shared channels are answered', ({ access }) => access.sharedChannels, 'higher'],
  ['Questions an hour for each person', ({ limits }) => limits.questionsPerHour, 'higher'],
  ['Characters in a question', ({ limits }) => limits.questionLength, 'higher'],
  ['Daily spending cap in US dollars', ({ limits }) => limits.dailySpendUsd, 'higher'],
];

function compareSettings(before: Policy, after: Policy): Change[] {
  const aboutFirm = ({ firm, askInstead }: Policy): unknown => [firm, askInstead];
  const firmChanged = !isDeepStrictEqual(aboutFirm(before), aboutFirm(after));
  return [
    ...SETTINGS.flatMap(([subject, read, weakerWhen]) => {
      const [was, is] = [read(before), read(after)];
      return compareValues(subject, was, is, is > was === (weakerWhen === 'higher'));
    }),
    ...compareLists('Hosts that answers may link to', before.ownHosts, after.ownHosts, 'added'),
    ...compareLists('Auditors', before.auditors, after.auditors, 'added'),
    ...(firmChanged ? [{ text: 'The firm’s details or working hours changed.', weaker: false }] : []),
  ];
}

/** Keeping records for less time is the weaker way, since erasure cannot be undone. */
function compareRetention({ retention: before }: Policy, { retention: after }: Policy): Change[] {
  const compare = (subject: string, key: keyof Policy['retention'], unset: number): Change[] => {
    const words = (span: CalendarSpan | null): string =>
      Object.entries(span ?? {})[0]
        ?.reverse()
        .join(' ') ?? 'not set';
    const days = (span: CalendarSpan | null): number => (span ? daysIn(span) : unset);
    return compareValues(subject, words(before[key]), words(after[key]), days(after[key]) < days(before[key]));
  };
  return [
    ...compare('Minimum period of keeping', 'keepAtLeast', 0),
    ...compare('Period after which cases are erased', 'eraseAfter', Number.POSITIVE_INFINITY),
  ];
}
