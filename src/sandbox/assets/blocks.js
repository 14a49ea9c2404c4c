import { entryOf, field, liveControl } from './controls.js';
import { h } from './dom.js';
import { mrkdwn, textObject } from './mrkdwn.js';
import { richText } from './rich-text.js';
import { act } from './store.js';

const BLOCKS = {
  header: ({ text }) => h('h3', {}, textObject(text)),
  divider: () => h('hr'),
  section,
  context: ({ elements }) => h('div.context', {}, elements.map(contextElement)),
  actions: ({ elements }, send) => h('div.actions', {}, ...elements.map((control) => liveControl(control, send))),
  input,
  rich_text: richText,
  markdown: ({ text }) => h('div.text', {}, mrkdwn(text)),
  image,
};

/** Draws blocks. `surface` names what they are on: a message's channel and ts, or a view's id. */
export function drawBlocks(blocks, surface) {
  const container = h('div.blocks');
  for (const block of blocks) {
    const send = async ({ action_id: actionId, value }, entry) => {
      const entries = await entriesIn(container);
      return act({ type: 'use', surface, blockId: block.block_id, actionId, value, entry, entries });
    };
    container.append(
      BLOCKS[block.type]?.(block, send) ?? h('div.context', {}, `A ${block.type} block is not drawn here.`),
    );
  }
  return container;
}

/** What each input holds, by block id. */
export async function entriesIn(container) {
  const inputs = [...container.querySelectorAll('.input')];
  const entry = async (each) => [each.dataset.block, await entryOf(each.querySelector('.field, .choices'))];
  return Object.fromEntries(await Promise.all(inputs.map(entry)));
}

/** Puts each error under its input. */
export function showErrors(container, errors) {
  for (const each of container.querySelectorAll('.input')) {
    const error = errors[each.dataset.block] ?? '';
    each.querySelector('.error').textContent = error;
    each.classList.toggle('invalid', error !== '');
  }
  container.querySelector('.invalid')?.scrollIntoView({ block: 'nearest' });
}

function section({ text, fields, accessory }, send) {
  const draw = (each) => h('div.text', {}, textObject(each));
  const body = h('div.section-body', {}, text && draw(text), fields && h('div.fields', {}, fields.map(draw)));
  const aside = accessory && (accessory.type === 'image' ? image(accessory) : liveControl(accessory, send));
  return h('div.section', {}, body, aside);
}

function contextElement(element) {
  return element.type === 'image' ? image(element) : h('div.text', {}, textObject(element));
}

/** The page asks nothing of any other host, so a picture from elsewhere shows as its description. */
function image({ slack_file, alt_text }) {
  if (!slack_file?.id) return h('span.context', {}, `[${alt_text}]`);
  return h('img.picture', { src: `/files/${encodeURIComponent(slack_file.id)}`, alt: alt_text });
}

function input({ block_id, label, element, hint, optional, dispatch_action }, send) {
  const control = dispatch_action ? liveControl(element, send) : field(element);
  control.ariaLabel = label.text;
  const container = h(
    'div.input',
    {},
    h('div.label', {}, textObject(label), optional && h('small', {}, ' (optional)')),
    control,
    h('div.error', { ariaLive: 'polite' }),
    hint && h('div.context', {}, textObject(hint)),
  );
  container.dataset.block = block_id;
  return container;
}
