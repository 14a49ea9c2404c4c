import { userInfo } from 'node:os';
import type { Person } from '../../domain/events.js';

/** Who is at the terminal, for the record. */
export function operator(): Person {
  try {
    const { username } = userInfo();
    return { id: `terminal:${username}`, name: username };
  } catch {
    // A container may run under an id that has no account.
    return { id: 'terminal', name: 'terminal' };
  }
}
