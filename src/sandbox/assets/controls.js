import { confirmed, openMenu } from './dialogs.js';
import { h, icon } from './dom.js';
import { follow } from './inline.js';
import { textObject } from './mrkdwn.js';
import { channelName } from './people.js';
import { screen } from './store.js';
import { attachmentList } from './uploads.js';

const FIELDS = {
  plain_text_input: textInput,
  datepicker: ({ initial_date = '' }) => h('input.field', { type: 'date', value: initial_date }),
  file_input: fileInput,
  static_select: staticSelect,
  users_select: usersSelect,
  conversations_select: conversationsSelect,
  checkboxes: (control) => choices(control, 'checkbox', control.initial_options ?? []),
  radio_buttons: (control) => choices(control, 'radio', control.initial_option ? [control.initial_option] : []),
};

let choiceGroups = 0;

/** A control that holds a value. */
export function field(control) {
  return FIELDS[control.type](control);
}

/** What a field holds now. Files come as a promise. */
export function entryOf(element) {
  if (element.readFiles) return element.readFiles();
  if (element.tagName !== 'FIELDSET') return element.value || null;
  return [...element.querySelectorAll(':checked')].map((input) => input.value);
}

/** A control that tells the app as soon as it is used. */
export function liveControl(control, send) {
  const use = async (entry, url) => {
    if (control.confirm && !(await confirmed(confirmation(control.confirm)))) return;
    if (url) follow(url);
    await send(control, entry);
  };
  if (control.type === 'button') return button(control, use);
  if (control.type === 'overflow') return overflow(control, use);
  if (!FIELDS[control.type]) return undefined;
  const element = field(control);
  element.onchange = () => use(entryOf(element));
  return element;
}

function confirmation({ title, text, confirm, deny, style }) {
  const body = h('div.text', {}, textObject(text));
  return { title: title?.text ?? 'Are you sure?', body, submit: confirm?.text ?? 'Yes', close: deny?.text, style };
}

function button({ text, style = 'plain', url }, use) {
  return h(`button.button.${style}`, { type: 'button', onclick: () => use(undefined, url) }, textObject(text));
}

function overflow({ options }, use) {
  const items = options.map(({ text, value, url }) => ({ label: textObject(text), choose: () => use(value, url) }));
  const onclick = (event) => openMenu(event.currentTarget, items);
  return h('button.button.overflow', { type: 'button', ariaLabel: 'More options', onclick }, icon('more'));
}

function textInput({ multiline, initial_value = '', placeholder, focus_on_load }) {
  const properties = { value: initial_value, placeholder: placeholder?.text ?? '', autofocus: Boolean(focus_on_load) };
  return h(multiline ? 'textarea.field' : 'input.field', properties);
}

function fileInput() {
  const files = attachmentList();
  const choose = h('button.button', { type: 'button', onclick: files.pick }, 'Upload file');
  return h('div.choices', { readFiles: files.read }, h('div', {}, choose), files.element);
}

function select({ placeholder }, options, initial = '') {
  const prompt = placeholder?.text ?? 'Select an item';
  const element = h('select.field', { title: prompt }, h('option', { value: '' }, prompt), options);
  element.value = initial;
  return element;
}

function staticSelect(control) {
  const draw = ({ text, value }) => h('option', { value }, textObject(text));
  const groups = control.option_groups?.map(({ label, options }) => {
    return h('optgroup', { label: label.text }, options.map(draw));
  });
  return select(control, groups ?? control.options.map(draw), control.initial_option?.value);
}

function usersSelect(control) {
  const options = screen.people.map(({ id, name }) => h('option', { value: id }, name));
  return select(control, options, control.initial_user);
}

function conversationsSelect(control) {
  const { include = ['im', 'private', 'public'], exclude_external_shared_channels } = control.filter ?? {};
  const options = screen.channels
    .filter((channel) => include.includes(kindOf(channel)) && !(channel.shared && exclude_external_shared_channels))
    .map((channel) =>
      h('option', { value: channel.id }, channel.directWith ? channelName(channel) : `#${channel.name}`),
    );
  const current = control.default_to_current_conversation ? screen.place.channel : undefined;
  return select(control, options, control.initial_conversation ?? current);
}

function kindOf(channel) {
  if (channel.directWith) return 'im';
  return channel.private ? 'private' : 'public';
}

function choices({ options }, type, initial) {
  choiceGroups += 1;
  const name = `choices-${choiceGroups}`;
  const labels = options.map(({ text, value, description }) => {
    const input = h('input', { type, name, value, checked: initial.some((option) => option.value === value) });
    const words = h('span', {}, textObject(text), description && h('small', {}, textObject(description)));
    return h('label.choice', {}, input, words);
  });
  return h('fieldset.choices', {}, labels);
}
