import { Argument, type Command } from 'commander';
import { isPolicyLost } from '../../controls/changes.js';
import { UsageError } from '../../domain/errors.js';
import type { EventData } from '../../domain/events.js';
import { isLedgerLost, lostOriginals } from '../../ledger/losses.js';
import { existingLedger, openOrBeginLedger } from '../../ledger/open.js';
import { print } from '../output.js';
import { type Environment, homeFolder } from '../settings.js';
import { createKey, isKeyLost } from '../wiring/key.js';
import { operator } from '../wiring/operator.js';
import { loadPolicyFor } from '../wiring/policy.js';

type Loss = EventData['loss.accepted']['what'];

const CONSEQUENCE: Record<Loss, string> = {
  policy: 'The bot will start under the built-in policy.',
  ledger: 'A new record has begun. It knows nothing of earlier cases, holds or pauses.',
  key: 'A new key was made. Give auditors its public half, from "countersign audit key".',
  originals: 'Those versions are no longer reported as missing.',
};

export function register(program: Command, env: Environment): void {
  program
    .command('accept')
    .description('say, on the record, that something which is gone is meant to be; compliance is told')
    .addArgument(new Argument('<loss>').choices(Object.keys(CONSEQUENCE)))
    .action((what: Loss) => {
      acceptLoss(env, what);
      print(`Recorded. ${CONSEQUENCE[what]} Compliance is told at the next start.`);
    });
}

/** Nothing can be accepted ahead of time, or one line in a start script would switch the guard off. */
function acceptLoss(env: Environment, what: Loss): void {
  const home = homeFolder(env);
  const beginsAgain = what === 'ledger' && isLedgerLost(home);
  if (!beginsAgain) existingLedger(home);
  const ledger = openOrBeginLedger(home);
  try {
    const versions = what === 'originals' ? lostOriginals(ledger, home).map(({ sha256 }) => sha256) : [];
    const isLost: Record<Loss, () => boolean> = {
      policy: () => isPolicyLost(ledger, loadPolicyFor(env)),
      ledger: () => beginsAgain,
      key: () => isKeyLost(env, home),
      originals: () => versions.length > 0,
    };
    if (!isLost[what]()) throw new UsageError(`There is no loss of the ${what} to accept. Nothing was changed.`);
    ledger.append({ type: 'loss.accepted', case: null, actor: operator(), data: { what, versions } });
    if (what === 'key') createKey(home);
  } finally {
    ledger.close();
  }
}
