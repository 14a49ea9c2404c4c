// Appending, exporting and verifying, at 100,000 and 1,000,000 events.
//   node bench/ledger.mjs [--cache FOLDER] [--events 100000,1000000] [--prepare]
// The large ledger takes minutes to build and 10 GB with its export. --cache keeps it; --prepare only builds it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { packagePath } from '../dist/domain/package-path.js';
import { cachedTraffic, writeTraffic } from './support/traffic.mjs';

const { values: flags } = parseArgs({
  options: {
    cache: { type: 'string' },
    events: { type: 'string', default: '100000,1000000' },
    prepare: { type: 'boolean' },
  },
});
const scratch = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
const whole = (n) => Math.round(n).toLocaleString('en-US');

const REPORT_USAGE = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())));`;

function measure(name, events, home, args) {
  const command = ['--import', REPORT_USAGE, packagePath('dist/cli/main.js'), 'audit', ...args, '--json'];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, command, {
    env: { COUNTERSIGN_HOME: home },
    cwd: scratch,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${name} failed: ${stdout}${stderr}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(String(stdout).trim().split('\n').at(-1));
  const cpu = (userCPUTime + systemCPUTime) / 1e6;
  const figures = `${seconds.toFixed(1)} s (CPU ${cpu.toFixed(1)} s), ${whole(events / seconds)} events/s`;
  console.log(`  ${name}: ${figures}, peak ${whole(maxRSS / 1024)} MB`);
}

function measureAppends(events) {
  const before = process.cpuUsage();
  const start = performance.now();
  writeTraffic(join(scratch, 'appends'), events, { bulk: false });
  const rate = (events * 1000) / (performance.now() - start);
  const { user, system } = process.cpuUsage(before);
  const figures = `${whole(rate)} events/s (CPU ${whole((user + system) / events)} µs each)`;
  console.log(`append, a durable commit for each event with its case row and outbox: ${figures}`);
}

try {
  if (!flags.prepare) measureAppends(4000);
  for (const events of flags.events.split(',').map(Number)) {
    const home = cachedTraffic(flags.cache ?? scratch, events);
    if (flags.prepare) continue;
    const out = join(scratch, `export-${events}`);
    console.log(`${whole(events)} events`);
    measure('verify the live ledger', events, home, ['verify']);
    measure('export', events, home, ['export', '--out', out, '--time-zone', 'Asia/Kolkata']);
    measure('verify the export', events, home, ['verify', out]);
    const each = (path) => whole(statSync(path).size / events);
    const sizes = ['events.jsonl', 'texts.jsonl'].map((name) => `${each(join(out, name))} in ${name}`);
    console.log(`  bytes an event: ${sizes.join(', ')}, ${each(join(home, 'ledger.db'))} in ledger.db`);
    rmSync(out, { recursive: true });
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
