import { h } from './dom.js';
import { broadcast, channelMention, decodeEntities, groupMention, link, userMention, withEmoji } from './inline.js';
import { formatTime } from './time.js';

const STYLE_TAGS = { '*': 'strong', _: 'em', '~': 's' };
const CODE = /`(?<code>[^`\n]+)`/.source;
const TOKEN = /<(?<token>[^<>\n]+)>/.source;
// A mark counts only at the edge of a word, so that 47 * 12 and file_name_here stay as they are.
const STYLED = /(?<![^\s([{"'*_~])(?<mark>[*_~])(?<inner>\S(?:[^\n]{0,3000}?\S)??)\k<mark>(?![^\s)\]}"'*_~.,;:!?-])/
  .source;
const INLINE = new RegExp(`${CODE}|${TOKEN}|${STYLED}`, 'g');
const QUOTE_MARK = /^(?:>|&gt;) ?/gm;
const QUOTED_LINES = /((?:^(?:>|&gt;).*(?:\n|$))+)/m;

/** Draws Slack's mrkdwn. */
export function mrkdwn(text) {
  return text.split(/\n?```\n?([\s\S]+?)\n?```\n?/).map((part, index) => {
    return index % 2 ? h('pre', {}, decodeEntities(part)) : withQuotes(part);
  });
}

/** Draws a text object of either type. */
export function textObject({ type, text, emoji }) {
  if (type === 'mrkdwn') return mrkdwn(text);
  return emoji === false ? text : withEmoji(text);
}

function withQuotes(text) {
  return text.split(QUOTED_LINES).map((part, index) => {
    return index % 2 ? h('blockquote', {}, inline(part.replace(QUOTE_MARK, '').trimEnd())) : inline(part);
  });
}

function inline(text) {
  const nodes = [];
  let position = 0;
  for (const match of text.matchAll(INLINE)) {
    nodes.push(words(text.slice(position, match.index)), drawMatch(match.groups));
    position = match.index + match[0].length;
  }
  return [...nodes, words(text.slice(position))];
}

function words(text) {
  return decodeEntities(withEmoji(text));
}

function drawMatch({ code, token, mark, inner }) {
  if (code) return h('code', {}, decodeEntities(code));
  return token ? drawToken(token) : h(STYLE_TAGS[mark], {}, inline(inner));
}

function drawToken(token) {
  const [target, label] = token.split(/\|(.*)/).map(decodeEntities);
  const [kind, argument, format] = target.split('^');
  if (target.startsWith('@')) return userMention(target.slice(1));
  if (target.startsWith('#')) return channelMention(target.slice(1));
  if (kind === '!subteam') return groupMention(argument);
  if (kind === '!date' && format) return formatTime(argument, format);
  if (/^!(here|channel|everyone)$/.test(target)) return broadcast(target.slice(1));
  return /^\w+:/.test(target) ? link(target, label || target) : decodeEntities(`<${token}>`);
}
