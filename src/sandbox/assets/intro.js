import { h } from './dom.js';
import { channelIcon, channelName } from './people.js';

const TOUR = [
  [
    'Ask as Employee',
    'Mention @Countersign, or pick a question below. A routine answer comes at once, with its sources.',
  ],
  [
    'Review as Officer',
    'A high-stakes answer, such as the capital ratio, is held in #compliance until an officer decides.',
  ],
  ['Export as Auditor', 'Type /countersign export for a record of every step, which can be verified without the bot.'],
];

/** What stands above a conversation's first message. */
export function intro(channel) {
  const purpose = purposeOf(channel);
  const title = h('h2', {}, channelIcon(channel), channelName(channel));
  return h('div.intro', {}, title, purpose ? h('p', {}, purpose) : h('ol.tour', {}, TOUR.map(step)));
}

function step([title, text]) {
  return h('li', {}, h('strong', {}, title), text);
}

function purposeOf({ directWith, shared, private: isPrivate }) {
  if (directWith) return 'Ask a question here; no mention is needed. Private answers and exports arrive here too.';
  if (isPrivate) return 'Only officers can read this channel. A held answer waits here until one of them decides.';
  if (shared) return 'People from another firm can read this channel, so by default the bot does not answer here.';
  return undefined;
}
