// The built bot under load, on the regulators' library, beside a bare Bolt listener. Linux only.
//   node bench/load.mjs [--only latency,sustained,ingest,export,burst] [--embeddings local|none] [--cache FOLDER]
//                       [--rate 20] [--seconds 60] [--profile FOLDER]
// Embedding the library takes minutes. --cache keeps it. --profile writes a CPU profile of each process.
import { cpSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { openLedger } from '../dist/ledger/open.js';
import { PEOPLE } from '../dist/sandbox/workspace-seed.js';
import { burst } from './load/burst.mjs';
import { DATA, openRig, percentile, prepare } from './load/rig.mjs';

const { values: flags } = parseArgs({
  options: {
    only: { type: 'string', default: 'latency,sustained,ingest,export,burst' },
    embeddings: { type: 'string', default: 'local' },
    cache: { type: 'string' },
    rate: { type: 'string', default: '20' },
    seconds: { type: 'string', default: '60' },
    profile: { type: 'string' },
  },
});
const options = { nodeFlags: flags.profile ? ['--cpu-prof', `--cpu-prof-dir=${resolve(flags.profile)}`] : [] };
const LISTENERS = { 'bare Bolt': true, Countersign: false };
/** 30,000 events an hour. */
const SLACK_CEILING = 8.3;
const WARM_UP = 100;
const BUSY_SECONDS = 30;

const ackFigures = (acks) => ({ 'ack p50 ms': percentile(acks, 0.5), 'ack p99 ms': percentile(acks, 0.99) });

async function warmRig(more) {
  const rig = await openRig(prepared, { ...options, ...more });
  await rig.askSteadily(SLACK_CEILING, (asked) => asked < WARM_UP);
  return rig;
}

/** Asks at this rate, and gives the figures that every part shares. A held question has no answer to time. */
async function measure(rig, perSecond, goOn) {
  const before = { ...rig.usage(), slack: rig.sandbox.calls.length, model: rig.model.calls() };
  const { questions, acks, seconds } = await rig.askSteadily(perSecond, goOn);
  const times = questions.filter(({ ending }) => ending.startsWith('Not reviewed')).map(({ ms }) => ms);
  const each = (total) => Math.round((total / questions.length) * 10) / 10;
  return {
    asked: questions.length,
    answered: times.length,
    held: questions.filter(({ ending }) => ending.startsWith('Held')).length,
    'ended a second': Math.round((questions.length / seconds) * 10) / 10,
    'answer p50 ms': percentile(times, 0.5),
    'answer p95 ms': percentile(times, 0.95),
    ...ackFigures(acks),
    'CPU ms each': each(rig.usage().cpuMs - before.cpuMs),
    'model calls each': each(rig.model.calls() - before.model),
    'Slack calls each': each(rig.sandbox.calls.length - before.slack),
  };
}

/** A column for each listener. */
function show(title, columns) {
  const [first] = Object.values(columns);
  const row = (name) =>
    Object.fromEntries(Object.entries(columns).map(([listener, figures]) => [listener, figures[name]]));
  console.log(`\n${title}`);
  console.table(Object.fromEntries(Object.keys(first).map((name) => [name, row(name)])));
}

async function sideBySide(title, run) {
  const columns = {};
  for (const [name, bare] of Object.entries(LISTENERS)) {
    const rig = await warmRig({ bare });
    columns[name] = await run(rig);
    await rig.close();
  }
  show(title, columns);
  return columns;
}

async function latency() {
  const columns = await sideBySide(`Three-step questions at ${SLACK_CEILING} a second`, (rig) =>
    measure(rig, SLACK_CEILING, (asked) => asked < 243),
  );
  console.log(
    `Added at p95: ${Math.round(columns.Countersign['answer p95 ms'] - columns['bare Bolt']['answer p95 ms'])} ms`,
  );
}

function sustained() {
  const [rate, seconds] = [Number(flags.rate), Number(flags.seconds)];
  return sideBySide(`${rate} questions a second for ${seconds} s`, async (rig) => {
    const memory = [];
    const sampler = setInterval(() => memory.push(Math.round(rig.usage().megabytes)), (seconds * 1000) / 6);
    const figures = await measure(rig, rate, (asked) => asked < rate * seconds);
    clearInterval(sampler);
    return { ...figures, 'resident MB, over time': memory.slice(0, 6).join(' ') };
  });
}

/** The bot's own rescan meets the company filings in its documents folder. */
async function ingest() {
  const rig = await warmRig({ settings: { RESCAN_SECONDS: '1' } });
  const arrivals = join(prepared.settings.COUNTERSIGN_DOCS, 'filings');
  const ledger = openLedger(rig.home);
  const { seq } = ledger.head();
  const added = () => ledger.eventsAfter(seq, ['document.added']).length;
  try {
    cpSync(join(DATA, 'filings'), arrivals, { recursive: true });
    const total = readdirSync(arrivals).length;
    const figures = await measure(
      rig,
      SLACK_CEILING,
      (asked) => asked < SLACK_CEILING * BUSY_SECONDS && added() < total,
    );
    show(`During an ingest, at ${SLACK_CEILING} a second`, { Countersign: { ...figures, 'filings indexed': added() } });
  } finally {
    ledger.close();
    await rig.close().finally(() => rmSync(arrivals, { recursive: true }));
  }
}

/** An auditor exports the whole ledger from Slack, again and again. */
async function duringExport() {
  const rig = await warmRig({});
  const auditor = rig.sandbox.as(PEOPLE.auditor);
  let asking = true;
  const exporting = (async () => {
    for (let made = 1; asking; made++) {
      await auditor.command('export');
      await auditor.submit({}, await rig.sandbox.waitFor(() => auditor.modal()));
      while (auditor.modal()) await auditor.closeModal();
      await rig.sandbox.waitFor(() => auditor.files().length === made, 120_000);
    }
  })();
  const figures = await measure(rig, SLACK_CEILING, (asked) => asked < SLACK_CEILING * BUSY_SECONDS);
  asking = false;
  await exporting;
  show(`During exports, at ${SLACK_CEILING} a second`, {
    Countersign: { ...figures, exports: auditor.files().length },
  });
  await rig.close();
}

const PARTS = { latency, sustained, ingest, export: duringExport, burst: () => burst(prepared, options) };
const chosen = flags.only.split(',');
if (!chosen.every((name) => name in PARTS)) throw new Error(`--only takes ${Object.keys(PARTS).join(', ')}.`);
const cache = flags.cache ? resolve(flags.cache) : mkdtempSync(join(tmpdir(), 'countersign-bench-'));
const prepared = await prepare(cache, flags.embeddings);
for (const name of chosen) await PARTS[name]();
if (!flags.cache) rmSync(cache, { recursive: true });
