import { sha256 } from '../domain/hash.js';
import { isRedacted, type Reference, referencesIn } from './body.js';
import { type Checkpoint, readCheckpoints } from './checkpoint.js';
import { ErasureCheck } from './erasure-check.js';
import { EMPTY_HEAD, type Head, type Header } from './header.js';
import { Problems } from './problems.js';

/** One event as a database or an export holds it. A withheld body is null. */
export interface Link {
  header: Header;
  headerText: string;
  hash: string;
  body: Buffer | null;
}

/** What became of a text that a body names. A withheld text counts as present. */
export type TextState = 'present' | 'erased' | 'missing';

/** Checks a chain one link at a time, in constant memory. */
export class ChainCheck {
  readonly #problems = new Problems();
  readonly #erasures: ErasureCheck;
  readonly #outside: Map<number, Checkpoint[]> = new Map();
  /** The first event that was not in its place, and whether it has turned up since. */
  #displaced: { seq: number; found: boolean } | null = null;
  head: Head;
  events = 0;
  /** The newest of the checkpoints that the chain itself records. */
  lastCheckpoint: Checkpoint | null = null;

  /** `outside` are checkpoints that were kept elsewhere. `withheld` are the events that an export has redacted. The first link must follow `after`. */
  constructor(
    outside: readonly Checkpoint[],
    private readonly stateOf: (hash: string, kind: Reference['kind']) => TextState,
    { withheld = [], after = EMPTY_HEAD }: { withheld?: readonly number[]; after?: Head | undefined } = {},
  ) {
    this.head = after;
    this.#erasures = new ErasureCheck(withheld);
    for (const checkpoint of outside) {
      if (checkpoint.seq < after.seq) {
        this.#problems.add(`The checkpoint of ${checkpoint.at} is from before this slice, so it proves nothing of it.`);
      } else if (checkpoint.seq === after.seq && checkpoint.hash !== after.hash) {
        this.#problems.add(`The slice does not follow from the checkpoint of ${checkpoint.at}.`);
      }
      this.#outside.set(checkpoint.seq, [...(this.#outside.get(checkpoint.seq) ?? []), checkpoint]);
    }
  }

  /** True if the link is as it was hashed, so that its body can be read. */
  add(link: Link): boolean {
    const { seq, type } = link.header;
    this.events++;
    this.#checkPlace(link.header);
    const intact = this.#checkHashes(link);
    if (intact) this.#checkTexts(link);
    if (intact) this.#erasures.add(link);
    if (intact && type === 'checkpoint.signed') this.#checkRecordedCheckpoint(link);
    for (const checkpoint of this.#outside.get(seq) ?? []) {
      if (checkpoint.hash === link.hash) continue;
      this.#problems.add(
        `Event ${seq} is not the one in the checkpoint of ${checkpoint.at}: the chain up to it was rebuilt.`,
      );
    }
    this.head = { seq, hash: link.hash };
    return intact;
  }

  /** Takes an erasure from past the end of a stretch, which may account for text that is gone from within it. */
  addLaterErasure(link: Link): void {
    if (this.#checkHashes(link)) this.#erasures.add(link);
  }

  /** Counts a line that is no event at all in the place of the next one. */
  addUnreadable(where: string): void {
    this.#problems.add(
      `Event ${this.head.seq + 1} was changed, or a line was inserted there: ${where} is not an event.`,
    );
  }

  problems(): string[] {
    const { seq } = this.head;
    const beyond = [...this.#outside.values()].flat().filter((checkpoint) => checkpoint.seq > seq);
    return [
      ...this.#problems.list(),
      ...this.#erasures.problems(),
      ...beyond.map(
        (checkpoint) =>
          `Event ${seq + 1} is missing: the checkpoint of ${checkpoint.at} covers ${checkpoint.seq} events. ` +
          'The end was cut off, or this copy is older than the checkpoint.',
      ),
    ];
  }

  #checkPlace({ seq, prev }: Header): void {
    const expected = this.head.seq + 1;
    if (this.#displaced?.seq === seq) this.#displaced.found = true;
    if (seq === expected) {
      if (prev !== this.head.hash) this.#problems.add(brokenLink(seq));
      return;
    }
    // After the first, faults of order are mostly its echoes.
    if (this.#displaced) return;
    const displaced = { seq: expected, found: false };
    this.#displaced = displaced;
    this.#problems.add(() => {
      if (seq < expected) return `Event ${seq} appears again after event ${expected - 1}: an event was inserted.`;
      if (displaced.found) return `Event ${expected} was reordered: event ${seq} stands in its place.`;
      return `Event ${expected} was removed: the next event is ${seq}.`;
    });
  }

  #checkHashes({ header, headerText, hash, body }: Link): boolean {
    const bodyChanged = body !== null && !isRedacted(body) && sha256(body) !== header.bodyHash;
    const headerChanged = sha256(headerText) !== hash;
    if (!bodyChanged && !headerChanged) return true;
    this.#problems.add(
      `Event ${header.seq} was changed: its ${headerChanged ? 'header' : 'body'} does not match its hash.`,
    );
    return false;
  }

  #checkTexts({ header, body }: Link): void {
    for (const { hash, kind } of body ? referencesIn(body) : []) {
      const state = this.stateOf(hash, kind);
      if (state === 'erased') this.#erasures.expectFor(header);
      if (state !== 'missing') continue;
      this.#problems.add(`Event ${header.seq} was changed: its text ${hash} was altered or removed.`);
      return;
    }
  }

  /** A checkpoint is recorded straight after the event that it signs. */
  #checkRecordedCheckpoint({ header, body }: Link): void {
    const [checkpoint] = readCheckpoints(String(body));
    if (!checkpoint) {
      this.#problems.add(`Event ${header.seq} is a checkpoint without a valid signature.`);
    } else if (checkpoint.seq !== header.seq - 1 || checkpoint.hash !== header.prev) {
      this.#problems.add(
        `Event ${header.seq} is a checkpoint of another chain: the events up to ${checkpoint.seq} were rebuilt.`,
      );
    } else {
      this.lastCheckpoint = checkpoint;
    }
  }
}

function brokenLink(seq: number): string {
  if (seq === 1) return 'Event 1 was changed: it does not start a chain.';
  return `Event ${seq - 1} was changed and hashed again, or event ${seq} was: the second does not follow from the first.`;
}
