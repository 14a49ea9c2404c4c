import { z } from 'zod';
import { requireScope } from '../manifest.js';
import { type Arguments, flag, readArguments } from '../rules/arguments.js';
import { SlackError } from '../slack-error.js';
import { type Channel, type Directory, handleOf, kindOf } from '../workspace/directory.js';
import { type Wire, wireChannel, wirePerson } from '../workspace/wire.js';
import { APP, PEOPLE, TEAM } from '../workspace-seed.js';
import { type Installation, type Methods, TIER, visibleChannel } from './method.js';
import { pageOf } from './paging.js';

export const directoryMethods: Methods = {
  'auth.test': { perMinute: TIER.special, run: identify },
  'conversations.info': {
    perMinute: TIER[3],
    run: (args, installation) => ({ channel: wireChannel(describedChannel(args, installation)) }),
  },
  'conversations.members': {
    perMinute: TIER[4],
    run: (args, installation) => pageOf('members', [...describedChannel(args, installation).members], args),
  },
  'conversations.open': { scope: 'im:write', perMinute: TIER[3], run: openDirect },
  'users.conversations': { perMinute: TIER[3], run: listConversations },
  'users.info': {
    scope: 'users:read',
    perMinute: TIER[4],
    run: (args, { workspace }) => ({ user: wirePerson(workspace.directory.person(String(args.user))) }),
  },
  'users.list': {
    scope: 'users:read',
    perMinute: TIER[2],
    run: (args, { workspace }) => {
      const members = [...workspace.directory.people.values()].filter(({ outsider }) => !outsider);
      return pageOf('members', members.map(wirePerson), args);
    },
  },
  'usergroups.list': {
    scope: 'usergroups:read',
    perMinute: TIER[2],
    run: (_args, installation) => ({
      usergroups: [...groupsOf(installation)].map(([id, { handle }]) => ({ id, handle })),
    }),
  },
  'usergroups.users.list': { scope: 'usergroups:read', perMinute: TIER[2], run: listGroup },
};

const KINDS: Record<string, string> = { public_channel: 'channels', private_channel: 'groups', im: 'im', mpim: 'mpim' };
const listSchema = z.object({
  user: z.string().default(PEOPLE.bot),
  types: z.string().default('public_channel'),
  exclude_archived: flag,
});

function identify(_args: Arguments, { workspace, url }: Installation): Wire {
  const user = handleOf(workspace.directory.person(PEOPLE.bot));
  const ids = { team_id: TEAM.id, user_id: PEOPLE.bot, bot_id: APP.botId };
  return { url, team: TEAM.name, user, ...ids, is_enterprise_install: false };
}

function describedChannel(args: Arguments, { workspace, grants }: Installation): Channel {
  const channel = visibleChannel(workspace, args.channel);
  requireScope(grants, `${kindOf(channel)}:read`);
  return channel;
}

function openDirect(args: Arguments, { workspace: { directory } }: Installation): Wire {
  if (!args.users) throw new SlackError('users_list_not_supplied');
  const person = directory.person(String(args.users));
  if (person.deleted) throw new SlackError('user_disabled');
  if (person.bot) throw new SlackError('cannot_dm_bot');
  return { channel: wireChannel(directory.direct(person.id)) };
}

function listConversations(args: Arguments, { workspace: { directory }, grants }: Installation): Wire {
  const { user, types, exclude_archived } = readArguments(listSchema, args);
  const kinds = types.split(',').map((type) => KINDS[type.trim()]);
  for (const kind of kinds) {
    if (!kind) throw new SlackError('invalid_types');
    requireScope(grants, `${kind}:read`);
  }
  const channels = [...directory.channels.values()]
    .filter((channel) => channel.members.has(user) && directory.canRead(PEOPLE.bot, channel))
    .filter((channel) => kinds.includes(kindOf(channel)) && !(exclude_archived && channel.archived));
  return pageOf('channels', channels.map(wireChannel), args);
}

function groupsOf({ workspace: { directory } }: Installation): Directory['groups'] {
  if (directory.restrictions.freePlan) throw new SlackError('plan_upgrade_required');
  return directory.groups;
}

function listGroup(args: Arguments, installation: Installation): Wire {
  const group = groupsOf(installation).get(String(args.usergroup));
  if (!group) throw new SlackError('no_such_subteam');
  return { users: group.members };
}
