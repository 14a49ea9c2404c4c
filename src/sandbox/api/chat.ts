import type { Arguments } from '../rules/arguments.js';
import { readMessage } from '../rules/message.js';
import { SlackError } from '../slack-error.js';
import type { Message } from '../workspace/content.js';
import type { Channel } from '../workspace/directory.js';
import { type Wire, wireMessage } from '../workspace/wire.js';
import type { Workspace } from '../workspace/workspace.js';
import { PEOPLE } from '../workspace-seed.js';
import { type Installation, joinedChannel, type Methods, optionalText, TIER, visibleChannel } from './method.js';

export const chatMethods: Methods = {
  'chat.postMessage': { scope: 'chat:write', perMinute: TIER.special, run: postMessage },
  'chat.postEphemeral': { scope: 'chat:write', perMinute: TIER[4], run: postEphemeral },
  'chat.update': { scope: 'chat:write', perMinute: TIER[3], run: update },
  'chat.delete': { scope: 'chat:write', perMinute: TIER[3], run: remove },
  'chat.getPermalink': { perMinute: TIER.special, run: getPermalink },
};

function destination({ workspace, grants }: Installation, id: unknown): Channel {
  const person = workspace.directory.people.get(String(id));
  if (person) return workspace.directory.direct(person.id);
  return grants.scopes.has('chat:write.public') ? visibleChannel(workspace, id) : joinedChannel(workspace, id);
}

function postMessage(args: Arguments, installation: Installation): Wire {
  const { workspace } = installation;
  const channel = destination(installation, args.channel).id;
  const { content, treatment, warning } = readMessage(args, 'post');
  const threadTs = optionalText(args.thread_ts);
  const message = workspace.post({ ...content, channel, threadTs, user: PEOPLE.bot }, treatment);
  return { channel, ts: message.ts, message: wireMessage(workspace, message), warning };
}

function postEphemeral(args: Arguments, installation: Installation): Wire {
  const channel = destination(installation, args.channel);
  const visibleTo = String(args.user);
  if (!channel.members.has(visibleTo)) throw new SlackError('user_not_in_channel');
  const { content, treatment } = readMessage(args, 'post');
  const posting = { ...content, channel: channel.id, threadTs: optionalText(args.thread_ts), user: PEOPLE.bot };
  const message = installation.workspace.post({ ...posting, visibleTo }, { ...treatment, unfurls: false });
  return { message_ts: message.ts };
}

function lastingMessage(workspace: Workspace, channel: Channel, ts: unknown): Message {
  const message = workspace.message({ channel: channel.id, ts: String(ts) });
  if (message.visibleTo || message.tombstone) throw new SlackError('message_not_found');
  return message;
}

function ownMessage(workspace: Workspace, args: Arguments, refusal: string): Message {
  const channel = joinedChannel(workspace, args.channel);
  if (channel.archived) throw new SlackError('is_archived');
  const message = lastingMessage(workspace, channel, args.ts);
  if (message.user !== PEOPLE.bot) throw new SlackError(refusal);
  return message;
}

function update(args: Arguments, { workspace }: Installation): Wire {
  const previous = ownMessage(workspace, args, 'cant_update_message');
  if (workspace.directory.restrictions.noEdits) throw new SlackError('edit_window_closed');
  const { content, treatment, warning } = readMessage(args, 'update');
  const message = workspace.revise(previous, content, treatment);
  const { channel, ts, text } = message;
  return { channel, ts, text, message: wireMessage(workspace, message), warning };
}

function remove(args: Arguments, { workspace }: Installation): Wire {
  const message = ownMessage(workspace, args, 'cant_delete_message');
  if (workspace.directory.restrictions.noDeletes) throw new SlackError('cant_delete_message');
  workspace.remove(message);
  return { channel: message.channel, ts: message.ts };
}

function getPermalink(args: Arguments, { workspace, url }: Installation): Wire {
  const { channel, ts, threadTs } = lastingMessage(workspace, visibleChannel(workspace, args.channel), args.message_ts);
  const query = threadTs ? `?thread_ts=${threadTs}&cid=${channel}` : '';
  return { channel, permalink: `${url}archives/${channel}/p${ts.replace('.', '')}${query}` };
}
