import { awaitsReply, type Case, goesPrivately, holdOf, repliesOf } from '../cases/case.js';
import type { CaseStore } from '../cases/store.js';
import type { CaseEvents } from '../domain/events.js';
import { attachmentsOf, type SlackMessage, typedText } from './message.js';
import { type Conversation, recordChange } from './questions.js';

const RECENT_CASES = 50;
/** For this long after a reply, a new direct message may still be adding to it. */
const ADDING_MS = 30 * 60_000;
const ASKS =
  /\?|\d ?[*×^+] ?\d|^(?:please )?(?:who|what|when|where|which|why|how|help|can|could|may|should|compute|calculate|summari[sz]e|list|show|find|compare|explain|tell|give)\b/i;

/** Records a message as a reply to compliance, or as a change to one. False if it is neither. */
export function takeReply(
  cases: CaseStore,
  where: Conversation,
  message: SlackMessage & { user: string },
  botUser: string,
): boolean {
  const { ts, user, thread_ts: thread = ts } = message;
  const data = { reply: typedText(message.text, botUser), ts, thread, files: attachmentsOf(message, botUser) };
  const theirs = where.direct ? cases.listedFor(user, RECENT_CASES) : cases.inThread(where.channel, thread);
  const queried = theirs.filter(({ asker, hold }) => asker.id === user && hold && hold.askBacks.length > 0);

  const known = queried.flatMap((c) => repliesOf(c).flatMap((reply) => (reply.ts === ts ? { c, reply } : [])));
  for (const { c, reply } of known) {
    const isSame =
      reply.reply === data.reply &&
      reply.files.length >= data.files.length &&
      (!message.edited || reply.files.length === data.files.length);
    const isNewer = message.edited || (reply.change === 'sent' && reply.reply === data.reply);
    if (reply.change !== 'deleted' && !isSame && isNewer) changeReply(cases, c, { ...data, change: 'edited' });
  }
  if (known.length > 0) return true;

  const open = queried.filter((each) => each.state === 'held' && isReplyTo(cases, each, where, message, data.reply));
  // Nothing says which of two questions in one thread is meant, so both cards get it. Elsewhere it goes to one.
  const addressed = message.thread_ts ? open : [open.find(awaitsReply) ?? open[0] ?? []].flat();
  for (const c of addressed) cases.record(c.id, { type: 'hold.replied', data: { ...data, change: 'sent' } }, c.asker);
  return addressed.length > 0;
}

/** All that the asker writes under compliance's question is a reply. A new direct message is one unless it asks something. */
function isReplyTo(
  cases: CaseStore,
  c: Case,
  { channel, direct }: Conversation,
  { ts, thread_ts = ts }: SlackMessage,
  words: string,
): boolean {
  const queries = holdOf(c).askBacks.map((_, index) => cases.outbox.find(`query:${c.id}:${index}`));
  const places = queries.flatMap((query) =>
    query?.channel === channel ? (query.thread ?? query.parts[0]?.ts ?? []) : [],
  );
  const posted = queries[0]?.parts[0];
  // Catching up reads a thread's older messages again.
  if (!posted || Number(ts) < Number(posted.ts)) return false;
  if (thread_ts !== ts) return places.includes(thread_ts) || (channel === c.channel && thread_ts === c.thread);
  const isAdding = cases.ledger.clock().getTime() - Date.parse(repliesOf(c).at(-1)?.at ?? '') < ADDING_MS;
  return direct && (c.direct || goesPrivately(c)) && (awaitsReply(c) || isAdding) && !ASKS.test(words);
}

export function deleteReply(cases: CaseStore, ts: string): void {
  for (const c of cases.undecidedWithReply(ts)) changeReply(cases, c, { change: 'deleted', reply: '', ts, files: [] });
}

/** An expired case takes no more replies, and a resubmission would show the old words, so the question must be put anew. */
function changeReply(cases: CaseStore, c: Case, data: CaseEvents['hold.replied']): void {
  if (c.state === 'held') cases.record(c.id, { type: 'hold.replied', data }, c.asker);
  if (c.state !== 'expired') return;
  const isDecided = cases.submissionsOf(c.channel, c.ts).some(({ release, state }) => release || state === 'rejected');
  if (!isDecided) recordChange(cases, c, 'edited');
}
