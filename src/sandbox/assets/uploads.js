import { h, iconButton } from './dom.js';
import { toast } from './store.js';

const MAX_ATTACHED_MB = 24;

/** The files that a person has chosen, each with a button that takes it back. */
export function attachmentList() {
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
