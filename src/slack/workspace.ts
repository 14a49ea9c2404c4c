import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { type Case, cardKey, messageTs } from '../cases/case.js';
import { PlainError, UsageError } from '../domain/errors.js';
import type { Outbox } from '../outbox/outbox.js';
import { failureOf } from './client.js';
import { withRetries } from './reads.js';
import type { SlackLinks } from './views/links.js';

const identity = z.object({
  user_id: z.string(),
  bot_id: z.string().optional(),
  team_id: z.string(),
  enterprise_id: z.string().optional(),
  url: z.url().optional().catch(undefined),
});

/** Who the bot is, and where. */
export interface Workspace {
  botUser: string;
  botId: string | undefined;
  team: string;
  enterprise: string | undefined;
  url: string | undefined;
  /** Empty if Slack did not say. */
  scopes: string[];
}

export async function identify(client: WebClient): Promise<Workspace> {
  try {
    const reply = await withRetries(() => client.auth.test());
    const { user_id, bot_id, team_id, enterprise_id, url } = identity.parse(reply);
    const scopes = reply.response_metadata?.scopes ?? [];
    return { botUser: user_id, botId: bot_id, team: team_id, enterprise: enterprise_id, url, scopes };
  } catch (error) {
    const failure = failureOf(error);
    if (failure?.kind === 'unauthorised') throw tokenRefused('SLACK_BOT_TOKEN', failure.cause);
    throw new PlainError(
      `Slack did not answer (${failure?.cause ?? 'unexpected reply'}). Check the network, HTTPS_PROXY and SLACK_API_URL.`,
    );
  }
}

export function tokenRefused(setting: 'SLACK_BOT_TOKEN' | 'SLACK_APP_TOKEN', cause: string): UsageError {
  return new UsageError(
    `Slack refused ${setting} (${cause}). Copy a current token from the app’s settings and start again; nothing that is waiting is lost.`,
  );
}

export function createLinks({ url }: Workspace, outbox: Outbox, ownHosts: readonly string[]): SlackLinks {
  const permalink = (channel: string, ts: string, query = ''): string | null =>
    url ? new URL(`archives/${channel}/p${ts.replace('.', '')}${query}`, url).href : null;
  return {
    ownHosts,
    threadUrl: (c: Case) =>
      c.shortcut
        ? permalink(c.shortcut.channel, c.shortcut.ts)
        : permalink(c.channel, messageTs(c), `?thread_ts=${c.thread}&cid=${c.channel}`),
    cardUrl: (c: Case) => {
      const card = outbox.find(c.reviews.find(({ closed }) => !closed)?.id ?? cardKey(c));
      const ts = card?.parts[0]?.ts;
      return card && ts ? permalink(card.channel, ts) : null;
    },
  };
}
