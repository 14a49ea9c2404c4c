import type { Case } from '../../cases/case.js';
import { checkUse, isCaseEvent } from '../../cases/rules.js';
import type { StandingAnswer } from '../../cases/standing.js';
import { transition } from '../../cases/transition.js';
import { messageOf } from '../../domain/errors.js';
import type { CaseEvents, RecordedEvent } from '../../domain/events.js';
import { decodeEvent, type TextSource } from '../../ledger/body.js';
import type { Header } from '../../ledger/header.js';
import { Problems } from '../../ledger/problems.js';

/** A case, and the number of its last event. */
export interface CaseSpan {
  id: string;
  last: number;
}

type Place = Pick<Header, 'seq' | 'at' | 'type'>;

/** Reads every stored text as if it were erased. */
export const NO_TEXT: TextSource = () => null;

/**
 * Folds each case again as its events stream past, so that a forbidden step shows, such as a release without a
 * quorum. Only the cases with events still to come are held in memory.
 */
export class CaseCheck {
  readonly problems = new Problems();
  readonly #unfinished = new Map<string, Case>();
  readonly #broken = new Set<string>();
  readonly #standing = new Map<string, StandingAnswer>();

  constructor(
    private readonly textOf: TextSource,
    private readonly onWhole: (c: Case) => void,
    /** Some cases are left out, so a standing answer that is used may not be seen. */
    private readonly isPartial = false,
  ) {}

  add(header: Place, body: Buffer | string, { id, last }: CaseSpan): void {
    if (this.#broken.has(id)) return;
    try {
      const event = this.#read(header, body);
      if (event && isCaseEvent(event)) {
        if (event.case !== id) throw new Error('Its body and its header name different cases.');
        const before = this.#unfinished.get(id) ?? null;
        const after = transition(before, event);
        if (before && event.type === 'standing.used') this.#checkUse(before, event.data);
        if (after.standing) this.#standing.set(id, after.standing);
        this.#unfinished.set(id, after);
      }
      if (header.seq === last) this.#finish(id);
    } catch (error) {
      this.problems.add(`Event ${header.seq} of case ${id}: ${messageOf(error)}`);
      this.abandon(id);
    }
  }

  /** Stops following a case whose fault is already reported. */
  abandon(id: string): void {
    this.#broken.add(id);
    this.#unfinished.delete(id);
  }

  /** A delivery changes no case. A model call or a step gives it only numbers, so their texts are left unread. */
  #read(header: Place, body: Buffer | string): RecordedEvent | null {
    if (header.type === 'message.delivered') return null;
    if (header.type === 'model.called' || header.type === 'tool.called')
      return decodeEvent(header, body.toString('latin1'), NO_TEXT);
    return decodeEvent(header, body.toString(), this.textOf);
  }

  #checkUse(c: Case, use: CaseEvents['standing.used']): void {
    const answer = this.#standing.get(use.answer) ?? null;
    if (answer || !(this.isPartial || this.#broken.has(use.answer))) checkUse(answer, c, use);
  }

  #finish(id: string): void {
    const c = this.#unfinished.get(id);
    this.#unfinished.delete(id);
    if (c) this.onWhole(c);
  }
}
