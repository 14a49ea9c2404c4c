import { h } from './dom.js';
import { broadcast, channelMention, emoji, groupMention, link, userMention } from './inline.js';
import { formatTime } from './time.js';

const STYLE_TAGS = { code: 'code', bold: 'strong', italic: 'em', strike: 's', underline: 'u' };
const INDENT_PX = 24;

const ELEMENTS = {
  text: ({ text }) => text,
  link: ({ url, text }) => link(url, text),
  user: ({ user_id }) => userMention(user_id),
  usergroup: ({ usergroup_id }) => groupMention(usergroup_id),
  channel: ({ channel_id }) => channelMention(channel_id),
  broadcast: ({ range }) => broadcast(range),
  emoji: ({ name, unicode }) => emoji(name, unicode),
  date: ({ timestamp, format }) => formatTime(timestamp, format),
};

const PARTS = {
  rich_text_section: ({ elements }) => h('div', {}, elements.map(styled)),
  rich_text_quote: ({ elements }) => h('blockquote', {}, elements.map(styled)),
  rich_text_preformatted: ({ elements }) => h('pre', {}, elements.map(styled)),
  rich_text_list: list,
};

export function richText({ elements }) {
  return h('div.text', {}, elements.map(part));
}

function part(content) {
  return PARTS[content.type](content);
}

function styled(element) {
  let node = ELEMENTS[element.type](element);
  for (const [style, tag] of Object.entries(STYLE_TAGS)) if (element.style?.[style]) node = h(tag, {}, node);
  return node;
}

function list({ style, elements, indent = 0, offset = 0, border }) {
  const items = elements.map((item) => h('li', {}, part(item)));
  const element = style === 'ordered' ? h('ol', { start: offset + 1 }, items) : h('ul', {}, items);
  element.classList.add(`level-${indent % 3}`);
  element.style.marginLeft = `${indent * INDENT_PX}px`;
  return border ? h('blockquote', {}, element) : element;
}
