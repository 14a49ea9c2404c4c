import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { type Case, messageTs, repliesOf } from '../cases/case.js';
import type { Directory } from '../cases/directory.js';
import type { LostQuestion } from '../cases/recover.js';
import { recordLost } from '../cases/recover.js';
import type { CaseStore } from '../cases/store.js';
import { failureOf } from './client.js';
import type { Intake } from './intake.js';
import { slackMessage } from './message.js';
import type { Conversation } from './questions.js';
import { messagesIn, pagesOf, withRetries } from './reads.js';
import { unmarkIfPerson } from './through-app.js';

const BOOKMARK = 'heard_until';
/** A dead socket takes about half a minute to show, so the last minute is never taken as heard. */
const MARGIN_MS = 60_000;
const LONGEST_GAP_MS = 7 * 86_400_000;
/** How old a thread may be, before the gap, and still have its missed replies found. */
const THREAD_AGE_MS = 3 * 86_400_000;

/** After a shorter gap Slack sends the events again itself, so only the latest direct conversations are read. */
const SLACK_RETRIES_MS = 5 * 60_000;
const RECENT_DIRECT = 20;
/** Slack names no more of the people who replied to a message. */
const REPLY_USERS_LISTED = 5;

const parent = slackMessage.extend({
  latest_reply: z.string().optional(),
  reply_users: z.array(z.string()).optional(),
});

type Said = z.output<typeof parent>;

/** When the bot last heard Slack, and when its ledger was restored from a backup, if that was later. In ms. */
interface Gap {
  heard: number;
  restored: number;
}

export interface Listener {
  client: WebClient;
  cases: CaseStore;
  directory: Directory;
  intake: Intake;
  botUser: string;
}

/** Reads what was said while the bot was away. Slack itself retries an event for only a few minutes. */
export class CatchUp {
  private reading = new AbortController();
  private state: 'behind' | 'reading' | 'level' = 'behind';
  private restUntil = 0;

