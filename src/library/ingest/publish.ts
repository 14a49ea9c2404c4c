import type { DocumentInfo } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import type { Person } from '../../domain/events.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { Catalogue } from '../catalogue/catalogue.js';
import { Origins } from '../catalogue/origins.js';
import { type Publication, placePublication } from '../catalogue/publication.js';
import { pageNotes } from './result.js';
import type { Workers } from './workers.js';

export interface Published {
  document: DocumentInfo;
  /** The name of the document of which it is a new version. */
  replaced: string | null;
  superseded: string[];
  /** What a person should know about its pages. */
  notes: string[];
}

export interface PublishOptions {
  actor: Person;
  /** Runs in the transaction that records it. */
  onPublished: (published: Published) => void;
}

interface Parts {
  ledger: Ledger;
  catalogue: Catalogue;
  workers: Workers;
}

/** The document, its status and what it supersedes are recorded together or not at all. */
export async function publishFile(
  { ledger, catalogue, workers }: Parts,
  publication: Publication,
  bytes: Uint8Array,
  { actor, onPublished, signal }: PublishOptions & { signal: AbortSignal },
): Promise<void> {
  const digest = await workers.run('digestBytes', { name: publication.name, chunks: [bytes] }, signal);
  if ('problem' in digest) throw new PlainError(digest.problem);
  const { sha256, summary } = digest;
  ledger.transact(() => {
    // The library may have changed while the file was read.
    const before = catalogue.entries();
    const { place, replaced, superseded } = placePublication(publication, before);
    const origins = new Origins({ before, vanished: [], removed: catalogue.removed() }).collectionsFor(place, sha256);
    const corrections = { status: publication.status, supersededBy: null };
    const { entry } = catalogue.admit({ place, sha256, summary, corrections, origins, namesakes: [] }, actor);
    // A namesake's arrival may have changed their names, but not their sources.
    const marked = superseded.map(({ source }) => catalogue.correct(source, { supersededBy: entry.info.doc }, actor));
    onPublished({
      document: entry.info,
      replaced: replaced && replaced.info.sha256 !== sha256 ? replaced.info.doc : null,
      superseded: marked.map(({ doc }) => doc),
      notes: pageNotes(summary),
    });
  });
}
