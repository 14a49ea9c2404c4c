import { readFileSync } from 'node:fs';
import { WebClient } from '@slack/web-api';
import { parse } from 'yaml';
import { z } from 'zod';
import { unfitForReview } from '../cases/directory.js';
import type { Log } from '../domain/log.js';
import { packagePath } from '../domain/package-path.js';
import type { Policy, Tier } from '../policy/policy.js';
import { clientOptions, failureOf } from './client.js';
import { SLACK_PACE, type SlackAccess } from './connection.js';
import { SlackDirectory } from './directory.js';
import { withRetries } from './reads.js';
import { identify, tokenRefused } from './workspace.js';

const manifest = z.object({ oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }) });

/** What is wrong with the app's set-up in Slack, each with its remedy. It posts nothing and takes no events. */
export async function setupProblems(access: SlackAccess, policy: Policy, log: Log): Promise<string[]> {
  const client = new WebClient(access.botToken, clientOptions(access.apiUrl, log));
  const workspace = await identify(client);
  const directory = new SlackDirectory(client, workspace, SLACK_PACE.freshness);
  const problems = missingScopes(workspace.scopes, policy);
  if (access.mode === 'socket') {
    const appClient = new WebClient(access.appToken, clientOptions(access.apiUrl, log));
    await withRetries(() => appClient.apps.connections.open()).catch((error: unknown) => {
      problems.push(tokenRefused('SLACK_APP_TOKEN', causeOf(error)).message);
    });
  }
  for (const tier of policy.tiers) {
    const found = await tierProblems(directory, tier).catch((error: unknown) => [
      `Slack would not describe the channel ${tier.channel} or its approvers (${causeOf(error)}). Check the ids, and invite the bot to the channel.`,
    ]);
    problems.push(...found);
  }
  return [...new Set(problems)];
}

function missingScopes(granted: string[], { tiers, auditors }: Policy): string[] {
  const usesGroups = [...auditors, ...tiers.flatMap(({ approvers }) => approvers)].some((id) => id.startsWith('S'));
  const wanted = manifest.parse(parse(readFileSync(packagePath('manifest.yml'), 'utf8'))).oauth_config.scopes.bot;
  const missing = wanted.filter((scope) => !granted.includes(scope) && (usesGroups || scope !== 'usergroups:read'));
  if (granted.length === 0 || missing.length === 0) return [];
  return [`The app lacks the scopes ${missing.join(', ')}. Update it from manifest.yml and reinstall it.`];
}

async function tierProblems(directory: SlackDirectory, tier: Tier): Promise<string[]> {
  const { name, channel, approvers, quorum, escalateTo } = tier;
  if (!channel) return [];
  const unfit = unfitForReview(await directory.channel(channel));
  if (unfit)
    return [
      `The compliance channel ${channel} cannot be used: ${unfit}. Use a private, unshared channel and invite the bot.`,
    ];

  const people = await directory.people(approvers);
  const members = new Set(await directory.members(channel));

  const unknown = approvers.filter((id) => !id.startsWith('S') && !people.includes(id));
  const called = await directory.people(escalateTo);
  const outside = [...new Set([...people, ...called])].filter((id) => !members.has(id));
  return [
    ...unknown.map((id) => `The approver ${id} is not an active person in this workspace. Correct or remove the id.`),
    ...outside.map((id) => `The officer ${id} is not in ${channel}, and so sees no cards. Invite them.`),
    ...(people.length < quorum
      ? [`The tier "${name}" needs ${quorum} approvers and has ${people.length}. Add approvers or lower its quorum.`]
      : []),
  ];
}

function causeOf(error: unknown): string {
  const failure = failureOf(error);
  if (!failure) throw error;
  return failure.cause;
}
