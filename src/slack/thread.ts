import type { WebClient } from '@slack/web-api';
import { type Case, messageTs } from '../cases/case.js';
import type { PostedMessage } from '../cases/context.js';
import type { Directory } from '../cases/directory.js';
import { attachmentsOf, type SlackMessage, SPOKEN, slackMessage, wordsOf } from './message.js';
import { withRetries } from './reads.js';

/** Slack gives a thread oldest first, so a longer one cannot be read to its end without using up the rate limit. */
const MAX_PAGES = 5;
const PAGE = 200;
/** The question is answered without its thread, and says so, rather than wait out a long rate limit. */
const PATIENCE_MS = 15_000;

interface ThreadDeps {
  client: WebClient;
  directory: Directory;
  botUser: string;
}

/** What was said in a thread before a question, oldest first, apart from messages to or from the bot. */
export async function readThread(
  { client, directory, botUser }: ThreadDeps,
  c: Case,
): Promise<{ messages: PostedMessage[]; complete: boolean }> {
  const { messages, complete } = await fetchThread(client, c);
  const remarks = messages.filter(
    ({ ts, user, subtype, text }) =>
      Number(ts) < Number(messageTs(c)) &&
      (SPOKEN.has(subtype) || subtype === 'bot_message') &&
      user !== botUser &&
      !text.includes(`<@${botUser}`),
  );
  const describe = async (message: SlackMessage): Promise<PostedMessage> => {
    const { ts, user, bot_id, username } = message;
    const member = user ? await directory.member(user).catch(() => null) : null;
    const name = (member?.name ?? username ?? user ?? 'An app').toWellFormed();
    return {
      ts,
      user: user ?? bot_id ?? '',
      author: member?.outside ? `${name} (outside the firm)` : name,
      text: wordsOf(message, botUser),
      files: attachmentsOf(message, botUser),
    };
  };
  return { messages: await Promise.all(remarks.map(describe)), complete };
}

async function fetchThread(client: WebClient, c: Case): Promise<{ messages: SlackMessage[]; complete: boolean }> {
  // The opening message leads every page.
  const byTs = new Map<string, SlackMessage>();
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const query = { channel: c.channel, ts: c.thread, latest: messageTs(c), limit: PAGE, cursor };
    const page = await withRetries(() => client.conversations.replies(query), PATIENCE_MS).catch(() => null);
    if (!page) break;
    for (const { data } of (page.messages ?? []).map((each) => slackMessage.safeParse(each))) {
      if (data) byTs.set(data.ts, data);
    }
    cursor = page.response_metadata?.next_cursor;
    if (!cursor) return { messages: [...byTs.values()], complete: true };
  }
  return { messages: [...byTs.values()], complete: false };
}
