// Time to answer from a table of 100,000 rows: cold, in a new process, from the file's bytes; then again, as cached.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROWS = 100_000;
const RUNS = 3;
const QUERIES = {
  group: { operation: 'group', column: 'amount', by: 'region' },
  'group, filtered': { operation: 'group', column: 'amount', by: 'branch', where: 'region = West and items >= 2' },
  missing: { operation: 'missing' },
  describe: { operation: 'describe', column: 'amount' },
  'describe, all': { operation: 'describe' },
  top: { operation: 'top', column: 'amount', n: 10 },
};

async function timeOne(path, query) {
  const { analyse } = await import('../dist/library/tables/analyse.js');
  const { readTable } = await import('../dist/library/tables/read-table.js');
  const [started, cpuBefore] = [performance.now(), process.cpuUsage()];
  const table = await readTable(path, readFileSync(path));
  analyse(table, QUERIES[query]);
  const [answered, cpu] = [performance.now(), process.cpuUsage(cpuBefore)];
  analyse(table, QUERIES[query]);
  const times = { cold: answered - started, cpu: (cpu.user + cpu.system) / 1000, cached: performance.now() - answered };
  console.log(JSON.stringify(times));
}

async function writeFiles(folder) {
  const { default: writeWorkbook } = await import('write-excel-file/node');
  const rows = [['id', 'date', 'branch', 'region', 'items', 'amount', 'fee']];
  for (let id = 1; id <= ROWS; id++) {
    const date = new Date(Date.UTC(2025, 0, 1 + (id % 365))).toISOString().slice(0, 10);
    const region = ['North', 'South', 'East', 'West'][id % 4];
    const fee = id % 50 === 0 ? null : (id % 900) / 100;
    rows.push([id, date, `Branch ${id % 251}`, region, 1 + (id % 7), ((id * 7_919_003) % 99_999_989) / 100, fee]);
  }
  const grouped = new Intl.NumberFormat('en-IN');
  const quoted = (cell) => `"${typeof cell === 'number' ? grouped.format(cell) : (cell ?? '')}"`;
  const files = {
    'plain.csv': rows.map((row) => row.join(',')).join('\n'),
    'quoted-lakhs.csv': rows.map((row) => row.map(quoted).join(',')).join('\r\n'),
    'workbook.xlsx': await writeWorkbook(rows).toBuffer(),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return Object.keys(files);
}

async function timeAll() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
  try {
    console.log('| file | query | cold, ms | cold CPU, ms | cached, ms |\n|---|---|---|---|---|');
    for (const file of await writeFiles(folder)) {
      for (const query of file === 'plain.csv' ? Object.keys(QUERIES) : ['group']) {
        const command = [fileURLToPath(import.meta.url), join(folder, file), query];
        const runs = Array.from({ length: RUNS }, () => JSON.parse(execFileSync(process.execPath, command)));
        const median = (key) => Math.round(runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1]);
        console.log(`| ${file} | ${query} | ${median('cold')} | ${median('cpu')} | ${median('cached')} |`);
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [path, query] = process.argv.slice(2);
await (path ? timeOne(path, query) : timeAll());
