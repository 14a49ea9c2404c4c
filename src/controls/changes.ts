import { complianceChannels } from '../cases/directory.js';
import type { Desk } from '../desk/desk.js';
import type { EventData } from '../domain/events.js';
import type { Ledger } from '../ledger/ledger.js';
import { keyInUse } from '../ledger/losses.js';
import { type Change, compareLists, comparePolicies, compareValues } from '../policy/compare.js';
import { readRecordedPolicy } from '../policy/load.js';
import type { Policy } from '../policy/policy.js';

type Events = Pick<Ledger, 'latest' | 'eventsAfter' | 'text'>;
type Start = EventData['bot.started'];

const LOSSES: Record<EventData['loss.accepted']['what'], string> = {
  policy: 'the firm’s own policy, so the built-in one applies',
  ledger: 'the whole ledger, with its cases, legal holds and any pause',
  key: 'the signing key',
  originals: 'stored originals of documents',
};

/** Records the changes and tells compliance, the weaker ones first. */
export function announceChanges({ cases, policy }: Desk, changes: readonly Change[]): void {
  if (changes.length === 0) return;
  const texts = (weak: boolean): string[] => changes.filter(({ weaker }) => weaker === weak).map(({ text }) => text);
  const data = { weaker: texts(true), other: texts(false) };
  cases.ledger.transact(() => {
    cases.ledger.append({ type: 'controls.changed', case: null, actor: null, data });
    cases.outbox.announce(complianceChannels(policy), { kind: 'controls', ...data });
  });
}

/** Records a start of the bot, with whatever differs from the start before. */
export function recordStart(desk: Desk, start: Start): void {
  const { ledger } = desk.cases;
  ledger.transact(() => {
    const last = ledger.latest('bot.started');
    const losses = ledger.eventsAfter(last?.seq ?? 0, ['loss.accepted']).map(({ actor, data }) => ({
      text: `${actor?.name}, at the server, accepted the loss of ${LOSSES[data.what]}.`,
      weaker: true,
    }));
    const differences = last ? [...policyChanges(desk, last.data), ...settingChanges(ledger, last.data, start)] : [];
    ledger.append({ type: 'bot.started', case: null, actor: null, data: start });
    announceChanges(desk, [...losses, ...differences]);
  });
}

/** The policy that the bot last ran under. Null before its first start, or if this release cannot read that policy. */
function lastPolicy(ledger: Events): Policy | null {
  const version = ledger.latest('bot.started')?.data.policy;
  try {
    const text = version && ledger.text(version);
    return text ? readRecordedPolicy(text) : null;
  } catch {
    return null;
  }
}

/** The firm's own policy was in force, only the built-in one is left, and no operator has said that this is meant. */
export function isPolicyLost(ledger: Events, policy: Policy): boolean {
  const started = ledger.latest('bot.started');
  if (!started || policy.isFirmsOwn || started.data.policy === policy.version) return false;
  const accepted = ledger.eventsAfter(started.seq, ['loss.accepted']).some(({ data }) => data.what === 'policy');
  return !accepted && lastPolicy(ledger)?.isFirmsOwn !== false;
}

function policyChanges({ cases, policy }: Desk, last: Start): Change[] {
  if (last.policy === policy.version) return [];
  const before = lastPolicy(cases.ledger);
  if (!before) return [{ text: 'The policy changed, and the earlier one cannot be read to compare.', weaker: true }];
  // The officers who lost the cards are the ones who would notice that something is wrong.
  const left = complianceChannels(before).filter((channel) => !complianceChannels(policy).includes(channel));
  cases.outbox.alert(left, 'Countersign’s policy has changed, and new cards no longer come to this channel.');
  return comparePolicies(before, policy);
}

function settingChanges(ledger: Ledger, last: Start, now: Start): Change[] {
  const key = keyInUse(ledger);
  const onOrOff = (on: boolean | undefined): string => (on ? 'on' : 'off');
  return [
    ...now.skipped.filter((check) => !last.skipped.includes(check)).map((text) => ({ text, weaker: true })),
    ...last.skipped
      .filter((check) => !now.skipped.includes(check))
      .map((check) => ({ text: `No longer so: ${check}`, weaker: false })),
    ...Object.entries(last.safeguards ?? {}).flatMap(([name, was]) =>
      compareValues(name, onOrOff(was), onOrOff(now.safeguards?.[name]), was),
    ),
    ...(key ? compareValues('The key that signs checkpoints and exports', key, now.publicKey, true) : []),
    ...compareLists('Models', last.models, now.models, 'neither'),
    ...compareValues('Countersign’s version', last.version, now.version, false),
  ];
}
