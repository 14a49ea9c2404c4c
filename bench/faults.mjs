// The built bot as a process, killed at random while Slack and the model fail around it. Exits 1 on any breach.
//   node bench/faults.mjs [--questions 2000] [--kills 100] [--seed 1]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runFaults } from './faults/harness.mjs';

const { values: flags } = parseArgs({
  options: {
    questions: { type: 'string', default: '2000' },
    kills: { type: 'string', default: '100' },
    seed: { type: 'string', default: '1' },
  },
});
const [questions, kills, seed] = [flags.questions, flags.kills, flags.seed].map(Number);
const home = mkdtempSync(join(tmpdir(), 'countersign-faults-'));
const onLife = (life, backlog) => life % 10 === 0 && console.error(`${life} kills; ${backlog} questions open`);

const started = performance.now();
const report = await runFaults({ home, questions, kills, seed, patienceMs: 120_000, onLife });
const { breaches, ledger, botFaults, hazards } = report;

console.log(
  `${questions} questions, ${kills} kills, seed ${seed}: ${Math.round((performance.now() - started) / 1000)} s`,
);
console.table({ ...report.injected, 'runs cut short by a kill': report.runsCutShort });
console.table({ ...report.endings, ...report.features });
const problems = { ...breaches, ledgerProblems: ledger.problems, botFaults, hazards };
for (const [name, found] of Object.entries(problems)) console.log(`${name}: ${found.length}`, ...found.slice(0, 10));
console.log(`The ledger has ${ledger.events} events, and ${ledger.ok ? 'verifies' : 'does not verify'}.`);

if (ledger.ok && Object.values(problems).flat().length === 0) rmSync(home, { recursive: true });
else {
  console.log(`The home folder is kept: ${home}`);
  process.exitCode = 1;
}
