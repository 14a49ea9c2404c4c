import { print, printJson } from '../output.js';
import type { Environment } from '../settings.js';
import { checkBackups } from './backups.js';
import { checkIndex, checkLedger, checkSettings, checkSlack } from './checks.js';
import { diagnose } from './diagnosis.js';
import { checkModels } from './models.js';

const CHECKS = [
  ['settings', checkSettings],
  ['slack', checkSlack],
  ['model', checkModels],
  ['index', checkIndex],
  ['ledger', checkLedger],
  ['ledger', checkBackups],
] as const;

const MARKS = { ok: '✓', warning: '!', failed: '✗' };

/** Prints each finding as it is made. A failed check sets the exit status, and gives false. */
export async function runDoctor(env: Environment, json = false): Promise<boolean> {
  let sound = true;
  for (const [name, check] of CHECKS) {
    for await (const diagnosis of diagnose(name, check(env))) {
      if (json) printJson(diagnosis);
      else print(`${MARKS[diagnosis.status]} ${name.padEnd(8)} ${diagnosis.message}`);
      sound &&= diagnosis.status !== 'failed';
    }
  }
  if (!sound) process.exitCode = 1;
  return sound;
}
