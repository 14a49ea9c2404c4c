// The workspace's things in the shapes that Slack sends.
import { APP, CHANNELS, OUTSIDE_TEAM_ID, PEOPLE, TEAM } from '../workspace-seed.js';
import type { FileInfo, Message, View } from './content.js';
import { type Channel, handleOf, type Person } from './directory.js';
import type { Workspace } from './workspace.js';

export type Wire = Record<string, unknown>;

export function teamOf(person: Person | undefined): string {
  return person?.outsider ? OUTSIDE_TEAM_ID : TEAM.id;
}

export function wireMessage(workspace: Workspace, message: Message): Wire {
  const { ts, user, text, blocks, files, attachments, metadata, editedTs } = message;
  const author = workspace.directory.people.get(user);
  return {
    type: 'message',
    ts,
    user,
    text,
    blocks,
    files: files?.map((file) => wireFile(workspace, file)),
    attachments,
    metadata,
    team: teamOf(author),
    ...(editedTs && { edited: { user, ts: editedTs } }),
    ...(message.tombstone && { subtype: 'tombstone', hidden: true }),
    ...(user === PEOPLE.bot && { app_id: APP.id }),
    ...((author?.bot || author?.throughApp) && { bot_id: user === PEOPLE.bot ? APP.botId : `B${user.slice(1)}` }),
    ...threadFields(workspace, message),
  };
}

export function wireFile({ url }: Workspace, { id, name, title, mimetype, size }: FileInfo): Wire {
  const address = `${url}files-pri/${id}/${encodeURIComponent(name.toWellFormed())}`;
  return { id, name, title, mimetype, size, mode: 'hosted', is_external: false, url_private: address };
}

function threadFields({ messages }: Workspace, { channel, ts, threadTs }: Message): Wire {
  if (threadTs) return { thread_ts: threadTs, parent_user_id: messages.get({ channel, ts: threadTs })?.user };
  const replies = messages.list(channel, ts);
  if (replies.length === 0) return {};
  const reply_users = [...new Set(replies.map(({ user }) => user))].slice(0, 5);
  return { thread_ts: ts, reply_count: replies.length, reply_users, latest_reply: replies.at(-1)?.ts };
}

export function wireChannel(channel: Channel): Wire {
  const common = { id: channel.id, is_archived: Boolean(channel.archived), context_team_id: TEAM.id };
  if (channel.directWith) return { ...common, is_im: true, user: channel.directWith };
  return {
    ...common,
    name: channel.name,
    is_channel: true,
    is_im: false,
    is_mpim: false,
    is_general: channel.id === CHANNELS.general,
    is_private: Boolean(channel.private),
    is_shared: Boolean(channel.shared),
    is_ext_shared: Boolean(channel.shared),
    is_pending_ext_shared: Boolean(channel.pendingShared),
    is_member: channel.members.has(PEOPLE.bot),
    topic: { value: channel.topic ?? '' },
  };
}

export function wirePerson(person: Person): Wire {
  return {
    id: person.id,
    team_id: teamOf(person),
    name: handleOf(person),
    real_name: person.name,
    profile: { real_name: person.name, display_name: person.name, title: person.title ?? '' },
    tz: 'UTC',
    deleted: Boolean(person.deleted),
    is_bot: Boolean(person.bot),
    is_restricted: Boolean(person.guest),
    is_ultra_restricted: false,
  };
}

export function wireView(view: View, values: Wire = {}): Wire {
  const owner = { team_id: TEAM.id, app_id: APP.id, bot_id: APP.botId };
  return { callback_id: '', private_metadata: '', ...view, ...owner, state: { values } };
}