  constructor(
    private readonly listener: Listener,
    private readonly restMs: number,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** Nothing said before the bot's first start is its business. */
  begin(): void {
    const { cases } = this.listener;
    if (cases.bookmark(BOOKMARK) !== null) return;
    cases.setBookmark(BOOKMARK, String(Date.now()));
    this.state = 'level';
  }

  fallBehind(): void {
    this.stop();
    this.state = 'behind';
    this.restUntil = 0;
  }

  stop(): void {
    this.reading.abort();
  }

  /** Call it while connected. */
  tick(): void {
    if (this.state === 'reading' || performance.now() < this.restUntil) return;
    const { cases } = this.listener;
    const heard = Number(cases.bookmark(BOOKMARK));
    this.restUntil = performance.now() + this.restMs;
    if (heard > Date.now() + MARGIN_MS) {
      // A clock that was ahead wrote it, so nothing is known of what was heard. Reading a question again is harmless.
      const firstStart = Date.parse(cases.ledger.eventsAfter(0, ['bot.started'])[0]?.at ?? '') || 0;
      cases.setBookmark(BOOKMARK, String(Math.min(firstStart, Date.now())));
      this.fallBehind();
    } else if (this.state === 'level') cases.setBookmark(BOOKMARK, String(Math.max(heard, Date.now() - MARGIN_MS)));
    else void this.read(heard);
  }

  private async read(heard: number): Promise<void> {
    this.reading = new AbortController();
    const { signal } = this.reading;
    this.state = 'reading';
    try {
      await readGap(this.listener, heard, signal);
      if (!signal.aborted) this.state = 'level';
    } catch (error) {
      if (signal.aborted) return;
      this.state = 'behind';
      this.onError(error);
    }
  }
}

async function readGap(listener: Listener, heard: number, signal: AbortSignal): Promise<void> {
  const { cases } = listener;
  const gap = {
    heard: Math.max(heard, Date.now() - LONGEST_GAP_MS),
    restored: Date.parse(cases.ledger.latest('ledger.restored')?.at ?? '') || 0,
  };
  const held = cases.inState('held');
  const seen = new Set<string>();
  const readAll = async (channels: Set<string>): Promise<void> => {
    for (const channel of channels) {
      const where = { channel, direct: channel.startsWith('D') };
      const read = await readChannel(listener, where, gap, signal).catch(passIfRefused);
      for (const { ts } of read ?? []) seen.add(`${channel} ${ts}`);
    }
  };

  const known = await knownChannels(listener);
  const direct = known.filter((channel) => channel.startsWith('D'));
  await readAll(new Set([...known.filter((channel) => !channel.startsWith('D')), ...direct.splice(0, RECENT_DIRECT)]));
  for (const c of held) {
    if (repliesOf(c).length > 0 || !seen.has(`${c.channel} ${messageTs(c)}`))
      await checkThread(listener, c, gap, signal).catch(passIfRefused);
  }
  // There may be thousands of these, and Slack renews its socket every few hours.
  if (Date.now() - gap.heard > SLACK_RETRIES_MS) await readAll(new Set([...direct, ...(await joined(listener, 'im'))]));
}

/** The bot's channels, then wherever it has been asked, the latest first. */
async function knownChannels(listener: Listener): Promise<string[]> {
  return [...(await joined(listener, 'public_channel,private_channel')), ...listener.cases.channels()];
}

async function joined({ client }: Listener, types: string): Promise<string[]> {
  const query = { types, exclude_archived: true, limit: 200 };
  const pages = await pagesOf((cursor) => client.users.conversations({ ...query, cursor })).catch(passIfRefused);
  return (pages ?? []).flatMap(({ channels = [] }) => channels.flatMap(({ id }) => id ?? []));
}

/** Gives the channel's own messages that it read. */
async function readChannel(listener: Listener, where: Conversation, gap: Gap, signal: AbortSignal): Promise<Said[]> {
  const { intake, botUser } = listener;
  const inGap = (ts: string | undefined): boolean => Number(ts) * 1000 > gap.heard;
  const lost: LostQuestion[] = [];
  const take = (message: Said, wasAnswered: boolean): void => {
    const { ts, edited, subtype } = message;
    // A restore loses the cases of questions that were answered at the time, in threads. None is answered again.
    const forgotten = Number(ts) * 1000 <= gap.restored && wasAnswered;
    if (forgotten && !listener.cases.forMessage(where.channel, ts)) {
      const { user: asker, text } = message;
      const isQuestion = asker && asker !== botUser && (where.direct || text.includes(`<@${botUser}`));
      if (isQuestion && inGap(ts)) lost.push({ reference: null, asker, channel: where.channel, ts, state: null });
      return;
    }
    if (inGap(ts) || inGap(edited?.ts) || subtype === 'tombstone') intake.message(where, message);
  };

  const parents = await read(listener, { ...where, thread: null, sinceMs: gap.heard - THREAD_AGE_MS }, signal);
  for (const message of parents) {
    const { thread_ts, reply_users: users } = message;
    take(message, thread_ts !== undefined && (!users || users.length >= REPLY_USERS_LISTED || users.includes(botUser)));
  }
  for (const { ts, latest_reply, reply_users } of parents) {
    if (!inGap(latest_reply) || reply_users?.every((user) => user === botUser)) continue;
    const replies = await read(listener, { ...where, thread: ts, sinceMs: gap.heard }, signal).catch(passIfRefused);
    const lastOfOurs = Number(replies?.findLast(({ user }) => user === botUser)?.ts ?? 0);
    for (const reply of replies ?? []) take(reply, Number(reply.ts) < lastOfOurs);
  }
  recordLost(listener.cases.ledger, lost);
  return parents;
}

/** A held question that is a reply, or old, may have been edited, deleted or added to meanwhile. */
async function checkThread(listener: Listener, c: Case, gap: Gap, signal: AbortSignal): Promise<void> {
  const thread = await read(listener, { channel: c.channel, thread: c.thread, sinceMs: 0 }, signal).catch(
    (error: unknown) => {
      if (failureOf(error)?.cause === 'thread_not_found') return null;
      throw error;
    },
  );
  const question = thread?.find(({ ts }) => ts === messageTs(c));
  if (question) listener.intake.message(c, question);
  else if (thread === null || thread.some(({ ts }) => ts === c.thread))
    listener.intake.deleted(c.channel, messageTs(c));
  for (const reply of thread ?? []) {
    const changedAt = Number(reply.edited?.ts ?? reply.ts) * 1000;
    if (changedAt > Math.max(gap.heard, gap.restored)) listener.intake.message(c, reply);
  }
  for (const { ts, thread: parent } of thread ? repliesOf(c) : []) {
    if (ts && parent === c.thread && !thread?.some((reply) => reply.ts === ts)) listener.intake.deleted(c.channel, ts);
  }
}

/** Oldest first. */
async function read(
  { client, directory, botUser }: Listener,
  query: Parameters<typeof messagesIn>[1],
  signal: AbortSignal,
): Promise<Said[]> {
  const messages: Said[] = [];
  signal.throwIfAborted();
  for await (const message of messagesIn(client, query, withRetries)) {
    const { data } = parent.safeParse(message);
    if (data) messages.push(await unmarkIfPerson(directory, botUser, data));
  }
  signal.throwIfAborted();
  return messages.sort((a, b) => Number(a.ts) - Number(b.ts));
}

/** A channel that the bot has left or that is gone has nothing to catch up on. */
function passIfRefused(error: unknown): undefined {
  if (failureOf(error)?.kind !== 'refused') throw error;
}
