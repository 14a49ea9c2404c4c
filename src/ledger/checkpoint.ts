import type { Person, RecordedEvent } from '../domain/events.js';
import type { Head } from './header.js';
import { isSignedBy, type SigningKey, signWith } from './key.js';
import type { Ledger } from './ledger.js';

/** A signed statement of where the chain stood. Kept outside the ledger, it exposes a later rewrite. */
export interface Checkpoint extends Head {
  at: string;
  publicKey: string;
}

/** Letters, digits and hyphens only: Slack formats or links none of them. */
const TOKEN = /(cs1-(\d{1,15})-(\d{8}T\d{6}Z)-([0-9a-f]{64})-([0-9a-f]{64}))-([0-9a-f]{128})/g;

/** Signs the head of the chain, and records that as the next event. */
export function signCheckpoint(
  ledger: Ledger,
  key: SigningKey,
  actor: Person | null,
): RecordedEvent<'checkpoint.signed'> {
  return ledger.transact(() => {
    const { seq, hash } = ledger.head();
    const time = ledger
      .clock()
      .toISOString()
      .replace(/[-:]|\.\d+/g, '');
    const statement = ['cs1', seq, time, hash, key.publicKey].join('-');
    const token = `${statement}-${signWith(key, statement)}`;
    return ledger.append({ type: 'checkpoint.signed', case: null, actor, data: { seq, hash, token } });
  });
}

/** Every token in a text, such as a pasted Slack message, however it was wrapped. One with a bad signature is null. */
export function readCheckpoints(text: string): (Checkpoint | null)[] {
  return Array.from(text.replace(/\s/g, '').matchAll(TOKEN), (match) => {
    const [, statement = '', seq, time = '', hash = '', publicKey = '', signature = ''] = match;
    const at = time.replace(/(....)(..)(..)T(..)(..)(..)Z/, '$1-$2-$3T$4:$5:$6.000Z');
    return isSignedBy(publicKey, statement, signature) ? { seq: Number(seq), hash, at, publicKey } : null;
  });
}
