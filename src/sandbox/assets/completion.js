import { h } from './dom.js';
import { avatar } from './people.js';
import { screen } from './store.js';

/** Offers names after an @, and commands after a slash, above a text box. */
export class Completion {
  element = h('div.completion', { role: 'listbox', hidden: true });
  #offers = [];
  #selected = 0;
  #box;

  constructor(box) {
    this.#box = box;
    box.addEventListener('input', () => this.#offer(offersFor(box.value.slice(0, box.selectionStart))));
    box.addEventListener('blur', () => this.#offer([]));
  }

  /** Gives whether the key was meant for the list. */
  handleKey(key) {
    const count = this.#offers.length;
    if (count === 0) return false;
    if (key === 'Enter' || key === 'Tab') this.#accept(this.#offers[this.#selected]);
    else if (key === 'ArrowDown') this.#offer(this.#offers, (this.#selected + 1) % count);
    else if (key === 'ArrowUp') this.#offer(this.#offers, (this.#selected + count - 1) % count);
    else if (key === 'Escape') this.#offer([]);
    else return false;
    return true;
  }

  #offer(offers, selected = 0) {
    this.#offers = offers;
    this.#selected = selected;
    this.element.hidden = offers.length === 0;
    this.element.replaceChildren(...offers.map((offer, index) => this.#row(offer, index === selected)));
  }

  #row(offer, selected) {
    // Before the click, which would take the focus from the box.
    const onmousedown = (event) => {
      event.preventDefault();
      this.#accept(offer);
    };
    const words = [h('strong', {}, offer.label), h('small', {}, offer.hint)];
    return h('div', { role: 'option', ariaSelected: String(selected), onmousedown }, avatar(offer.person), words);
  }

  #accept({ typed, text }) {
    const end = this.#box.selectionStart;
    this.#box.setRangeText(`${text} `, end - typed.length, end, 'end');
    this.#offer([]);
  }
}

function offersFor(before) {
  if (/^\/\w*$/.test(before)) {
    return screen.commands
      .filter((command) => command.startsWith(before) && command !== before)
      .map((text) => ({ typed: before, text, label: text, hint: `Try ${text} help`, person: screen.bot }));
  }
  const typed = /(?<!\S)@[\w.]*$/.exec(before)?.[0];
  if (!typed) return [];
  return screen.people
    .filter(({ handle }) => handle.startsWith(typed.slice(1).toLowerCase()))
    .sort((a, b) => Number(b.id === screen.bot) - Number(a.id === screen.bot))
    .map(({ id, name, handle, title, bot }) => {
      return { typed, text: `@${handle}`, label: name, hint: bot ? 'Ask it a question' : title, person: id };
    });
}
