import { existsSync, readFileSync, statSync } from 'node:fs';
import type { Trust } from '../../audit/verify/verification.js';
import { UsageError } from '../../domain/errors.js';
import { type Checkpoint, readCheckpoints } from '../../ledger/checkpoint.js';
import { parsePublicKey } from '../../ledger/key.js';
import { decodeText } from '../../library/read/bytes.js';

export interface TrustFlags {
  key?: string;
  checkpoint?: string[];
}

/** Each flag holds its value, or names a file that does. */
export function trustFrom({ key, checkpoint = [] }: TrustFlags): Trust {
  return {
    publicKey: key === undefined ? undefined : publicKeyIn(key),
    checkpoints: checkpoint.flatMap(checkpointsIn),
  };
}

function textOrFile(value: string): string {
  return existsSync(value) && !statSync(value).isDirectory() ? decodeText(readFileSync(value)) : value;
}

function publicKeyIn(value: string): string {
  const key = parsePublicKey(textOrFile(value));
  if (key) return key;
  throw new UsageError(
    '--key: give the 64 hex digits that `audit key` prints, a public key in PEM form, or a file of either.',
  );
}

function checkpointsIn(value: string): Checkpoint[] {
  const text = textOrFile(value);
  const found = readCheckpoints(text);
  // A token that was cut short must not be passed over as if it had been checked.
  if (found.length === 0 || found.length < (text.match(/cs1-/g)?.length ?? 0)) {
    throw new UsageError('--checkpoint: give the whole line that starts with cs1-, or a file of such lines.');
  }
  return found.map((checkpoint) => {
    if (checkpoint) return checkpoint;
    throw new UsageError('--checkpoint: its signature does not match, so it was mistyped or altered.');
  });
}
