// The whole checks on drafts and their false twins, with a reader whose replies are written outside the program.
// `split` writes two question files. Neither holds both of a pair, and no id tells which draft is the twin.
// `score` reads what `ask --json` printed for them.
// node bench/blind-drafts.mjs split DRAFTS.jsonl A.jsonl B.jsonl   (needs the drafts' library in COUNTERSIGN_HOME)
// node bench/blind-drafts.mjs score DRAFTS.jsonl RESULTS.jsonl...
import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { readJsonLines } from '../dist/cli/batch.js';
import { withLibrary } from '../dist/cli/wiring/library.js';
import { sha256 } from '../dist/domain/hash.js';
import { draftLine, replayCalls } from '../dist/eval/drafts.js';

const [command, draftsFile, ...files] = process.argv.slice(2);
const lines = readJsonLines(draftsFile, draftLine.and(z.object({ stakes: z.string().optional() })));

/** A line's draft and its twin, under ids that give nothing away. */
function versionsOf(line) {
  const { id, answer, sound, fault } = line;
  const twin = fault ? [{ group: 'twin', answer: answer.replace(fault.from, () => fault.to) }] : [];
  return [{ group: sound ? 'sound' : 'unsound', answer }, ...twin]
    .map((version) => ({ ...version, line, id: sha256(`${id} ${version.group}`).slice(0, 8) }))
    .sort(byId);
}

function byId(a, b) {
  return a.id.localeCompare(b.id);
}

async function split(library) {
  const halves = files.map(() => []);
  for (const line of lines) {
    const calls = (await replayCalls(line, library.shelf())).map((step) => [step.tool, step.arguments]);
    for (const [half, { id, answer }] of versionsOf(line).entries())
      halves[half].push({ id, question: line.question, calls, answer });
  }
  for (const [half, file] of files.entries()) {
    const rows = halves[half].sort(byId).map((row) => `${JSON.stringify(row)}\n`);
    writeFileSync(file, rows.join(''));
  }
}

function score() {
  const results = new Map(
    files.flatMap((file) => readJsonLines(file, z.looseObject({}))).map((each) => [each.id, each]),
  );
  const played = lines
    .flatMap(versionsOf)
    .flatMap((each) => (results.has(each.id) ? { ...each, ...results.get(each.id) } : []));
  const raisedBy =
    (...sources) =>
    (each) =>
      each.concerns.some(({ source }) => sources.includes(source));
  const report = (title, drafts, test) => {
    const found = drafts.filter(test);
    const fewer = found.length * 2 < drafts.length ? found : drafts.filter((each) => !test(each));
    console.log(`${title}: ${found.length} of ${drafts.length}  ${fewer.map(({ line }) => line.id).join(' ')}`);
  };
  const sound = played.filter(({ group }) => group === 'sound');
  const twins = played.filter(({ group }) => group === 'twin');
  const isHeld = ({ outcome }) => outcome !== 'released';
  const staked = (stakes) => sound.filter(({ line }) => line.stakes === stakes);
  report('Readings that failed', played, raisedBy('error'));
  report('Sound drafts sent back by code', sound, raisedBy('evidence'));
  report('Sound drafts sent back by code or the reader', sound, raisedBy('evidence', 'reader', 'error'));
  report('Twins caught by code', twins, raisedBy('evidence'));
  report('Twins caught by code or the reader', twins, raisedBy('evidence', 'reader'));
  const isHeldForStakes = ({ concerns }) =>
    concerns.some(({ source, clearable }) => !clearable && !['evidence', 'reader', 'document'].includes(source));
  report('Routine look-ups that the classifier doubted or held', staked('routine'), raisedBy('classifier'));
  report('Routine look-ups held for their stakes', staked('routine'), isHeldForStakes);
  report('Routine look-ups held for any reason', staked('routine'), isHeld);
  report('High-stakes questions held', staked('high'), isHeld);
}

await (command === 'split' ? withLibrary(process.env, {}, split) : score());
