import type { Command } from 'commander';
import { runDoctor } from '../doctor/doctor.js';
import type { Environment } from '../settings.js';

export function register(program: Command, env: Environment): void {
  program
    .command('doctor')
    .description('check the settings, Slack, the model, the index and the ledger, and say how to mend each')
    .option('--json', 'print a JSON object a finding')
    .action(async ({ json }: { json?: boolean }) => {
      await runDoctor(env, json);
    });
}
