// A ledger that a restore replaces is set aside. It may be damaged, so whatever can be read of it is used.

import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { type Case, shortId } from '../../cases/case.js';
import { legalHolds, standingHolds } from '../../cases/legal-holds.js';
import { runningMode } from '../../cases/pause.js';
import { foldWhatIsLawful } from '../../cases/projections.js';
import { eraseAgain, type LostQuestion, recordLost, recoverEnding } from '../../cases/recover.js';
import { CaseStore } from '../../cases/store.js';
import { messageOf } from '../../domain/errors.js';
import type { CaseEvents, RecordedEvent } from '../../domain/events.js';
import { compactLedger } from '../../ledger/compact.js';
import { caseFolder } from '../../ledger/home.js';
import type { Ledger } from '../../ledger/ledger.js';
import { hasLedger } from '../../ledger/losses.js';
import { openLedger, readSnapshot } from '../../ledger/open.js';
import type { EventReader } from '../../ledger/reader.js';
import { decidingVotes } from '../outcome.js';

/** What another ledger holds that the restored one does not. */
export interface Later {
  cases: Case[];
  erased: string[];
  holds: RecordedEvent<'keep.placed'>[];
  /** Compliance was holding every answer. */
  holdsAll: boolean;
  /** Its other events, counted by type. */
  others: Record<string, number>;
}

/** Null if the folder has no ledger that can be read. */
export function readLater(folder: string, restored: Ledger): Later | null {
  if (!hasLedger(folder)) return null;
  try {
    return readSnapshot(folder, (snapshot) => {
      const shared = lastInCommon(snapshot, restored);
      // A new machine's `init` or `doctor` leaves a ledger that knows nothing of the gap.
      if (shared === 0 && snapshot.latestSeq('case.asked') === 0) return null;
      const { caseIds, others } = snapshot.summariseAfter(shared);
      const standing = new Set(standingHolds(snapshot).map(({ id }) => id));
      return {
        cases: caseIds.flatMap((id) => foldWhatIsLawful(snapshot, id) ?? []),
        erased: caseIds.filter((id) => snapshot.isErased(id)),
        holds: snapshot.eventsAfter(0, ['keep.placed']).filter(({ data }) => standing.has(data.keep)),
        holdsAll: runningMode(snapshot) === 'hold_all',
        others,
      };
    });
  } catch {
    return null;
  }
}

/** Two chains that agree at one event agree at all before it, so the place is found by halving. */
function lastInCommon(one: EventReader, other: Ledger): number {
  let [low, high] = [0, other.head().seq];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (one.hashAt(middle) === other.hashAt(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Repeats the decisions, erasures and legal holds, and names the cases that the restored ledger never had. */
export function reconcile(cases: CaseStore, later: Later): void {
  const { ledger } = cases;
  const known = new Set(legalHolds(ledger).map(({ id }) => id));
  for (const { data, actor } of later.holds) {
    if (!known.has(data.keep)) ledger.append({ type: 'keep.placed', case: null, actor, data });
  }

  const lost: LostQuestion[] = [];
  for (const c of later.cases) {
    const { channel, ts, state } = c;
    const ending = endingOf(c);
    if (!cases.find(c.id)) lost.push({ reference: shortId(c), asker: c.asker.id, channel, ts, state });
    else if (ending) recoverEnding(cases, c.id, ending);
  }
  recordLost(ledger, lost);
  // Last, or an erasure would withdraw a case that had been decided.
  for (const id of later.erased) if (cases.find(id)) eraseAgain(cases, id);
}

function endingOf(c: Case): CaseEvents['case.recovered'] | null {
  const { state, retraction, ending, recovered } = c;
  if (state === 'queued' || state === 'running' || state === 'held') return null;
  if (recovered?.state === state) return recovered;
  const source = 'replaced_ledger';
  if (retraction) return { state, source, by: [retraction.by], at: retraction.at, text: retraction.reason };
  const text = (state === 'released' ? c.draft?.text : ending?.message) ?? null;
  return { state, source, by: decidingVotes(c).map(({ by }) => by), at: ending?.at ?? null, text };
}

/** Erases these cases in the ledgers that restores set aside. Gives those that it could not, in words. */
export function eraseInReplaced({ folders, caseIds }: { folders: string[]; caseIds: string[] }): string[] {
  return folders.flatMap((folder) => {
    try {
      for (const id of caseIds) rmSync(caseFolder(folder, id), { recursive: true, force: true });
      if (hasLedger(folder)) eraseIn(folder, caseIds);
      return [];
    } catch (error) {
      return `the folder ${basename(folder)} in the home folder (${messageOf(error).replaceAll(folder, '')})`;
    }
  });
}

function eraseIn(folder: string, caseIds: readonly string[]): void {
  const held = readSnapshot(folder, (snapshot) =>
    caseIds.filter((id) => snapshot.eventsOf(id, ['case.asked']).length > 0),
  );
  if (held.length === 0) return;
  const ledger = openLedger(folder);
  try {
    const cases = new CaseStore(ledger);
    for (const id of held) eraseAgain(cases, id);
  } finally {
    ledger.close();
  }
  compactLedger({ home: folder });
}
