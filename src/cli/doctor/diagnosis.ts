import { messageOf } from '../../domain/errors.js';

export interface Diagnosis {
  check: 'settings' | 'slack' | 'model' | 'index' | 'ledger';
  status: 'ok' | 'warning' | 'failed';
  /** What was found and, unless all is well, how to mend it. */
  message: string;
}

export type Note = Omit<Diagnosis, 'check'>;

export const ok = (message: string): Note => ({ status: 'ok', message });
export const warning = (message: string): Note => ({ status: 'warning', message });
export const failed = (message: string): Note => ({ status: 'failed', message });

/** One check's notes. A throw is its last note, so that the other checks still run. */
export async function* diagnose(check: Diagnosis['check'], notes: AsyncIterable<Note>): AsyncGenerator<Diagnosis> {
  try {
    for await (const note of notes) yield { check, ...note };
  } catch (error) {
    yield { check, ...failed(messageOf(error)) };
  }
}
