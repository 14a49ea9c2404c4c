import type { Case } from '../../cases/case.js';
import { isCaseEvent, transition } from '../../cases/transition.js';
import { messageOf } from '../../domain/errors.js';
import { decodeEvent, type TextSource } from '../../ledger/body.js';
import type { Header } from '../../ledger/header.js';
import { Problems } from '../../ledger/problems.js';

/**
 * Lives each case again as its events stream past, so that a forbidden step shows, such as a release without a
 * quorum. Only the cases with events still to come are held in memory.
 */
export class CaseCheck {
  readonly problems = new Problems();
  readonly #unfinished = new Map<string, Case>();
  readonly #broken = new Set<string>();

  constructor(private readonly onWhole: (c: Case) => void) {}

  /** `of` is the case that the header is tagged with, and the number of that case's last event. */
  add(header: Header, body: string, of: { id: string; last: number } | null, textOf: TextSource): void {
    if (of && this.#broken.has(of.id)) return;
    try {
      const event = decodeEvent(header, body, textOf);
      if (event.case !== (of?.id ?? null)) throw new Error('Its body and its header name different cases.');
      if (!of) return;
      if (isCaseEvent(event)) this.#unfinished.set(of.id, transition(this.#unfinished.get(of.id) ?? null, event));
      if (header.seq === of.last) this.#finish(of.id);
    } catch (error) {
      this.problems.add(`Event ${header.seq}${of ? ` of case ${of.id}` : ''}: ${messageOf(error)}`);
      if (of) this.abandon(of.id);
    }
  }

  /** Stops following a case whose fault is already reported. */
  abandon(id: string): void {
    this.#broken.add(id);
    this.#unfinished.delete(id);
  }

  #finish(id: string): void {
    const c = this.#unfinished.get(id);
    this.#unfinished.delete(id);
    if (c) this.onWhole(c);
  }
}
