import { h, icon } from './dom.js';
import { screen } from './store.js';

const AVATAR_COLOURS = 5;

export function personOf(id) {
  return screen.people.find((person) => person.id === id) ?? { id, name: 'Unknown', handle: id };
}

export function channelOf(id) {
  return screen.channels.find((channel) => channel.id === id);
}

export function groupHandle(id) {
  return screen.groups.find((group) => group.id === id)?.handle ?? id;
}

export function avatar(id) {
  if (id === screen.bot) return h('img.avatar', { src: '/assets/icon.svg', alt: '' });
  const index = screen.people.findIndex((person) => person.id === id);
  if (index < 0) return h('span.avatar', {}, icon('remove'));
  const initials = personOf(id)
    .name.split(' ')
    .map((word) => word.charAt(0).toUpperCase());
  return h(`span.avatar.colour-${index % AVATAR_COLOURS}`, { ariaHidden: 'true' }, initials.slice(0, 2));
}

export function channelIcon(channel) {
  if (channel.directWith) return avatar(screen.bot);
  if (channel.shared) return icon('shared');
  return icon(channel.private ? 'lock' : 'channel');
}

export function channelName(channel) {
  return channel.directWith ? personOf(screen.bot).name : channel.name;
}
