import type { KnownBlock, WebClient } from '@slack/web-api';
import { z } from 'zod';
import { casesOnCard } from '../cases/cards.js';
import { type Case, CLOSED_STATES, cardKey, openErasureRequest, shortId } from '../cases/case.js';
import { complianceChannels } from '../cases/directory.js';
import { legalHolds, openLifting, standingHolds } from '../cases/legal-holds.js';
import { eraseAgain, recordLost, recoverEnding, sinceRestore } from '../cases/recover.js';
import type { CaseStore } from '../cases/store.js';
import type { Desk } from '../desk/desk.js';
import { EVENT_SCHEMAS } from '../domain/events.js';
import { findHold, holdKey, recordHold } from '../erasure/keep.js';
import { findBlockingHold, withResubmissions } from '../erasure/reach.js';
import { requestKey } from '../erasure/request.js';
import type { OutboxMessage } from '../outbox/message.js';
import { failureOf } from './client.js';
import { CLOCK_SKEW_MS, isOurs } from './delivery/look.js';
import { messagesIn, withRetries } from './reads.js';
import { smallPrint } from './views/blocks.js';
import { CARD_TITLES } from './views/card.js';
import { fallbackText } from './views/messages.js';
import type { Workspace } from './workspace.js';

/** What a message in the compliance channel says of the record, in its metadata. It holds no case's text. */
const attested = z.object({
  /** For each case, parted by ";": its reference, state, asker, channel and ts, and then "erased" if it is. */
  cases: z.string().optional(),
  /** A legal hold that stands, as JSON. */
  keep: z.string().optional(),
  /** The retention period has been applied to what closed before this. */
  erased_before: z.string().optional(),
});
export type Attested = { [Key in keyof z.infer<typeof attested>]?: string };

const posted = z.object({
  ts: z.string(),
  user: z.string().optional(),
  bot_id: z.string().optional(),
  blocks: z.array(z.looseObject({ type: z.string() })).default([]),
  metadata: z.object({ event_payload: attested.extend({ id: z.string() }) }),
});
type Posted = z.infer<typeof posted> & { channel: string };

export function attest(cases: CaseStore, { content, caseId }: OutboxMessage): Attested {
  if (content.kind === 'retention') return content.eraseAt ? {} : { erased_before: content.closedBefore };
  if (content.kind === 'keep') {
    const { id: keep, scope, reason, channel, lifted } = findHold(cases, content.keep);
    return lifted ? {} : { keep: JSON.stringify({ keep, scope, reason, channel }) };
  }
  if (!caseId || !['card', 'retracted', 'erasure', 'review'].includes(content.kind)) return {};
  const about = content.kind === 'card' ? cases.onCard(content.card ?? caseId) : casesOnCard(cases, cases.get(caseId));
  return {
    cases: about
      .map((c) => [shortId(c), c.state, c.asker.id, c.channel, c.ts, c.erased ? 'erased' : ''].join(' '))
      .join(';'),
  };
}

/** After a restore, and before anything is sent or decided: takes from the compliance channels what the backup lacks. */
export async function reconcileWithSlack(desk: Desk, client: WebClient, workspace: Workspace): Promise<void> {
  const { cases, policy } = desk;
  const { ledger, outbox } = cases;
  const restored = ledger.latest('ledger.restored');
  if (!restored || sinceRestore(ledger, 'ledger.reconciled').some(({ data }) => data.source === 'slack')) return;
  // A restore that an earlier release made and resumed from is long settled.
  if (desk.pause.mode() === 'off') return;

  const waiting = cases.inState('held');
  // A card is changed in place, so one that was open at the backup is older than the gap.
  const opened = ledger.eventsAfter(0, ['erasure.requested']).filter((event) => !ledger.isErased(event.case ?? ''));
  const times = [
    restored.data.backupAt,
    ...waiting.map((c) => outbox.find(cardKey(c))?.createdAt ?? c.askedAt),
    ...opened.map(({ at }) => at),
  ];
  const sinceMs = Math.min(Date.now(), ...times.map(Date.parse)) - CLOCK_SKEW_MS;
  const messages: Posted[] = [];
  for (const channel of new Set([
    ...complianceChannels(policy),
    ...waiting.flatMap(({ hold }) => hold?.channel ?? []),
  ])) {
    try {
      for await (const message of messagesIn(client, { channel, thread: null, sinceMs }, withRetries)) {
        const { data } = posted.safeParse(message);
        if (data && isOurs(workspace, data)) messages.push({ ...data, channel });
      }
    } catch (error) {
      // A channel that compliance has since left must not keep the bot from starting.
      if (failureOf(error)?.kind !== 'refused' || complianceChannels(policy).includes(channel)) throw error;
      const unchecked = waiting.filter(({ hold }) => hold?.channel === channel).map(shortId);
      const text = `After the restore I could not read the earlier channel ${channel}, so these cases may have been decided already: ${unchecked.join(', ')}.`;
      ledger.transact(() => outbox.alert(complianceChannels(policy), text, `unchecked:${restored.at}:${channel}`));
    }
  }
  for (const message of messages)
    if (!outbox.has(message.metadata.event_payload.id.slice(0, 32))) await removeButtons(client, message);

  ledger.transact(() => {
    const payloads = messages.map(({ metadata }) => metadata.event_payload);
    for (const c of waiting) recoverFromTitle(cases, c, messages);
    recoverCases(
      cases,
      payloads.flatMap((payload) => payload.cases?.split(';') ?? []),
    );
    for (const { keep } of payloads) if (keep) recoverHold(cases, keep);
    for (const { erased_before } of payloads) if (erased_before) repeatRetention(cases, erased_before);
    // A card may show an edit or a vote that the record no longer has.
    for (const c of cases.inState('held')) outbox.redraw(cardKey(c));
    // So may a request's card, and without its buttons the request could be neither decided nor made again.
    const requested = opened.flatMap((event) => cases.find(event.case ?? '') ?? []);
    for (const c of requested.filter(openErasureRequest)) outbox.redraw(requestKey(c));
    for (const hold of standingHolds(ledger).filter((each) => openLifting(each).length > 0)) {
      for (const lifting of [null, hold.liftings.length - 1]) outbox.redraw(holdKey(hold.id, lifting));
    }
    ledger.append({ type: 'ledger.reconciled', case: null, actor: null, data: { source: 'slack', others: {} } });
  });
}

