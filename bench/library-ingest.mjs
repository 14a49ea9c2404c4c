// A first ingest of the regulators, beside the usual Python recipe.
// node bench/library-ingest.mjs [--python PATH] [--max-kb N] [--keyword-only]
// PATH is a Python with the packages that library/recipe.py names. --max-kb leaves out larger files, for a short run.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { packagePath } from '../dist/domain/package-path.js';
import { scoreRetrieval } from '../dist/eval/retrieval.js';
import { data, localEmbedder, questionsOf, seconds, watchMemory, withLibrary } from './library/support.mjs';

const { values } = parseArgs({
  options: { python: { type: 'string' }, 'max-kb': { type: 'string' }, 'keyword-only': { type: 'boolean' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

const folder = join(scratch, 'documents');
mkdirSync(folder);
const maxBytes = Number(values['max-kb'] ?? Number.POSITIVE_INFINITY) * 1024;
const names = readdirSync(data('regulators')).filter((name) => statSync(data(`regulators/${name}`)).size <= maxBytes);
for (const name of names) copyFileSync(data(`regulators/${name}`), join(folder, name));
const questions = questionsOf('regulators').filter(({ gold }) => gold.some(({ doc }) => names.includes(doc)));

const embedder = values['keyword-only'] ? null : await localEmbedder();
const ours = await withLibrary(join(scratch, 'home'), embedder, async (library) => {
  const peak = watchMemory();
  const delay = monitorEventLoopDelay({ resolution: 5 });
  delay.enable();
  const reading = await seconds(() => library.sync(folder, { ocrLater: true }));
  const embedded = reading + (await seconds(() => library.embedPending()));
  const total = embedded + (await seconds(() => library.reread()));
  delay.disable();
  const pages = library
    .shelf()
    .documents()
    .reduce((sum, document) => sum + document.pages, 0);
  const stall = (nanoseconds) => (nanoseconds / 1e6).toFixed(0);
  console.log(`${names.length} files, ${pages} pages, ${questions.length} questions`);
  console.log(`Countersign: keyword search after ${reading.toFixed(1)} s (${(pages / reading).toFixed(0)} pages/s)`);
  if (embedder) console.log(`  ${(await library.health()).passages} passages embedded after ${embedded.toFixed(1)} s`);
  console.log(`  the words in pictures read after ${total.toFixed(1)} s (${(pages / total).toFixed(0)} pages/s)`);
  console.log(`  peak memory ${peak()} MB, with the model's processes`);
  console.log(`  event-loop delay p99 ${stall(delay.percentile(99))} ms, longest ${stall(delay.max)} ms`);
  console.log(`  hit@5 ${(await scoreRetrieval(questions, library.shelf())).hit[5].toFixed(3)}`);
  return total;
});
await embedder?.close();

if (values.python) {
  const file = join(scratch, 'questions.jsonl');
  writeFileSync(file, questions.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const args = [packagePath('bench/library/recipe.py'), file, ...names.map((name) => join(folder, name))];
  const recipe = JSON.parse(execFileSync(values.python, args, { stdio: ['ignore', 'pipe', 'inherit'] }));
  console.log(
    `Recipe: read in ${recipe.readSeconds.toFixed(1)} s, ${recipe.chunks} chunks embedded after ${recipe.seconds.toFixed(1)} s`,
  );
  console.log(`  peak memory ${recipe.megabytes.toFixed(0)} MB\n  hit@5 ${recipe.hit5.toFixed(3)}`);
  if (embedder) console.log(`Countersign took ${(ours / recipe.seconds).toFixed(2)} of the recipe's time.`);
}
