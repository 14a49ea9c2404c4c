import { h, iconButton } from './dom.js';

/** The frame that modals and confirmations share. */
export function dialogForm({ title, body, submit, close = 'Cancel', style = 'primary', onSubmit, onClose }) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(event.submitter);
  };
  const buttons = [
    h('button.button', { type: 'button', onclick: onClose }, close),
    submit && h(`button.button.${style}`, {}, submit),
  ];
  return h(
    'form',
    { onsubmit, noValidate: true },
    h('header', {}, h('h2', {}, title), iconButton('close', 'Close dialog', onClose)),
    h('div.dialog-body', { tabIndex: -1 }, body),
    h('footer', {}, buttons),
  );
}

/** Asks in a dialog, and gives whether the person went ahead. */
export function confirmed(content) {
  return new Promise((resolve) => {
    const dialog = h('dialog', { ariaLabel: content.title });
    dialog.append(dialogForm({ ...content, onSubmit: () => dialog.close('yes'), onClose: () => dialog.close() }));
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    };
    document.body.appendChild(dialog).showModal();
  });
}

/** Opens a menu of `{ label, choose }` beside a button. */
export function openMenu(anchor, items) {
  const menu = h('div.menu', { popover: 'auto', role: 'menu' });
  for (const { label, choose } of items) {
    const onclick = () => {
      menu.hidePopover();
      choose();
    };
    menu.append(h('button', { type: 'button', role: 'menuitem', onclick }, label));
  }
  menu.ontoggle = ({ newState }) => {
    if (newState === 'closed') menu.remove();
  };
  // Outside an open dialog, nothing can be clicked.
  (anchor.closest('dialog') ?? document.body).appendChild(menu).showPopover();
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const fitsBelow = bottom + menu.offsetHeight + 8 < innerHeight;
  menu.style.left = `${Math.min(left, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${fitsBelow ? bottom + 4 : top - menu.offsetHeight - 4}px`;
  menu.firstChild.focus();
}
