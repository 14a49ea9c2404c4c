import { PlainError } from './errors.js';

export type RefusalCode =
  | 'barred'
  | 'blank'
  | 'kept'
  | 'not_approver'
  | 'not_asker'
  | 'not_auditor'
  | 'not_found'
  | 'outdated'
  | 'own_request'
  | 'paused'
  | 'repeated'
  | 'unconfirmed'
  | 'wrong_state';

/** Why an action is not allowed: a code for the record, and a sentence for the person who tried. */
export interface Refusal {
  code: RefusalCode;
  message: string;
}

export function refuse(code: RefusalCode, message: string): Refusal {
  return { code, message };
}

/** A refusal as an error, which rolls back the transaction and reaches the person. */
export class Refused extends PlainError {
  constructor(
    readonly code: RefusalCode,
    message: string,
  ) {
    super(message);
  }
}

export function throwIfRefused(refusal: Refusal | null): void {
  if (refusal) throw new Refused(refusal.code, refusal.message);
}
