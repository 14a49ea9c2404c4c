import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { embedderFor } from '../../dist/cli/wiring/embedder.js';
import { packagePath } from '../../dist/domain/package-path.js';
import { openLedger } from '../../dist/ledger/open.js';
import { Library } from '../../dist/library/library.js';

export const data = (name) => join(packagePath('../shared/data'), name);

export const questionsOf = (set) =>
  readFileSync(data(`${set}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

export async function localEmbedder() {
  const embedder = await embedderFor({ ...process.env, EMBEDDINGS: 'local' }, console.error);
  return embedder ?? process.exit(1);
}

export async function withLibrary(home, embedder, work) {
  const ledger = openLedger(home);
  const library = await Library.open(ledger, { embedder, warn: console.error });
  try {
    return await work(library, ledger);
  } finally {
    await library.close();
    ledger.close();
  }
}

export async function seconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** The resident megabytes of this process and its children. It reads /proc, so it needs Linux. */
export function megabytes(pid = process.pid) {
  try {
    const own = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + megabytes(child), own);
  } catch {
    return 0;
  }
}

/** Samples memory until the returned function is called, which gives the peak. */
export function watchMemory() {
  let peak = megabytes();
  const timer = setInterval(() => {
    peak = Math.max(peak, megabytes());
  }, 100);
  return () => {
    clearInterval(timer);
    return Math.round(Math.max(peak, megabytes()));
  };
}
