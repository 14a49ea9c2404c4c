import { type ReplayCheck, replay } from '../../audit/replay.js';
import type { RecordedEvent } from '../../domain/events.js';
import type { Ledger } from '../../ledger/ledger.js';
import { Catalogue } from '../../library/catalogue/catalogue.js';
import type { Environment } from '../settings.js';
import { openLibraryFor } from './library.js';

/** Replays against the home folder's library. Reopening a page needs no embedding model. */
export async function replayWith(env: Environment, ledger: Ledger, events: RecordedEvent[]): Promise<ReplayCheck[]> {
  const archive = await openLibraryFor(env, ledger, { embedder: null });
  const catalogue = new Catalogue(ledger);
  try {
    return await replay(events, { archive, versionOf: (sha256) => catalogue.version(sha256)?.info });
  } finally {
    await archive.close();
  }
}
