// How the evidence check, the calculator and the reader of cells hold up on large and awkward input.
// node bench/evidence-limits.mjs

import { tidyCitations } from '../dist/checks/draft/citations.js';
import { checkEvidence } from '../dist/checks/evidence/check.js';
import { readCell } from '../dist/domain/numbers.js';
import { calculate } from '../dist/tools/calculator/calculate.js';

/** Processor time, which other work on the machine disturbs less than the clock. */
function millisecondsFor(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / 1000);
}

const PATTERNS = [
  '[',
  '[a.pdf p.1] ',
  '(',
  '"',
  '“',
  "'a ",
  '> ',
  '>\n',
  '\n',
  ' ',
  '.',
  '. A',
  '*',
  'a',
  'a.',
  'a@',
  'a-',
  '1',
  '1,',
  '1.',
  '9% ',
  '$',
  'one ',
  'must ',
  '… a',
  ':\n',
  'a | 9\n',
  'http://',
  'under ',
];
const filled = (pattern, length) => pattern.repeat(Math.floor(length / pattern.length));

function check(draft, text) {
  const passage = { doc: 'a.pdf', page: 1, title: 'A', date: null, section: null, supersededBy: null, text };
  const steps = [
    { tool: 'read_page', arguments: {}, result: '', isError: false, passages: [passage], calculation: null },
  ];
  checkEvidence({ draft: tidyCitations(draft, steps), questions: ['?'], steps });
}

function slowest(work) {
  const times = PATTERNS.map((pattern) => ({ pattern, time: millisecondsFor(() => work(pattern)) }));
  const [{ pattern, time }] = times.sort((a, b) => b.time - a.time);
  return `${time} ms (${JSON.stringify(pattern)})`;
}

const USUAL = 'It is 9% or $1, "as the page must say" [a.pdf p.1].';
console.log(`First check, compiling its patterns: ${millisecondsFor(() => check(USUAL, USUAL))} ms`);
for (const length of [2000, 10_000, 39_000]) {
  const time = slowest((pattern) => check(`${filled(pattern, length)}x [a.pdf p.1]`, filled(pattern, 4000)));
  console.log(`Slowest draft of ${length} characters of one pattern: ${time}`);
}
for (const length of [20_000, 80_000]) {
  console.log(
    `Slowest page of ${length} characters of one pattern: ${slowest((pattern) => check(USUAL, filled(pattern, length)))}`,
  );
}
const amounts = Array.from({ length: 120 }, (_, n) => `$${1009 + n * 7} and ${n + 1}.3%`);
const unsourced = amounts.map((pair, n) => `${pair}, so ${n}.777% or $${n}.01 [a.pdf p.1].`).join('\n');
const searching = millisecondsFor(() => check(unsourced, amounts.join('\n')));
console.log(`240 figures with no source, each tried as arithmetic on 240 others: ${searching} ms`);

for (const expression of ['9^9^9', `${filled('1.1^0.3+', 3990)}1`, `${filled('1.00001^999999+', 3990)}1`]) {
  const time = millisecondsFor(() => {
    try {
      calculate(expression);
    } catch (error) {
      console.log(`  refused: ${error.message}`);
    }
  });
  console.log(`Calculator, ${expression.length} characters of ${expression.slice(0, 15)}: ${time} ms`);
}

for (const write of [(n) => `${n}.25`, (n) => `₹ ${n.toLocaleString('en-IN')}`]) {
  const cells = Array.from({ length: 100_000 }, (_, n) => write(n * 37));
  const time = millisecondsFor(() => cells.map((cell) => readCell(cell, { decimalComma: false })));
  console.log(`100,000 cells like ${cells.at(-1)}: ${time} ms`);
}
