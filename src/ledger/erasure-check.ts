import { EVENT_SCHEMAS } from '../domain/events.js';
import { sha256 } from '../domain/hash.js';
import { isFormat1, isRedacted } from './body.js';
import type { Link } from './chain.js';
import type { Header } from './header.js';
import { Problems } from './problems.js';

/** An export may redact these alone. They record how an answer was reached and sent, and no decision. */
export const MAY_BE_WITHHELD = new Set(['model.called', 'tool.called', 'message.delivered']);

/** Tells erasure from tampering: whatever text is gone from an event, a later erasure on the chain must account for. */
export class ErasureCheck {
  readonly #problems = new Problems();
  /** Events that have lost text, until an erasure accounts for it. A redacted one has its new body's hash. */
  readonly #unexplained = new Map<number, string | null>();
  readonly #unexplainedByCase = new Map<string | null, number[]>();
  readonly #withheld: ReadonlySet<number>;
  #inFormat2 = false;

  constructor(withheld: readonly number[]) {
    this.#withheld = new Set(withheld);
  }

  /** The event names a text that is marked as erased. */
  expectFor({ seq, caseTag }: Header): void {
    if (this.#unexplained.has(seq)) return;
    this.#unexplained.set(seq, null);
    const events = this.#unexplainedByCase.get(caseTag) ?? [];
    events.push(seq);
    this.#unexplainedByCase.set(caseTag, events);
  }

  add({ header, body }: Link): void {
    if (body && isRedacted(body)) this.#addRedacted(header, body);
    else if (body && header.type === 'case.erased') this.#addErasure(header, body);
    this.#inFormat2 ||= header.type === 'format.changed' || (body !== null && !isFormat1(body));
  }

  problems(): string[] {
    for (const seq of this.#unexplained.keys()) {
      this.#problems.add(
        `Event ${seq} was changed: text is gone from it, and no erasure on the record accounts for that.`,
      );
    }
    this.#unexplained.clear();
    return this.#problems.list();
  }

  /** In format 2 the body itself stays, so one that stands in for it could only be hiding a change of structure. */
  #addRedacted({ seq, type }: Header, body: Buffer): void {
    if (this.#inFormat2) this.#problems.add(`Event ${seq} was changed: its body does not match its hash.`);
    else if (!this.#withheld.has(seq) || !MAY_BE_WITHHELD.has(type)) this.#unexplained.set(seq, sha256(body));
  }

  #addErasure({ seq, caseTag }: Header, body: Buffer): void {
    const { data } = EVENT_SCHEMAS['case.erased'].safeParse(JSON.parse(body.toString()).data);
    if (!data || caseTag === null) {
      this.#problems.add(`Event ${seq} is not a well-formed erasure.`);
      return;
    }
    for (const erased of [...(this.#unexplainedByCase.get(caseTag) ?? []), ...data.quotedIn]) {
      if (this.#unexplained.get(erased) === null) this.#unexplained.delete(erased);
    }
    this.#unexplainedByCase.delete(caseTag);
    for (const [redacted, hash] of Object.entries(data.redacted)) {
      if (this.#unexplained.get(Number(redacted)) === hash) this.#unexplained.delete(Number(redacted));
    }
  }
}
