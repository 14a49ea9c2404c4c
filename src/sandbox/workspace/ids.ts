import { randomBytes } from 'node:crypto';

/** An id of Slack's shape: a letter for its kind, then ten capitals and digits. */
export function newId(prefix: string): string {
  return prefix + randomBytes(5).toString('hex').toUpperCase();
}

export function newSecret(): string {
  return randomBytes(16).toString('hex');
}