const FROM_SLACK = { source: 'slack', at: null, text: null } as const;

function recoverCases(cases: CaseStore, lines: readonly string[]): void {
  const told = lines.map((line) => {
    const [reference = '', state = '', asker = '', channel = '', ts = '', erased] = line.split(' ');
    const c = cases.withReference(reference).find((each) => each.channel === channel && each.ts === ts);
    return { c, erased: erased === 'erased', question: { reference, state, asker, channel, ts } };
  });
  for (const { c, question } of told) {
    const state = CLOSED_STATES.find((closed) => closed === question.state);
    if (c && state) recoverEnding(cases, c.id, { ...FROM_SLACK, by: [], state });
  }
  for (const { c, erased } of told)
    if (c && erased) for (const { id } of withResubmissions(cases, c)) eraseAgain(cases, id);
  recordLost(
    cases.ledger,
    told.flatMap(({ c, question }) => (c ? [] : question)),
  );
}

/** A card that format 1 wrote attests nothing, but its title says how it ended. */
function recoverFromTitle(cases: CaseStore, c: Case, messages: readonly Posted[]): void {
  const id = `${cases.outbox.find(cardKey(c))?.id}-0`;
  const card = messages.find(({ metadata: { event_payload } }) => event_payload.id === id && !event_payload.cases);
  const title = JSON.stringify(card?.blocks.find(({ type }) => type === 'header') ?? '');
  const state = CLOSED_STATES.find((closed) => title.includes(`${CARD_TITLES[closed].replace(/^\S+/, '')} · `));
  if (state) recoverEnding(cases, c.id, { ...FROM_SLACK, by: [], state });
}

function recoverHold(cases: CaseStore, json: string): void {
  const data = EVENT_SCHEMAS['keep.placed'].parse(JSON.parse(json));
  if (!legalHolds(cases.ledger).some(({ id }) => id === data.keep)) recordHold(cases, data, null);
}

function repeatRetention(cases: CaseStore, closedBefore: string): void {
  if (cases.ledger.eventsAfter(0, ['retention.applied']).some(({ data }) => data.closedBefore === closedBefore)) return;
  const holds = standingHolds(cases.ledger);
  for (const c of cases.closedBetween('', closedBefore, { limit: -1 }))
    if (!findBlockingHold(cases, holds, [c])) eraseAgain(cases, c.id);
}

/** The record does not know the message, so its buttons would lead nowhere. */
async function removeButtons(client: WebClient, { channel, ts, blocks }: Posted): Promise<void> {
  if (!blocks.some((block) => block.type === 'actions' || 'accessory' in block)) return;
  const notice = smallPrint(
    '⚠️ The record was restored from a backup made before this message, so nothing can be done from it.',
  );
  const words = blocks
    .filter(({ type }) => type !== 'actions')
    .map(({ accessory: _, ...block }) => block as KnownBlock);
  const shown = [...words, ...notice];
  await withRetries(() =>
    client.chat.update({ channel, ts, blocks: shown, text: fallbackText(shown), parse: 'none' }),
  ).catch((error: unknown) => {
    // A message that can no longer be edited keeps its buttons, and each click is told why it leads nowhere.
    if (!['refused', 'bad_blocks'].includes(failureOf(error)?.kind ?? '')) throw error;
  });
}
