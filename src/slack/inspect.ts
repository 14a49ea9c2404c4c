import { WebClient } from '@slack/web-api';
import { unfitForReview } from '../cases/directory.js';
import type { Log } from '../domain/log.js';
import type { Policy, Tier } from '../policy/policy.js';
import { clientOptions, failureOf } from './client.js';
import { SLACK_PACE, type SlackAccess } from './connection.js';
import { SlackDirectory } from './directory.js';
import { missingScopes } from './manifest.js';
import { withRetries } from './reads.js';
import { identify, tokenRefused } from './workspace.js';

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
  const unlisted = (error: unknown): string[] => [`Slack would not describe the officers (${causeOf(error)}).`];
  problems.push(...(await idProblems(directory, policy).catch(unlisted)));
  for (const tier of policy.tiers) {
    const found = await tierProblems(directory, tier).catch((error: unknown) => [
      `Slack would not describe the channel ${tier.channel} or its approvers (${causeOf(error)}). Check the ids, and invite the bot to the channel.`,
    ]);
    problems.push(...found);
  }
  return [...new Set(problems)];
}

/** An id that names nobody is passed over when the bot runs, so it is found here. */
async function idProblems(directory: SlackDirectory, { tiers, auditors }: Policy): Promise<string[]> {
  const problems: string[] = [];
  for (const id of new Set([...tiers.flatMap((tier) => [...tier.approvers, ...tier.escalateTo]), ...auditors])) {
    if ((await directory.people([id])).length > 0) continue;
    problems.push(
      id.startsWith('S')
        ? `The user group ${id} is empty or unknown, or the workspace is on Slack’s free plan, which has none. Correct the id, or name the people.`
        : `${id} is not an active person in this workspace. Correct or remove the id.`,
    );
  }
  return problems;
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

  const called = await directory.people(escalateTo);
  const outside = [...new Set([...people, ...called])].filter((id) => !members.has(id));
  return [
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
