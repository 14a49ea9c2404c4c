// How often the evidence check passes a faithful draft, and catches the same draft with one fault.
// node bench/evidence.mjs [--seed N] [--each N] [--data DIR] [--cache DIR] [--show]
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { checkEvidence } from '../dist/checks/evidence/check.js';
import { calculate } from '../dist/tools/calculator/calculate.js';
import { cite, STYLES } from './evidence/drafts.mjs';
import { FAULTS, HEADLINE_FAULTS } from './evidence/faults.mjs';
import { loadDocuments } from './evidence/pages.mjs';
import { randomFrom } from './evidence/random.mjs';

const { values: options } = parseArgs({
  options: {
    seed: { type: 'string', default: '2027' },
    each: { type: 'string', default: '60' },
    data: { type: 'string', default: '../shared/data' },
    cache: { type: 'string', default: join(tmpdir(), 'countersign-evidence-pages') },
    show: { type: 'boolean', default: false },
  },
});
const random = randomFrom(Number(options.seed));
const documents = await loadDocuments(options.data, options.cache);
const milliseconds = [];

/** What a search returned beside a page: the pages on either side, and two from other documents. */
function shownWith({ doc, page }) {
  const pages = documents.find(([first]) => first.doc === doc);
  const strangers = [0, 1].map(() => random.pick(random.pick(documents.filter((other) => other !== pages))));
  return [pages[page - 2], pages[page], ...strangers];
}

function buildCase(style, used) {
  for (;;) {
    const page = random.pick(random.pick(documents).slice(1, -1));
    const shown = shownWith(page);
    const made = STYLES[style](page, random, shown);
    const key = `${cite(page)} ${made?.figure}`;
    if (made && !used.has(key) && used.add(key))
      return { ...made, page, shown, citation: cite(page), wording: random.below(1e9) };
  }
}

/** Answers that a language model wrote freely. In each, @ is the citation and {…} the figure that a fault changes. */
function writtenCases() {
  const lines = readFileSync(new URL('evidence/written.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => {
    const { doc, page: number, question, draft, expression } = JSON.parse(line);
    const page = documents.find(([first]) => first.doc === doc)[number - 1];
    const write = ({ figure, citation }) => draft.replace(/\{.*\}/, () => figure).replaceAll('@', citation);
    const figure = /\{(.*)\}/.exec(draft)?.[1];
    return {
      page,
      shown: shownWith(page),
      citation: cite(page),
      question,
      figure,
      write,
      expression: () => expression,
    };
  });
}

function stepOf(tool, rest) {
  return {
    tool,
    arguments: {},
    result: '',
    isError: false,
    passages: [],
    calculation: null,
    modelWritten: false,
    ...rest,
  };
}

function check(parts) {
  const steps = [stepOf('search_documents', { passages: [parts.page, ...parts.shown] })];
  const expression = parts.expression?.(parts.input);
  if (expression) steps.push(stepOf('calculate', { calculation: { expression, value: calculate(expression) } }));
  const draft = parts.write(parts, randomFrom(parts.wording));
  const started = performance.now();
  const { findings } = checkEvidence({ draft, questions: [parts.question ?? 'What do the documents say?'], steps });
  milliseconds.push(performance.now() - started);
  return { draft, findings };
}

const alarms = new Map();
const catches = new Map(Object.keys(FAULTS).map((fault) => [fault, []]));

function tryFaults(parts, faithful) {
  for (const [fault, change] of Object.entries(FAULTS)) {
    const changed = change(parts, random);
    const faulty = changed && check({ ...parts, ...changed });
    if (!faulty || faulty.draft === faithful.draft) continue;
    // A draft that already raised a false alarm counts as caught only by a new finding.
    const caught = faulty.findings.some(({ text }) => !faithful.findings.some((known) => known.text === text));
    catches.get(fault).push(caught);
    if (!caught && options.show)
      console.log(`MISSED ${fault}, was ${parts.figure} ${parts.citation}: ${JSON.stringify(faulty.draft)}`);
  }
}

function tryDraft(parts) {
  const faithful = check(parts);
  if (faithful.findings.length > 0 && options.show) console.log(`ALARM ${JSON.stringify(faithful)}`);
  tryFaults(parts, faithful);
  return faithful.findings.length > 0;
}

for (const style of Object.keys(STYLES)) {
  const used = new Set();
  alarms.set(
    style,
    Array.from({ length: Number(options.each) }, () => tryDraft(buildCase(style, used))),
  );
}
alarms.set('freely written (the same for every seed)', writtenCases().map(tryDraft));

function printRow(name, outcomes) {
  const count = outcomes.filter(Boolean).length;
  console.log(`| ${name} | ${outcomes.length} | ${count} (${((100 * count) / outcomes.length).toFixed(1)}%) |`);
}

console.log(
  `Seed ${options.seed}, ${documents.length} documents.\n\n| faithful drafts | drafts | false alarms |\n|---|---|---|`,
);
for (const [style, outcomes] of alarms) printRow(style, outcomes);
printRow('**all**', [...alarms.values()].flat());
console.log('\n| fault | drafts | caught |\n|---|---|---|');
for (const fault of HEADLINE_FAULTS) printRow(fault, catches.get(fault));
printRow(
  '**all of the above**',
  HEADLINE_FAULTS.flatMap((fault) => catches.get(fault)),
);
for (const [fault, outcomes] of catches) if (!HEADLINE_FAULTS.includes(fault)) printRow(fault, outcomes);
milliseconds.sort((a, b) => a - b);
const percentile = (share) => milliseconds[Math.floor(share * milliseconds.length)].toFixed(1);
console.log(
  `\nA check of a draft against five whole pages: median ${percentile(0.5)} ms, 95th percentile ${percentile(0.95)} ms.`,
);
