import { Completion } from './completion.js';
import { h, icon, iconButton } from './dom.js';
import { act, toast } from './store.js';

const MAX_ATTACHED_MB = 20;

/** The box in which a person writes. */
export function drawComposer({ channel, thread, placeholder, onSent }) {
  const box = h('textarea', { rows: 1, placeholder, ariaLabel: thread ? 'Reply' : 'Message' });
  const completion = new Completion(box);
  const attachments = attachmentList();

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

function attachmentList() {
  let files = [];
  const chips = h('div.attached');
  const picker = h('input', { type: 'file', multiple: true, hidden: true });
  const set = (next) => {
    files = next;
    const drop = (file) => iconButton('close', `Remove ${file.name}`, () => set(files.filter((each) => each !== file)));
    chips.replaceChildren(...files.map((file) => h('span', {}, file.name, drop(file))));
  };
  picker.onchange = () => {
    const next = [...files, ...picker.files];
    picker.value = '';
    const bytes = next.reduce((sum, file) => sum + file.size, 0);
    if (bytes > MAX_ATTACHED_MB * 1024 * 1024) toast(`A message can carry at most ${MAX_ATTACHED_MB} MB of files.`);
    else set(next);
  };
  return {
    element: h('div', {}, picker, chips),
    pick: () => picker.click(),
    clear: () => set([]),
    isEmpty: () => files.length === 0,
    read: () => Promise.all(files.map(encode)),
  };
}

function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: reader.result.split(',')[1] ?? '' });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}
