import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readCheckpoints } from './checkpoint.js';
import { LEDGER_FILE, ORIGINALS_FOLDER } from './home.js';
import type { Ledger } from './ledger.js';

// What the home folder should hold, by its own evidence, so that a loss cannot pass for a first start.

type Events = Pick<Ledger, 'latest' | 'eventsAfter'>;

/** A ledger is always made before these. */
const MADE_LATER = ['library.db', ORIGINALS_FOLDER];

export function hasLedger(home: string): boolean {
  return Boolean(statSync(join(home, LEDGER_FILE), { throwIfNoEntry: false })?.size);
}

export function isLedgerLost(home: string): boolean {
  return MADE_LATER.some((name) => existsSync(join(home, name))) && !hasLedger(home);
}

/** The public key that the bot last started with, as far as the record says. */
export function keyInUse(ledger: Events): string | null {
  const signed = readCheckpoints(ledger.latest('checkpoint.signed')?.data.token ?? '')[0];
  return ledger.latest('bot.started')?.data.publicKey ?? signed?.publicKey ?? null;
}

/** Whether a key has been used with this ledger. A restore may have brought it to a machine that has none. */
export function hadKey(ledger: Events): boolean {
  const uses = (['bot.started', 'checkpoint.signed', 'export.made', 'backup.made'] as const).map(
    (type) => ledger.latest(type)?.seq ?? 0,
  );
  return Math.max(...uses) > (ledger.latest('ledger.restored')?.seq ?? 0);
}

export function acceptedAsLost(ledger: Events): Set<string> {
  return new Set(ledger.eventsAfter(0, ['loss.accepted']).flatMap(({ data }) => data.versions));
}

/** The document versions whose stored original is gone, less those whose loss an operator has accepted. */
export function lostOriginals(ledger: Events, home: string): { doc: string; sha256: string }[] {
  const accepted = acceptedAsLost(ledger);
  const versions = new Map(
    ledger.eventsAfter(0, ['document.added']).map(({ data }) => [data.document.sha256, data.document]),
  );
  return [...versions.values()].filter(
    ({ sha256 }) => !accepted.has(sha256) && !existsSync(join(home, ORIGINALS_FOLDER, sha256)),
  );
}

export function describeLostOriginals(lost: readonly { doc: string }[]): string {
  const more = lost.length > 3 ? ` and ${lost.length - 3} more` : '';
  const names = lost.slice(0, 3).map(({ doc }) => doc);
  return `The stored original of a version of ${names.join(', ')}${more} is gone, so answers that cite it cannot be checked. Copy originals/ back from a backup, or run "countersign accept originals".`;
}
