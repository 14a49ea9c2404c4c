// Search time and memory on the filings and at ten times their size, and an unchanged re-ingest.
// node bench/library-search.mjs --cache DIR [--embed]
// DIR is library-quality.mjs's. Until the filings are embedded (--embed), their vectors are random, as at ten times.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import Sqlite from 'better-sqlite3';
import { packagePath } from '../dist/domain/package-path.js';
import { data, localEmbedder, megabytes, questionsOf, seconds, withLibrary } from './library/support.mjs';

const { values } = parseArgs({
  options: { cache: { type: 'string' }, embed: { type: 'boolean' }, measure: { type: 'string' } },
});
const questions = questionsOf('filings').map(({ question }) => question);
const embedder = await localEmbedder();
const node = (args, env = {}, stdio = 'inherit') =>
  execFileSync(process.execPath, args, { env: { ...process.env, ...env }, stdio });

async function percentiles(search) {
  const times = [];
  for (const question of questions) await search(question);
  for (const question of [...questions, ...questions]) times.push(1000 * (await seconds(() => search(question))));
  times.sort((a, b) => a - b);
  const at = (share) => times[Math.ceil(times.length * share) - 1].toFixed(1);
  return `p50 ${at(0.5)} ms, p95 ${at(0.95)} ms`;
}

/** Runs in a process of its own, so that its memory is that of searching alone. */
async function measure(home) {
  for (const model of [embedder, null]) {
    await withLibrary(home, model, async (library) => {
      const search = (question) => library.shelf().search(question, { k: 5 });
      const first = (await seconds(() => search(questions[0]))).toFixed(2);
      const times = await percentiles(search);
      const size = `${(await library.health()).passages} passages, ${megabytes().toFixed(0)} MB with the model's process`;
      console.log(model ? `  hybrid: ${times}; first search ${first} s; ${size}` : `  keyword only: ${times}`);
    });
  }
}

async function naiveBaselines(home) {
  const db = new Sqlite(':memory:');
  db.prepare('ATTACH ? AS library').run(join(home, 'library.db'));
  db.exec('CREATE VIRTUAL TABLE words USING fts5(text, tokenize=porter); INSERT INTO words SELECT text FROM passages');
  const match = db.prepare('SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT 50');
  const anyWord = (question) => [...new Set(question.match(/\w+/g))].map((word) => `"${word}"`).join(' OR ');
  console.log(`  naive FTS5 alone: ${await percentiles((question) => match.all(anyWord(question)))}`);
}

if (values.measure) {
  await measure(values.measure);
} else {
  if (!values.cache) throw new Error('Give --cache DIR.');
  const home = join(values.cache, 'filings');
  const { unembedded } = await withLibrary(home, embedder, async (library) => {
    await library.sync(data('filings'));
    if (values.embed) await library.embedPending();
    return library.health();
  });
  const ingest = [packagePath('dist/cli/main.js'), 'ingest', ...(unembedded > 0 ? ['--no-embed'] : [])];
  const again = await seconds(() =>
    node(ingest, { COUNTERSIGN_HOME: home, COUNTERSIGN_DOCS: data('filings') }, 'ignore'),
  );
  console.log(`Unchanged re-ingest, the whole command: ${again.toFixed(2)} s`);
  for (const times of [1, 10]) {
    const real = times === 1 && unembedded === 0;
    const measured = real ? home : `${home}-x${times}`;
    if (!real) node([packagePath('bench/library/enlarge.mjs'), home, measured, String(times), embedder.id]);
    console.log(`The filings x${times}, ${real ? 'real' : 'random'} vectors`);
    node([fileURLToPath(import.meta.url), '--measure', measured]);
    if (times === 1) await naiveBaselines(home);
  }
}
