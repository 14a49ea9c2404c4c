// The searchable list of cases. All that comes from the record is set as text, never as markup.
const PAGE = 50;
const PRINTED = 2000;
/** The machinery's own steps start folded, so that what people said and decided stands out. */
const FOLDED = new Set(['tool.called', 'message.delivered']);

const [search, outcome, showing, list, more] = ['search', 'outcome', 'showing', 'list', 'more'].map((id) =>
  document.getElementById(id),
);
const cases = Array.from(document.querySelectorAll('script[type="application/json"]'), ({ text }) =>
  JSON.parse(text),
).reverse();
let matches = cases;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}

function entryView({ seq, time, type, who, title, text, notes }) {
  const heading = [element('b', '', title), who && ` · ${who}`];
  const parts = [text && element('div', 'text', text), ...notes.map((note) => element('p', 'note', note))];
  const body = FOLDED.has(type)
    ? element('details', '', element('summary', '', ...heading), ...parts)
    : element('div', '', ...heading, ...parts);
  const when = element('time', '', time.slice(0, 19), element('small', '', `event ${seq}`));
  return element('li', who ? 'person' : '', when, body);
}

function storyView({ id, where, story }) {
  const lacking = `This export is too large for one page to hold every story. Export a shorter period, or run: countersign audit show ${id}`;
  return element(
    'div',
    'story',
    element('p', 'note', `Case ${id}, asked by ${where}`),
    story ? element('ol', '', ...story.map(entryView)) : element('p', '', lacking),
  );
}

function caseView(c) {
  const summary = element(
    'summary',
    '',
    element('time', '', c.asked, element('small', '', c.reference)),
    element('span', 'asker', c.asker),
    element('span', 'question', c.question),
    element('span', 'outcome', element('i', c.tone), c.outcome),
  );
  const view = element('details', 'case', summary);
  view.id = `case-${c.id}`;
  view.addEventListener('toggle', () => view.append(storyView(c)), { once: true });
  return view;
}

function showUpTo(count) {
  while (list.childElementCount > count) list.lastElementChild.remove();
  list.append(...matches.slice(list.childElementCount, count).map(caseView));
  const [shown, found, all] = [list.childElementCount, matches.length, cases.length].map((n) =>
    n.toLocaleString('en-US'),
  );
  const wanted = [search.value.trim(), outcome.value].filter(Boolean).join(', ');
  showing.textContent = wanted
    ? `Cases that match “${wanted}”: ${found} of ${all}. Showing ${shown}.`
    : `Cases, newest first. Showing ${shown} of ${all}.`;
  more.hidden = list.childElementCount === matches.length;
}

function mentions(c, pattern) {
  const inAny = (texts) => texts.some((text) => text && pattern.test(text));
  return (
    inAny([c.id, c.asked, c.where, c.question, c.outcome]) ||
    c.story?.some(({ who, title, text, notes }) => inAny([who, title, text, ...notes]))
  );
}

function applyFilters() {
  const words = search.value.split(/\s+/).filter(Boolean);
  const patterns = words.map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i'));
  matches = cases.filter(
    (c) => (!outcome.value || c.outcome === outcome.value) && patterns.every((p) => mentions(c, p)),
  );
  list.replaceChildren();
  showUpTo(PAGE);
}

function openCase(hash) {
  const id = /^#case-(.+)/.exec(hash)?.[1];
  if (!id) return;
  search.value = id;
  outcome.value = '';
  applyFilters();
  const view = document.getElementById(`case-${id}`);
  if (view) view.open = true;
  document.getElementById('cases').scrollIntoView();
}

for (const name of [...new Set(cases.map((c) => c.outcome))].sort()) outcome.append(element('option', '', name));
search.addEventListener('input', applyFilters);
outcome.addEventListener('change', applyFilters);
more.addEventListener('click', () => showUpTo(list.childElementCount + 4 * PAGE));
for (const link of document.querySelectorAll('a[href^="#case-"]'))
  link.addEventListener('click', () => openCase(link.hash));

let shownBeforePrinting = 0;
addEventListener('beforeprint', () => {
  shownBeforePrinting = list.childElementCount;
  showUpTo(Math.max(PRINTED, shownBeforePrinting));
});
addEventListener('afterprint', () => showUpTo(shownBeforePrinting));

applyFilters();
openCase(location.hash);
