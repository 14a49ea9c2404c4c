import { drawBlocks } from './blocks.js';
import { confirmed } from './dialogs.js';
import { h, icon, iconButton } from './dom.js';
import { decodeEntities } from './inline.js';
import { mrkdwn } from './mrkdwn.js';
import { avatar, personOf } from './people.js';
import { act, go, screen } from './store.js';
import { formatTime } from './time.js';

export function drawMessage(message, { inThread }) {
  const { channel, ts, text, blocks, files = [], visibleTo, tombstone } = message;
  const body = h(
    'div.message-body',
    {},
    visibleTo && h('div.only-you', {}, icon('eye'), 'Only visible to you'),
    !tombstone && byline(message),
    blocks ? drawBlocks(blocks, { channel, ts }) : h('div.text', {}, mrkdwn(text), editedMark(message)),
    files.map(attachment),
    !inThread && message.replies > 0 && threadSummary(message),
  );
  const element = h('article.message', {}, avatar(message.user), body, tools(message, inThread));
  element.classList.toggle('ephemeral', Boolean(visibleTo));
  element.classList.toggle('tombstone', Boolean(tombstone));
  return element;
}

export function countOfReplies(count) {
  return count === 1 ? '1 reply' : `${count} replies`;
}

function byline({ user, ts }) {
  const { name, bot } = personOf(user);
  const time = h('time', { title: formatTime(ts, '{date_long} at {time_secs}') }, formatTime(ts, '{time}'));
  return h('div.byline', {}, h('strong', {}, name), bot && h('span.tag', {}, 'APP'), time);
}

function editedMark({ editedTs, user }) {
  return editedTs && user !== screen.bot && h('small', {}, ' (edited)');
}

function attachment({ id, name, title, mimetype, size }) {
  const href = `/files/${id}`;
  const about = h('span', {}, h('strong', {}, title), h('small', {}, `${sizeOf(size)} · Download`));
  const download = h('a.file', { href, download: name }, icon('file'), about);
  if (!mimetype.startsWith('image/')) return download;
  const enlarge = () => confirmed({ title, body: h('img.full-picture', { src: href, alt: title }), close: 'Close' });
  const picture = h('img.picture', { src: href, alt: title });
  return [h('button.preview', { type: 'button', title: 'Enlarge', onclick: enlarge }, picture), download];
}

function sizeOf(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function threadSummary({ ts, replies, repliers, latestReply, unread }) {
  return h(
    'button.thread-summary',
    { type: 'button', onclick: () => go({ thread: ts }) },
    repliers.map(avatar),
    h('strong', {}, countOfReplies(replies)),
    unread && h('span.badge', {}, 'New'),
    h('small', {}, `Last reply ${formatTime(latestReply, 'at {time}')}`),
  );
}

function tools(message, inThread) {
  const own = message.user === screen.place.person;
  const buttons = [
    !inThread && !message.visibleTo && iconButton('reply', 'Reply in thread', () => go({ thread: message.ts })),
    !message.visibleTo &&
      !message.tombstone &&
      iconButton('eye', 'Ask Countersign', () => act({ type: 'shortcut', message })),
    own && iconButton('edit', 'Edit message', () => edit(message)),
    own && iconButton('remove', 'Delete message', () => remove(message)),
  ];
  return buttons.some(Boolean) && h('div.tools', {}, buttons);
}

async function edit({ channel, ts, text }) {
  const body = h('textarea.field', { value: asTyped(text), ariaLabel: 'Message text', autofocus: true });
  if (await confirmed({ title: 'Edit message', body, submit: 'Save' })) {
    await act({ type: 'edit', message: { channel, ts }, text: body.value });
  }
}

async function remove({ channel, ts, text }) {
  const body = h('blockquote.text', {}, mrkdwn(text));
  if (await confirmed({ title: 'Delete this message?', body, submit: 'Delete', style: 'danger' })) {
    await act({ type: 'remove', message: { channel, ts } });
  }
}

/** A message's text as its author would type it again. */
function asTyped(text) {
  const typed = text.replace(/<([^<>|]+)(?:\|([^<>]*))?>/g, (_token, target, label) => {
    if (target.startsWith('@')) return `@${personOf(target.slice(1)).handle}`;
    if (target.startsWith('#')) return `#${label}`;
    return label ?? target.replace(/^!/, '@');
  });
  return decodeEntities(typed);
}
