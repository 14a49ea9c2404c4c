import type { Database } from 'better-sqlite3';
import type { Clock } from '../domain/clock.js';
import type { EventType, NewEvent, RecordedEvent } from '../domain/events.js';

/** The record of everything, and the database that holds the state derived from it. */
export interface Ledger {
  readonly home: string;
  readonly clock: Clock;
  /** For the tables that other folders own. Write to them only inside `transact`. */
  readonly db: Database;
  /** One BEGIN IMMEDIATE transaction, which commits whole or not at all. It nests, and never awaits. */
  transact<T>(work: () => T): T;
  /**
   * The same without waiting for the disk, for noting what has already happened. It survives a kill at once, and a
   * power cut from the next `transact` on, so nothing that is shown or decided can outlast it.
   */
  transactWithoutSync<T>(work: () => T): T;
  /**
   * Adds to the chain, and returns the event as it will read back. It keeps no text for a case that is erased, or that
   * quotes one.
   */
  append<T extends EventType>(event: NewEvent<T>): RecordedEvent<T>;
  /** Every event that names the case, or those of these types, oldest first. */
  eventsOf<T extends EventType = EventType>(caseId: string, types?: readonly T[]): RecordedEvent<T>[];
  /** Oldest first. */
  caseIds(): string[];
  /** Events of these types after a sequence number, oldest first. */
  eventsAfter<T extends EventType>(seq: number, types: readonly T[]): RecordedEvent<T>[];
  latest<T extends EventType>(type: T): RecordedEvent<T> | null;
  /** The number of the latest event of any of these types; 0 if there is none. */
  latestSeq(...types: EventType[]): number;
  /** A stored text by its hash, or null if it has been erased. */
  text(hash: string): string | null;
  isErased(caseId: string): boolean;
  head(): { seq: number; hash: string };
  hashAt(seq: number): string | null;
  close(): void;
}
