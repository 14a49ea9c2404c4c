import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { WebClient } from '@slack/web-api';
import { UsageError } from '../../domain/errors.js';
import { clientOptions } from '../../slack/client.js';
import { createAppLink, manifestFor } from '../../slack/manifest.js';
import { type Found, Names } from '../../slack/names.js';
import { identify } from '../../slack/workspace.js';
import { logFor } from '../bot/log.js';
import { print } from '../output.js';
import type { Environment } from '../settings.js';
import { loadPolicyFor } from '../wiring/policy.js';
import { askSetting, readAddress, type Setup } from './setup.js';

const MANIFEST = 'slack-manifest.yml';

export async function writeManifest({ dialogue, flags, env }: Setup): Promise<void> {
  const written = existsSync(MANIFEST) ? readFileSync(MANIFEST, 'utf8') : null;
  const address = flags.url ?? /request_url: (\S+)/.exec(written ?? '')?.[1];
  const manifest = manifestFor(
    address ? `${readAddress(address).replace(/\/(slack\/events\/?)?$/, '')}/slack/events` : null,
  );
  const text = manifest.toString({ lineWidth: 0 });
  const writes = written === null || (written !== text && (await dialogue.mayReplace(MANIFEST)));
  if (writes) writeFileSync(MANIFEST, text);
  print(`${writes ? 'Wrote' : 'Kept'} ${MANIFEST}, which describes the Slack app.`);
  if (env.SLACK_BOT_TOKEN ?? flags.botToken) {
    if (writes && written) print('Paste it under App Manifest in the app’s settings, and reinstall the app.');
    return;
  }
  print(`
In Slack:
1. Create the app from this link, which fills in the manifest:

${createAppLink(manifest)}

2. Under OAuth & Permissions, install it and copy the Bot User OAuth Token.
3. Under Basic Information, ${address ? 'copy the Signing Secret' : 'generate an App-Level Token with the scope connections:write'}.
4. Make a private channel for compliance, add the officers, and type /invite @Countersign there.
`);
}

export async function askForBotToken(setup: Setup): Promise<void> {
  const read = async (token: string): Promise<string> => {
    await identify(clientFor(setup.env, startingWith('xoxb-', token))).catch((error: unknown) => {
      throw error instanceof UsageError
        ? new UsageError('Slack refused that token. Copy it again from OAuth & Permissions.')
        : error;
    });
    return token;
  };
  const text = 'The Bot User OAuth Token, or Enter to come back to it';
  await askSetting(setup, 'SLACK_BOT_TOKEN', { text, given: setup.flags.botToken, secret: true, read });
}

export async function askForEventsSecret(setup: Setup): Promise<void> {
  const { flags, env } = setup;
  if (!env.SLACK_BOT_TOKEN) {
    if (flags.appToken ?? flags.signingSecret) throw new UsageError('Give --bot-token too.');
    return;
  }
  const overHttp =
    flags.signingSecret ?? env.SLACK_SIGNING_SECRET ?? readFileSync(MANIFEST, 'utf8').includes('request_url');
  if (overHttp && flags.appToken === undefined) {
    const question = { text: 'The Signing Secret', given: flags.signingSecret, secret: true, read: String };
    return askSetting(setup, 'SLACK_SIGNING_SECRET', question);
  }
  const read = (token: string): string => startingWith('xapp-', token);
  await askSetting(setup, 'SLACK_APP_TOKEN', {
    text: 'The App-Level Token',
    given: flags.appToken,
    secret: true,
    read,
  });
}

export async function findOfficers(setup: Setup): Promise<void> {
  const { flags, env } = setup;
  if (!env.SLACK_BOT_TOKEN) {
    if (flags.channel ?? flags.approvers ?? flags.auditors) throw new UsageError('Finding names needs --bot-token.');
    return;
  }
  const names = new Names(clientFor(env, env.SLACK_BOT_TOKEN));
  const channel = async (typed: string): Promise<Found[]> => [await names.reviewChannel(typed)];
  const people = async (typed: string): Promise<Found[]> => {
    const found: Found[] = [];
    for (const name of typed.split(/[,;]/)) if (name.trim()) found.push(await names.personOrGroup(name.trim()));
    return found;
  };
  const { tiers, auditors } = loadPolicyFor({ COUNTERSIGN_POLICY: env.COUNTERSIGN_POLICY });
  const questions = [
    {
      name: 'COMPLIANCE_CHANNEL',
      text: 'The compliance channel',
      given: flags.channel,
      find: channel,
      inPolicy: tiers.every((tier) => tier.channel),
    },
    {
      name: 'APPROVERS',
      text: 'The officers who approve: two or more names, or a user group',
      given: flags.approvers,
      find: people,
      inPolicy: tiers.every((tier) => tier.approvers.length > 0),
    },
    {
      name: 'AUDITORS',
      text: 'The auditors who may export, if any',
      given: flags.auditors,
      find: people,
      inPolicy: auditors.length > 0,
    },
  ];
  for (const { name, text, given, find, inPolicy } of questions) {
    if (inPolicy && given)
      throw new UsageError(`${env.COUNTERSIGN_POLICY} comes before ${name}, so make the change there.`);
    const read = async (typed: string): Promise<string> => {
      const found = await find(typed);
      for (const { id, label } of found) print(`  Found ${label}: ${id}`);
      return [...new Set(found.map(({ id }) => id))].join(',');
    };
    if (!inPolicy) await askSetting(setup, name, { text, given, read });
  }
}

function clientFor(env: Environment, token: string): WebClient {
  return new WebClient(token, clientOptions(env.SLACK_API_URL, logFor({ LOG_LEVEL: 'silent' })));
}

function startingWith(start: string, token: string): string {
  if (token.startsWith(start) && /^[\w.-]+$/.test(token)) return token;
  throw new UsageError(`That is not the token: it starts with ${start} and has no spaces.`);
}
