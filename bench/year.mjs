// The bot on a record of 5,000 cases and of 50,000: starting, asking, the desk, a large recall and one day's export.
//   node bench/year.mjs [--cache FOLDER] [--cases 5000,50000]
// The larger record takes ten minutes to build, and 6 GB. --cache keeps it, and each run works on a copy.
import { cpSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { filesUnder } from '../dist/audit/files.js';
import { holdOf } from '../dist/cases/case.js';
import { Pause } from '../dist/cases/pause.js';
import { precedentsFor } from '../dist/cases/precedents.js';
import { CaseStore } from '../dist/cases/store.js';
import { queueFor, WHOLE_QUEUE } from '../dist/desk/overview.js';
import { recallOutdated } from '../dist/desk/recall.js';
import { median } from '../dist/domain/median.js';
import { openLedger } from '../dist/ledger/open.js';
import { parsePolicy } from '../dist/policy/load.js';
import { startSandbox } from '../dist/sandbox/sandbox.js';
import { CHANNELS, PEOPLE } from '../dist/sandbox/workspace-seed.js';
import { render } from '../dist/slack/delivery/render.js';
import { command, settingsFor, spawnBot } from './support/bot-process.mjs';
import { modelServer, passCheck } from './support/model-server.mjs';
import { cachedTraffic, EVENTS_A_QUESTION, MUCH_CITED, prose } from './support/traffic.mjs';

const { values: flags } = parseArgs({
  options: { cache: { type: 'string' }, cases: { type: 'string', default: '5000,50000' } },
});
const scratch = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
const round = (n) => Number(n.toPrecision(3));

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function medianMs(work, runs = 40) {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await timed(() => work(run)));
  return round(median(times));
}

async function exportOneDay(home) {
  const day = ['--from', '2026-01-15', '--to', '2026-01-15', '--time-zone', 'UTC', '--slice'];
  const [folder, zip] = [join(home, 'day'), join(home, 'day.zip')];
  const run = async (...args) => {
    const { status, stdout, stderr } = await command({ COUNTERSIGN_HOME: home }, ['audit', ...args]);
    if (status !== 0) throw new Error(stdout + stderr);
  };
  const ms = await timed(() => run('export', '--out', folder, ...day));
  await run('export', '--out', zip, ...day);
  await run('verify', folder);
  const bytes = filesUnder(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  return {
    'one day’s slice, s': round(ms / 1000),
    'its MB': round(bytes / 1e6),
    'its MB as a zip': round(statSync(zip).size / 1e6),
  };
}

/** Questions are timed while the whole record is still being verified behind them. */
async function startAndAsk(home) {
  const sandbox = await startSandbox();
  const model = await modelServer(({ isAgent, claims }) => (isAgent ? { text: 'Hello.' } : passCheck(claims)));
  const env = { ...settingsFor(home, sandbox, model), COUNTERSIGN_DOCS: join(home, 'docs') };
  mkdirSync(env.COUNTERSIGN_DOCS);
  writeFileSync(join(env.COUNTERSIGN_DOCS, 'gifts.txt'), 'Gifts must be declared.');
  // A first start trains the classifier, which no later one does.
  await command(env, ['screen', 'Hello']);
  let bot;
  const ready = await timed(async () => {
    bot = spawnBot(env);
    if (!(await bot.ready)) throw new Error(bot.faults.join('\n'));
  });
  const employee = sandbox.as(PEOPLE.employee);
  const ask = () => {
    const question = employee.mention('Hello');
    return new Promise((resolve) =>
      sandbox.watch(
        ({ message, text }) => message?.threadTs === question.ts && text.includes('Not reviewed') && resolve(),
      ),
    );
  };
  const figures = { 'ready, s': round(ready / 1000), 'a question, ms': await medianMs(ask) };
  await bot.end('SIGTERM');
  model.close();
  await sandbox.close();
  return figures;
}

async function desk(home) {
  const cases = new CaseStore(openLedger(home));
  const policy = parsePolicy(null, { fill: { channel: CHANNELS.compliance, approvers: [PEOPLE.officer] } });
  const parts = { cases, policy, pause: new Pause(cases.ledger), library: { shelf: () => ({ documents: () => [] }) } };
  const like = { question: '', hold: { ...holdOf(cases.get(cases.ledger.caseIds()[0])), card: '' } };
  const figures = {
    'the queue, ms': await medianMs(() => queueFor(parts, PEOPLE.officer, () => true, WHOLE_QUEUE)),
    'precedent, ms': await medianMs(() => precedentsFor(cases, { ...like, question: prose(200) })),
    'standing answers, ms': await medianMs(() => [cases.standingFor(prose(200)), cases.standingLike(prose(200), 10)]),
  };
  const document = { ...MUCH_CITED, kind: 'text', collection: null, pages: 1, sheets: [] };
  cases.ledger.append({ type: 'document.removed', case: null, actor: null, data: { document } });
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  const recall = await timed(() => recallOutdated(parts));
  const list = cases.outbox.waiting().find(({ content }) => content.kind === 'recall');
  const drawing = await timed(() => render(parts, { ownHosts: [], threadUrl: () => null, cardUrl: () => null }, list));
  delay.disable();
  const answers = cases.countUnderReview(list.content.review);
  cases.ledger.close();
  return {
    ...figures,
    'answers recalled': answers,
    'the recall, s': round(recall / 1000),
    'its longest freeze, ms': round(Math.max(delay.max / 1e6, drawing)),
  };
}

try {
  const rows = {};
  for (const count of flags.cases.split(',').map(Number)) {
    const home = join(scratch, 'home');
    cpSync(cachedTraffic(flags.cache ?? scratch, count * EVENTS_A_QUESTION), home, { recursive: true });
    const figures = { ...(await exportOneDay(home)), ...(await startAndAsk(home)), ...(await desk(home)) };
    for (const [name, value] of Object.entries(figures)) rows[name] = { ...rows[name], [`${count} cases`]: value };
    rmSync(home, { recursive: true });
  }
  console.table(rows);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
