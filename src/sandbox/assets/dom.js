const SVG = 'http://www.w3.org/2000/svg';

const ICONS = {
  channel: 'M9.5 4 7.5 20M16.5 4l-2 16M5 9h15M4 15h15',
  lock: 'M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3',
  shared: 'M9 6l6 6-6 6-6-6zM15 6l6 6-6 6',
  close: 'M6 6l12 12M18 6 6 18',
  send: 'M4 12 20 4l-5 16-3-6zM12 14l8-10',
  clip: 'M19 11.5l-7 7a4.5 4.5 0 0 1-6.5-6.5l7.5-7.5a3 3 0 0 1 4.5 4.5L10 16.5a1.5 1.5 0 0 1-2-2L14.5 8',
  reply: 'M4 5h16v11h-9l-4 4v-4H4z',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  remove: 'M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13',
  eye: 'M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5',
  file: 'M6 3h8l4 4v14H6zM14 3v4h4M12 11v6M9.5 14.5 12 17l2.5-2.5',
  more: 'M4.5 12h1M11.5 12h1M18.5 12h1',
};

/** Builds an element. A string child is always a text node, so nothing that is shown can become markup. */
export function h(name, properties, ...children) {
  const [tag, ...classes] = name.split('.');
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Number.POSITIVE_INFINITY).filter(Boolean));
  return element;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.ariaHidden = 'true';
  svg.classList.add('icon');
  svg.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', ICONS[name]);
  return svg;
}

export function iconButton(name, label, onclick) {
  return h('button.icon-button', { type: 'button', title: label, ariaLabel: label, onclick }, icon(name));
}

const drawn = new WeakMap();

/**
 * Makes a container show these parts, each `[data, draw]`. A part whose data has not changed keeps its element,
 * and with it the focus, the selection and whatever was typed there.
 */
export function show(container, parts) {
  const before = drawn.get(container) ?? new Map();
  const after = new Map();
  for (const [data, draw] of parts) {
    const key = JSON.stringify(data);
    after.set(key, before.get(key) ?? draw());
  }
  for (const [key, element] of before) if (!after.has(key)) element.remove();
  [...after.values()].forEach((element, index) => {
    if (container.children[index] !== element) container.insertBefore(element, container.children[index] ?? null);
  });
  drawn.set(container, after);
}
