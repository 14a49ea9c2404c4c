import type { Command } from 'commander';
import { checkBackups } from '../doctor/backups.js';
import { checkIndex, checkLedger, checkSettings, checkSlack } from '../doctor/checks.js';
import { diagnose } from '../doctor/diagnosis.js';
import { checkModels } from '../doctor/models.js';
import { print, printJson } from '../output.js';
import type { Environment } from '../settings.js';

const CHECKS = [
  ['settings', checkSettings],
  ['slack', checkSlack],
  ['model', checkModels],
  ['index', checkIndex],
  ['ledger', checkLedger],
  ['ledger', checkBackups],
] as const;

const MARKS = { ok: '✓', warning: '!', failed: '✗' };

export function register(program: Command, env: Environment): void {
  program
    .command('doctor')
    .description('check the settings, Slack, the model, the index and the ledger, and say how to mend each')
    .option('--json', 'print a JSON object a finding')
    .action(async ({ json }: { json?: boolean }) => {
      for (const [name, check] of CHECKS) {
        for await (const diagnosis of diagnose(name, check(env))) {
          if (json) printJson(diagnosis);
          else print(`${MARKS[diagnosis.status]} ${name.padEnd(8)} ${diagnosis.message}`);
          if (diagnosis.status === 'failed') process.exitCode = 1;
        }
      }
    });
}
