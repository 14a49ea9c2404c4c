// The pieces that mrkdwn and rich text have in common.
import { h } from './dom.js';
import { channelOf, groupHandle, personOf } from './people.js';
import { go, placeOfPermalink, screen, toast } from './store.js';

const EMOJI = new Map([
  ['white_check_mark', '✅'],
  ['heavy_check_mark', '✔️'],
  ['x', '❌'],
  ['warning', '⚠️'],
  ['no_entry', '⛔'],
  ['no_entry_sign', '🚫'],
  ['hourglass', '⌛'],
  ['hourglass_flowing_sand', '⏳'],
  ['lock', '🔒'],
  ['mag', '🔍'],
  ['memo', '📝'],
  ['page_facing_up', '📄'],
  ['information_source', 'ℹ️'],
  ['rotating_light', '🚨'],
  ['+1', '👍'],
  ['-1', '👎'],
]);

export function emoji(name, unicode) {
  if (!/^[\da-f]{1,5}(-[\da-f]{1,5})*$/i.test(unicode ?? '')) return EMOJI.get(name) ?? `:${name}:`;
  return String.fromCodePoint(...unicode.split('-').map((point) => Number.parseInt(point, 16)));
}

export function withEmoji(text) {
  return text.replace(/:([\w+-]+):/g, (_code, name) => emoji(name));
}

export function decodeEntities(text) {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

export function userMention(id) {
  return h(id === screen.place.person ? 'span.mention.me' : 'span.mention', {}, `@${personOf(id).name}`);
}

export function groupMention(id) {
  return h('span.mention', {}, `@${groupHandle(id)}`);
}

export function broadcast(range) {
  return h('span.mention.me', {}, `@${range}`);
}

export function channelMention(id) {
  const channel = channelOf(id);
  if (!channel) return h('span.mention', {}, 'private channel');
  const onclick = () => go({ channel: id, thread: undefined, home: false });
  return h('button.mention', { type: 'button', onclick }, channel.directWith ? 'direct message' : `#${channel.name}`);
}

/** Only web and mail addresses become links: `javascript:` and the like stay text. */
export function link(address, label = address) {
  if (!isSafe(address)) return h('span', {}, label);
  const onclick = (event) => {
    event.preventDefault();
    follow(address);
  };
  return h('a', { href: address, title: address, rel: 'noreferrer', onclick }, label);
}

export function follow(address) {
  if (!isSafe(address)) return;
  const place = placeOfPermalink(new URL(address));
  if (!place) window.open(address, '_blank', 'noreferrer');
  else if (channelOf(place.channel)) void go(place);
  else toast('That message is in a conversation that you are not part of.');
}

function isSafe(address) {
  return /^(https?|mailto):/i.test(address) && URL.canParse(address);
}
