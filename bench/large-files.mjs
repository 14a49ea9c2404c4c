// How each reader's time and memory grow with the file, and what a question on a 49 MB table costs the bot's thread.
//   node bench/large-files.mjs
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { fileURLToPath } from 'node:url';

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const sentence = (n) =>
  `Clause ${n} sets a limit of ${(n * 7919) % 100_000} on the exposure of branch ${n % 251} to any one borrower.`;
const rows = (count) => [
  ['id', 'date', 'branch', 'region', 'amount'],
  ...times(count, (n) => [
    n,
    `2026-0${1 + (n % 9)}-1${n % 10}`,
    `Branch ${n % 251}`,
    ['North', 'South', 'East'][n % 3],
    ((n * 7919) % 999_983) / 100,
  ]),
];
const csv = (count) =>
  rows(count)
    .map((row) => row.join(','))
    .join('\n');

/** Each makes a file of about the usual size times `scale`. */
async function makers() {
  const [sheetjs, { strToU8, zipSync }] = await Promise.all([import('@e965/xlsx'), import('fflate')]);
  const body = (scale) => times(3000 * scale, (n) => `<w:p><w:r><w:t>${sentence(n)}</w:t></w:r></w:p>`).join('');
  const word = (scale) =>
    `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body(scale)}</w:body></w:document>`;
  const sheet = (scale) => ({ SheetNames: ['A'], Sheets: { A: sheetjs.utils.aoa_to_sheet(rows(10_000 * scale)) } });
  const html = (scale) => times(3000 * scale, (n) => `<p>${sentence(n)}</p>`).join('\n');
  return {
    txt: (scale) => times(3000 * scale, sentence).join('\n\n'),
    md: (scale) => times(3000 * scale, sentence).join('\n\n'),
    html,
    eml: (scale) => `Subject: Limits\nContent-Type: text/html\n\n${html(scale)}`,
    docx: (scale) => zipSync({ 'word/document.xml': strToU8(word(scale)) }),
    csv: (scale) => csv(10_000 * scale),
    xlsx: (scale) => sheetjs.write(sheet(scale), { type: 'buffer', bookType: 'xlsx' }),
  };
}

const peakMegabytes = () => Math.round(process.resourceUsage().maxRSS / 1024);

const CHILDREN = {
  async read(path) {
    const { readFile } = await import('../dist/library/read/read-file.js');
    const start = performance.now();
    await readFile(path, readFileSync(path));
    return { ms: Math.round(performance.now() - start), MB: peakMegabytes() };
  },
  async query(path) {
    const { queryOffThread } = await import('../dist/library/read/off-thread.js');
    const [delay, start] = [monitorEventLoopDelay({ resolution: 5 }), performance.now()];
    delay.enable();
    const document = { doc: 'large.csv', sha256: 'large', sheets: [{ rows: 1e6, columns: rows(0)[0] }] };
    const read = async () => (await import('node:fs/promises')).readFile(path);
    await queryOffThread(document, read, { operation: 'group', column: 'amount', by: 'region', aggregate: 'sum' });
    return {
      ms: Math.round(performance.now() - start),
      'longest freeze, ms': Math.round(delay.max / 1e6),
      'MB, whole process': peakMegabytes(),
    };
  },
};

async function measureAll() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  const measure = (job, name, content) => {
    writeFileSync(join(folder, name), content);
    return JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), job, join(folder, name)]));
  };
  try {
    const table = {};
    for (const [type, make] of Object.entries(await makers())) {
      const [usual, large] = [1, 10].map((scale) => measure('read', `a.${type}`, make(scale)));
      table[type] = {
        'usual, ms': usual.ms,
        'ten times, ms': large.ms,
        'usual, MB': usual.MB,
        'ten times, MB': large.MB,
      };
    }
    console.table(table);
    const large = csv(1_160_000);
    console.log(`A question on a CSV of ${Math.round(large.length / 1e6)} MB:`, measure('query', 'large.csv', large));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [job, path] = process.argv.slice(2);
if (job) {
  console.log(JSON.stringify(await CHILDREN[job](path)));
  process.exit();
}
await measureAll();
