const SHOWN = 20;

/** Faults in the order found. One break can cause a million more, so only the first are kept. */
export class Problems {
  readonly #first: (string | (() => string))[] = [];
  #count = 0;

  /** A function words a fault whose nature only later events will show. */
  add(problem: string | (() => string)): void {
    if (this.#count++ < SHOWN) this.#first.push(problem);
  }

  list(): string[] {
    const first = this.#first.map((problem) => (typeof problem === 'string' ? problem : problem()));
    return this.#count > SHOWN ? [...first, `There are ${this.#count - SHOWN} more problems like these.`] : first;
  }
}
