import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { type Case, messageTs } from '../cases/case.js';
import { keyOf } from '../cases/letters.js';
import type { Outbox } from '../cases/outbox.js';
import { PlainError, UsageError } from '../domain/errors.js';
import { failureOf } from './client.js';
import { patiently } from './reads.js';
import type { Scene } from './views/scene.js';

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
    const reply = await patiently(() => client.auth.test());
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

export function sceneOf({ url }: Workspace, outbox: Outbox): Scene {
  const permalink = (channel: string, ts: string, query = ''): string | null =>
    url ? new URL(`archives/${channel}/p${ts.replace('.', '')}${query}`, url).href : null;
  return {
    threadUrl: (c: Case) => permalink(c.channel, messageTs(c), `?thread_ts=${c.thread}&cid=${c.channel}`),
    cardUrl: (c: Case) => {
      const card = outbox.find(c.reviews.find(({ closed }) => !closed)?.id ?? keyOf('card', c.id));
      const ts = card?.parts[0]?.ts;
      return card && ts ? permalink(card.channel, ts) : null;
    },
  };
}
