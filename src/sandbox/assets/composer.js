import { Completion } from './completion.js';
import { h, icon, iconButton } from './dom.js';
import { act, screen } from './store.js';
import { attachmentList } from './uploads.js';

/** What is half-typed in each place, so that it is there on coming back. */
const unsent = new Map();

/** The box in which a person writes. */
export function drawComposer({ channel, thread, placeholder, onSent }) {
  const place = [screen.place.person, channel, thread].join();
  const { value = '' } = unsent.get(place)?.box ?? {};
  const box = h('textarea', { rows: 1, placeholder, value, ariaLabel: thread ? 'Reply' : 'Message' });
  const completion = new Completion(box);
  const attachments = unsent.get(place)?.attachments ?? attachmentList();
  unsent.set(place, { box, attachments });

  const send = async () => {
    const text = box.value.trim();
    if (text === '' && attachments.isEmpty()) return;
    box.value = '';
    const isCommand = /^\/\w/.test(text);
    const done = isCommand
      ? await act({ type: 'command', channel, text })
      : await act({ type: 'say', channel, thread, text, files: await attachments.read() });
    if (!done) {
      box.value ||= text;
      return;
    }
    if (!isCommand) attachments.clear();
    onSent({ isCommand });
  };
  box.onkeydown = (event) => {
    if (event.isComposing) return;
    if (completion.handleKey(event.key)) event.preventDefault();
    else if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      void send();
    }
  };

  const bar = h(
    'div.composer-bar',
    {},
    iconButton('clip', 'Attach a file', attachments.pick),
    h('button.icon-button', { type: 'button', title: 'Mention someone', onclick: () => startMention(box) }, '@'),
    h('button.send', { type: 'button', ariaLabel: 'Send message', onclick: send }, icon('send')),
  );
  return h('div.composer', {}, completion.element, box, attachments.element, bar);
}

function startMention(box) {
  box.focus();
  const gap = /\S$/.test(box.value.slice(0, box.selectionStart)) ? ' ' : '';
  box.setRangeText(`${gap}@`, box.selectionStart, box.selectionEnd, 'end');
  box.dispatchEvent(new Event('input'));
}
