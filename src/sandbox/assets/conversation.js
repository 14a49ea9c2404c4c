import { drawBlocks } from './blocks.js';
import { drawComposer } from './composer.js';
import { h, iconButton, show } from './dom.js';
import { intro } from './intro.js';
import { countOfReplies, drawMessage } from './message.js';
import { openHome } from './navigation.js';
import { channelIcon, channelName, channelOf, personOf } from './people.js';
import { followNewest, returnToNewest } from './scrolling.js';
import { act, go, screen } from './store.js';
import { formatTime } from './time.js';

const byId = (id) => document.getElementById(id);

/** Set from asking until the bot replies, so that the thread opens by itself. */
let asking;
let homeAskedFor;

export function drawConversation() {
  const { person, home } = screen.place;
  const channel = channelOf(screen.place.channel);
  const list = byId('messages');
  const drawSurroundings = () => {
    show(byId('heading'), [[[channel, home], () => heading(channel, home)]]);
    show(byId('composer'), home ? [] : footerParts(channel));
    drawThread(channel);
  };
  if (home) {
    drawSurroundings();
    showHome(list);
    return;
  }
  // The surroundings are drawn within, since opening a thread rewraps the channel beside it.
  followNewest(list, [person, channel.id], screen.messages.at(-1)?.ts, () => {
    drawSurroundings();
    show(list, [[channel.id, () => intro(channel)], ...datedMessages()]);
  });
  openAnsweredThread();
}

function heading(channel, home) {
  const title = h('h1', {}, channelIcon(channel), channelName(channel));
  if (!channel.directWith) {
    return h('div.heading', {}, title, h('p', {}, channel.topic), h('small', {}, `${channel.members} members`));
  }
  const tab = (label, selected, onclick) =>
    h('button', { role: 'tab', ariaSelected: String(selected), onclick }, label);
  const tabs = [tab('Home', home, () => openHome(channel.id)), tab('Messages', !home, () => go({ home: false }))];
  return h('div.heading', {}, title, h('div.tabs', { role: 'tablist' }, tabs));
}

function showHome(list) {
  const view = screen.homeView;
  // Slack tells the app when its Home is looked at, and after a restart the sandbox has no earlier one to show.
  const wanted = !view && screen.connected ? screen.place.person : undefined;
  if (wanted && wanted !== homeAskedFor) void act({ type: 'openHome' });
  homeAskedFor = wanted;
  const draw = () => h('div.home', {}, view ? drawBlocks(view.blocks, view.id) : h('p.context', {}, 'Loading…'));
  const top = list.querySelector('.home') ? list.scrollTop : 0;
  show(list, [[['home', view?.hash], draw]]);
  list.scrollTop = top;
  returnToNewest(list);
}

function messagePart(message, inThread) {
  return [[screen.place.person, message], () => drawMessage(message, { inThread })];
}

function datedMessages() {
  let lastDay;
  return screen.messages.flatMap((message) => {
    const day = formatTime(message.ts, '{date_long_pretty}');
    const divider = day === lastDay ? [] : [[day, () => h('div.day', {}, h('span', {}, day))]];
    lastDay = day;
    return [...divider, messagePart(message, false)];
  });
}

function footerParts(channel) {
  const { person } = screen.place;
  const placeholder = channel.directWith ? 'Message Countersign' : `Message #${channel.name}`;
  const onSent = ({ isCommand }) => (isCommand ? showNewest(byId('messages')) : startAsking());
  const composer = () => drawComposer({ channel: channel.id, placeholder, onSent });
  const isAsked = (question) => screen.messages.some(({ text }) => text.includes(question));
  const questions = channel.private || channel.shared ? [] : screen.suggestions.filter((each) => !isAsked(each));
  return [
    [[channel.id, questions], () => suggestions(channel, questions)],
    [[person, channel.id], composer],
  ];
}

function suggestions(channel, questions) {
  const mention = channel.directWith ? '' : `@${personOf(screen.bot).handle} `;
  const ask = async (question) => {
    if (await act({ type: 'say', channel: channel.id, text: mention + question, suggested: true })) startAsking();
  };
  const buttons = questions.map((text) => h('button', { type: 'button', title: text, onclick: () => ask(text) }, text));
  return h('div.suggestions', { hidden: questions.length === 0 }, h('small', {}, 'Try asking'), buttons);
}

function startAsking() {
  const { person, channel } = screen.place;
  asking = { person, channel };
  showNewest(byId('messages'));
}

function showNewest(list) {
  returnToNewest(list);
  void go({});
}

function openAnsweredThread() {
  const { person, channel } = screen.place;
  if (asking?.person !== person || asking.channel !== channel) asking = undefined;
  const question = asking && screen.messages.findLast(({ user }) => user === person);
  if (!question?.replies) return;
  asking = undefined;
  void go({ thread: question.ts });
}

function drawThread(channel) {
  const { person, thread } = screen.place;
  const [parent, ...replies] = screen.thread;
  const place = [person, channel.id, thread];
  const list = byId('replies');
  byId('thread').hidden = !parent;
  if (!parent) {
    returnToNewest(list);
    return;
  }
  const onSent = () => showNewest(list);
  const composer = () => drawComposer({ channel: channel.id, thread, placeholder: 'Reply…', onSent });
  show(byId('thread-heading'), [[channel.id, () => threadHeading(channel)]]);
  show(byId('thread-composer'), [[place, composer]]);
  const count = [replies.length, () => h('div.reply-count', {}, countOfReplies(replies.length))];
  const parts = [messagePart(parent, true), count, ...replies.map((reply) => messagePart(reply, true))];
  followNewest(list, place, replies.at(-1)?.ts, () => show(list, parts));
}

function threadHeading(channel) {
  const close = iconButton('close', 'Close thread', () => go({ thread: undefined }));
  const where = channel.directWith ? channelName(channel) : `#${channel.name}`;
  return h('div.heading', {}, h('h1', {}, 'Thread'), h('p', {}, where), close);
}
