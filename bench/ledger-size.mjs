// The ledger's bytes a question, for real runs of `ask` on the sample library with the offline model.
//   node bench/ledger-size.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { packagePath } from '../dist/domain/package-path.js';
import { readSnapshot } from '../dist/ledger/open.js';

const QUESTIONS = 100;
const KINDS = [
  (n) => `Who is responsible for the output of AI tools at branch ${n}?`,
  (n) => `What daily allowance may I claim for a trip of ${n} days?`,
  (n) => `A bank has total capital of ${1300 + n} and risk-weighted assets of 10,000. Does it meet a 9% minimum?`,
  (n) => `Compute ${n} * 12`,
];

const home = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
const env = { COUNTERSIGN_HOME: home, COUNTERSIGN_DOCS: packagePath('data'), EMBEDDINGS: 'none' };
const run = (...args) =>
  execFileSync(process.execPath, [packagePath('dist/cli/main.js'), ...args], { env, cwd: home, stdio: 'ignore' });

function sizes() {
  return readSnapshot(home, (snapshot) => {
    const one = (sql) => snapshot.db.prepare(sql).pluck().get();
    const ids = snapshot.db.prepare('SELECT id FROM cases').pluck().all();
    return {
      events: snapshot.head().seq,
      'bytes of ledger.db, with its indexes and the cases table': one(
        'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size',
      ),
      'bytes of bodies and texts': one(
        'SELECT (SELECT total(octet_length(body)) FROM events) + (SELECT total(octet_length(text)) FROM texts)',
      ),
      'bytes of the same events with repeated text written out': Buffer.byteLength(
        JSON.stringify(ids.map((id) => snapshot.eventsOf(id))),
      ),
    };
  });
}

try {
  run('ingest');
  const before = sizes();
  const lines = Array.from({ length: QUESTIONS }, (_, id) => ({ id, question: KINDS[id % KINDS.length](id + 1) }));
  writeFileSync(join(home, 'questions.jsonl'), lines.map((line) => JSON.stringify(line)).join('\n'));
  run('ask', '--batch', 'questions.jsonl', '--auto-approve');
  console.log(`A question, averaged over ${QUESTIONS}:`);
  for (const [name, total] of Object.entries(sizes())) {
    console.log(`  ${((total - before[name]) / QUESTIONS).toFixed(name === 'events' ? 1 : 0)} ${name}`);
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
