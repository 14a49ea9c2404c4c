import { h, show } from './dom.js';
import { avatar, channelIcon, channelName, personOf } from './people.js';
import { act, go, online, screen, switchTo } from './store.js';

export function drawNavigation() {
  const { roles, channels, place } = screen;
  const role = (each) => [[each, each.id === place.person], () => roleButton(each)];
  show(document.getElementById('roles'), [['label', () => h('span', {}, 'View as')], ...roles.map(role)]);

  const heading = (text) => [text, () => h('h2', {}, text)];
  const row = (channel) => [[channel, channel.id === place.channel], () => channelButton(channel)];
  show(document.getElementById('sidebar'), [
    heading('Channels'),
    ...channels.filter((channel) => !channel.directWith).map(row),
    heading('Apps'),
    ...channels.filter((channel) => channel.directWith).map(row),
    [[place.person, online, screen.connected], status],
  ]);
}

export async function openHome(channel) {
  await Promise.all([go({ channel, thread: undefined, home: true }), act({ type: 'openHome' })]);
}

function badge(count) {
  return count > 0 && h('span.badge', { title: `${count} unread` }, String(count));
}

function roleButton({ id, unread }) {
  const current = id === screen.place.person;
  const onclick = async () => {
    await switchTo(id);
    if (screen.place.home) await act({ type: 'openHome' });
  };
  const { name } = personOf(id);
  const properties = { type: 'button', ariaLabel: name, ariaPressed: String(current), onclick };
  return h('button', properties, avatar(id), h('span.role-name', {}, name), !current && badge(unread));
}

function channelButton(channel) {
  const onclick = () => go({ channel: channel.id, thread: undefined, home: false });
  const name = channelName(channel);
  const properties = {
    type: 'button',
    ariaLabel: name,
    ariaCurrent: String(channel.id === screen.place.channel),
    onclick,
  };
  const button = h('button', properties, channelIcon(channel), h('span.name', {}, name), badge(channel.unread));
  button.classList.toggle('unread', channel.unread > 0);
  return button;
}

function status() {
  const { id, name, title } = personOf(screen.place.person);
  const botState = screen.connected ? 'The bot is connected' : 'The bot is not connected';
  const state = h(
    online && screen.connected ? 'p.state.up' : 'p.state',
    {},
    online ? botState : 'The sandbox has stopped',
  );
  return h(
    'footer',
    {},
    h('div.you', {}, avatar(id), h('span', {}, h('strong', {}, name), h('small', {}, title))),
    state,
  );
}
