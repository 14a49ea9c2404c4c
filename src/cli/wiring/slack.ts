import { z } from 'zod';
import { UsageError } from '../../domain/errors.js';
import type { SlackAccess } from '../../slack/connection.js';
import { type Environment, readSettings } from '../settings.js';
import { proxyFor } from './proxy.js';

const SETTINGS = {
  SLACK_BOT_TOKEN: z.string().optional(),
  SLACK_APP_TOKEN: z.string().optional(),
  SLACK_SIGNING_SECRET: z.string().optional(),
  SLACK_API_URL: z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' }).optional(),
};

/** Null when there is no Slack token at all. Half a set of tokens is a mistake, never a reason to run the sandbox. */
export function slackAccessFor(env: Environment): SlackAccess | null {
  const settings = readSettings(env, SETTINGS);
  const { SLACK_BOT_TOKEN: botToken, SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = settings;
  if (!botToken && !appToken && !signingSecret) return null;
  if (!botToken) throw new UsageError('SLACK_BOT_TOKEN is missing. It starts with xoxb-: see docs/slack.md.');
  if (botToken.startsWith('xapp-'))
    throw new UsageError('SLACK_BOT_TOKEN holds an app token. The bot’s token starts with xoxb-.');
  const common = { botToken, apiUrl: settings.SLACK_API_URL, dispatcher: proxyFor(env) };
  if (appToken) return { mode: 'socket', appToken, ...common };
  if (signingSecret) return { mode: 'http', signingSecret, ...common };
  throw new UsageError(
    'Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode: see docs/slack.md.',
  );
}
