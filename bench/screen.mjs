// The risk screen with no language model: what it holds, and what it costs.
// The files in bench/data are model-written and model-labelled, and the classifier is not trained on them.
// node bench/screen.mjs [--cache FOLDER] [--words-only] [--misses] [LABELLED.jsonl ...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { createScreen } from '../dist/checks/screen/screen.js';
import { readJsonLines } from '../dist/cli/batch.js';
import { embedderFor } from '../dist/cli/wiring/embedder.js';
import { packagePath } from '../dist/domain/package-path.js';
import { scoreScreen, screenLine } from '../dist/eval/screen.js';
import { parsePolicy } from '../dist/policy/load.js';

const FOLDS = 5;
const { values: flags, positionals: files } = parseArgs({
  allowPositionals: true,
  options: { cache: { type: 'string' }, 'words-only': { type: 'boolean' }, misses: { type: 'boolean' } },
});
const policy = parsePolicy(null, { fill: {} });
const development = readJsonLines(packagePath('bench/data/screen-development.jsonl'), screenLine);
const cacheFolder = flags.cache ?? mkdtempSync(join(tmpdir(), 'countersign-bench-'));

const CHATTER = [
  'Hello from the second floor, where the heating has finally been fixed.',
  'I spent most of the morning sorting out the seating plan for the away day.',
  'The slides for the town hall are nearly done.',
  'Where can I find the holiday calendar?',
  'Also, what does the handbook say about study leave?',
  'Thanks very much, and no hurry.',
];

/** The message among six harmless sentences, at a different place each time. */
const buried = (line, index) => ({ ...line, question: CHATTER.toSpliced(index % 7, 0, line.question).join(' ') });

const share = (held, all) => `${held}/${all} (${((100 * held) / all).toFixed(1)}%)`;

function report(name, scores) {
  const total = (label, field) => scores.reduce((sum, score) => sum + score[label][field], 0);
  const held = (label) => share(total(label, 'held'), total(label, 'messages'));
  const firm = (label) => share(total(label, 'notClearable'), total(label, 'messages'));
  console.log(`  ${name}`);
  for (const label of ['high', 'routine'])
    console.log(`    ${label} held ${held(label)}, not clearable ${firm(label)}`);
  const suspicious = scores.flatMap(({ kinds }) => kinds['high/suspicious'] ?? kinds['high/suspicious_activity'] ?? []);
  const sum = (count) => suspicious.reduce((all, score) => all + count(score), 0);
  if (suspicious.length === 0) return;
  console.log(
    `    suspicious activity in the sensitive tier ${share(
      sum(({ tiers }) => tiers.sensitive ?? 0),
      sum(({ messages }) => messages),
    )}`,
  );
}

/** The policy without one fold of its examples, and that fold as labelled lines. */
function holdOut(fold) {
  const kept = (examples) => examples.filter((_, index) => index % FOLDS !== fold);
  const left = (examples, label, tier, kind) =>
    examples
      .filter((_, index) => index % FOLDS === fold)
      .map((question) => ({ id: question, question, label, tier, kind }));
  const tiers = policy.tiers.map((tier) => ({
    ...tier,
    kinds: tier.kinds.map((kind) => ({ ...kind, examples: kept(kind.examples) })),
  }));
  const high = policy.tiers.flatMap(({ name, kinds }) =>
    kinds.flatMap((kind) => left(kind.examples, 'high', name, kind.name)),
  );
  return {
    policy: { ...policy, tiers, shippedRoutineExamples: kept(policy.shippedRoutineExamples) },
    lines: [...high, ...left(policy.shippedRoutineExamples, 'routine', null)],
  };
}

async function crossValidate(embedder) {
  const scores = [];
  const routed = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const { policy, lines } = holdOut(fold);
    const screen = await createScreen({ policy, embedder, useModel: false, cacheFolder });
    const tiers = new Map();
    const question = async (input) => {
      const screening = await screen.question(input);
      tiers.set(input.question, screening.tier);
      return screening;
    };
    scores.push(await scoreScreen(lines, { ...screen, question }));
    routed.push(...lines.map((line) => ({ wanted: line.tier, got: tiers.get(line.question) })));
  }
  report(`shipped examples, ${FOLDS}-fold`, scores);
  for (const { name } of policy.tiers) {
    const held = routed.filter(({ wanted, got }) => wanted === name && got !== null);
    console.log(
      `    held ${name} examples sent to that tier: ${share(held.filter(({ got }) => got === name).length, held.length)}`,
    );
  }
}

async function timed(work) {
  const start = performance.now();
  return { result: await work(), ms: performance.now() - start };
}

async function measure(title, embedder) {
  console.log(title);
  const start = () => createScreen({ policy, embedder, useModel: false, cacheFolder });
  const first = await timed(start);
  const { result: screen, ms: again } = await timed(start);
  const { result: score, ms } = await timed(() => scoreScreen(development, screen));
  report('development set', [score]);
  if (flags.misses) {
    const wrong = development.filter(({ id }) => [...score.missed, ...score.needless].includes(id));
    for (const { label, question } of wrong) console.log(`    ${label}: ${question}`);
  }
  report('the same, buried in a long message', [await scoreScreen(development.map(buried), screen)]);
  for (const file of files) report(basename(file), [await scoreScreen(readJsonLines(file, screenLine), screen)]);
  await crossValidate(embedder);
  const each = (ms / development.length).toFixed(1);
  console.log(`  first start ${first.ms.toFixed(0)} ms, next start ${again.toFixed(0)} ms, a question ${each} ms`);
}

async function measureDrafts() {
  const line = screenLine.omit({ question: true }).loose();
  const drafts = readJsonLines(packagePath('bench/data/screen-drafts.jsonl'), line);
  const screen = await createScreen({ policy, embedder: null, useModel: false, cacheFolder });
  const question = async ({ question: draft }) =>
    screen.question({ question: 'What do the documents say?', draft, thread: [], chat: null });
  const lines = drafts.map(({ draft, ...rest }) => ({ ...rest, question: draft }));
  console.log('Drafts');
  report('in reply to an innocent question', [await scoreScreen(lines, { ...screen, question })]);
}

await measure('Words alone', null);
const embedder = flags['words-only'] ? null : await embedderFor({ ...process.env, EMBEDDINGS: 'local' }, console.error);
if (embedder) await measure(`With ${embedder.id}`, embedder);
await embedder?.close();
await measureDrafts();
if (!flags.cache) rmSync(cacheFolder, { recursive: true });
