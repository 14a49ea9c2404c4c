import { awaitsReply, type Case, goesPrivately, holdOf, repliesOf } from '../cases/case.js';
import type { CaseStore } from '../cases/store.js';
import { attachmentsOf, type SlackMessage, typedText } from './message.js';
import type { Conversation } from './questions.js';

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

  const known = queried.flatMap((c) => repliesOf(c).flatMap((reply) => (reply.ts === ts ? { c, reply } : [])))[0];
  if (known) {
    const { c, reply } = known;
    const isSame =
      reply.reply === data.reply &&
      reply.files.length >= data.files.length &&
      (!message.edited || reply.files.length === data.files.length);
    const isNewer = message.edited || (reply.change === 'sent' && reply.reply === data.reply);
    if (c.state === 'held' && reply.change !== 'deleted' && !isSame && isNewer) {
      cases.record(c.id, { type: 'hold.replied', data: { ...data, change: 'edited' } }, c.asker);
    }
    return true;
  }

  const c = queried.find((each) => each.state === 'held' && isReplyTo(cases, each, where, message, data.reply));
  if (c) cases.record(c.id, { type: 'hold.replied', data: { ...data, change: 'sent' } }, c.asker);
  return c !== undefined;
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
  for (const c of cases.inState('held')) {
    if (!repliesOf(c).some((reply) => reply.ts === ts && reply.change !== 'deleted')) continue;
    cases.record(c.id, { type: 'hold.replied', data: { change: 'deleted', reply: '', ts, files: [] } }, c.asker);
  }
}
