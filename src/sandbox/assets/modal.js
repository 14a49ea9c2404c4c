import { drawBlocks, entriesIn, showErrors } from './blocks.js';
import { dialogForm } from './dialogs.js';
import { h, show } from './dom.js';
import { textObject } from './mrkdwn.js';
import { act, screen } from './store.js';

const dialog = document.body.appendChild(h('dialog'));
dialog.oncancel = (event) => {
  event.preventDefault();
  void close();
};

/** Those under the top one stay in the page, hidden, so that they keep what was typed in them. */
export function drawModals() {
  const { modals } = screen;
  show(
    dialog,
    modals.map((view) => [[view.id, view.hash], () => modal(view)]),
  );
  dialog.ariaLabel = modals.at(-1)?.title.text ?? '';
  if (modals.length === 0) dialog.close();
  else if (!dialog.open) {
    dialog.showModal();
    const body = dialog.querySelector('form:last-of-type .dialog-body');
    (body.querySelector('textarea, input[autofocus]') ?? body).focus();
  }
}

function close() {
  return act({ type: 'closeModal' });
}

function modal(view) {
  const body = drawBlocks(view.blocks, view.id);
  const onSubmit = async (button) => {
    button.disabled = true;
    const answer = await act({ type: 'submit', view: view.id, entries: await entriesIn(body) });
    button.disabled = false;
    showErrors(body, answer?.errors ?? {});
  };
  return dialogForm({
    title: textObject(view.title),
    body,
    submit: view.submit && textObject(view.submit),
    close: view.close?.text ?? (view.submit ? 'Cancel' : 'Close'),
    onSubmit,
    onClose: close,
  });
}
