import { extname } from 'node:path';
import type { DocumentStatus } from '../../domain/documents.js';
import { FieldError, PlainError } from '../../domain/errors.js';
import { isReadable, READABLE_EXTENSIONS } from '../read/formats.js';
import { type Entry, fileName, fold, isInCollection, type Place } from './entry.js';
import { findEntry } from './names.js';

/** What an officer asks for with a file. Documents are named as they were typed. */
export interface Publication {
  name: string;
  /** Null for none. Left out, a new version stays where its document is. */
  collection?: string | null;
  status: Exclude<DocumentStatus, 'superseded'>;
  /** The document of which the file is a new version. */
  replaces?: string;
  supersedes: readonly string[];
  /** The collections whose documents cannot be named. */
  closed: readonly string[];
}

export interface Placement {
  place: Place;
  replaced: Entry | undefined;
  superseded: Entry[];
}

/** Where the file would stand among these entries, and what it would displace. */
export function placePublication(publication: Publication, entries: readonly Entry[]): Placement {
  const { closed, replaces, status } = publication;
  const open = entries.filter((entry) => !closed.some((collection) => isInCollection(entry.info, collection)));
  const replaced = replaces ? findNamed('replaces', open, replaces) : undefined;
  const superseded = [...new Set(publication.supersedes.map((name) => findNamed('supersedes', open, name)))];
  const path = pathFor(publication, replaced);

  const isTaken = (entry: Entry): boolean =>
    fold(entry.path) === fold(path) ||
    (!replaced && open.includes(entry) && fold(fileName(entry)) === fold(fileName({ path })));
  if (entries.some((entry) => entry !== replaced && isTaken(entry))) {
    const advice = replaced ? 'Choose another collection.' : 'To replace it, name it here. Otherwise rename your file.';
    throw new FieldError(
      replaced ? 'collection' : 'replaces',
      `The library already has a ${fileName({ path })}. ${advice}`,
    );
  }
  if (status === 'draft' && superseded.length > 0) {
    throw new FieldError('supersedes', 'A draft cannot supersede a document.');
  }
  for (const entry of superseded) {
    const { doc, supersededBy } = entry.info;
    if (entry === replaced) throw new FieldError('supersedes', `${doc} cannot supersede itself.`);
    if (supersededBy && supersededBy !== replaced?.info.doc) {
      throw new FieldError('supersedes', `${doc} is already superseded by ${supersededBy}.`);
    }
  }
  // A new version keeps its document's source, which is what ties versions and links together.
  const source = replaced?.source ?? `published:${path}`;
  const outranks = [...(replaced?.outranks ?? []), ...(replaced ? [replaced.info.sha256] : [])];
  return { place: { source, path, watched: false, outranks: [...new Set(outranks)] }, replaced, superseded };
}

/** A new version keeps its document's name, but for the extension, which says how it is read. */
function pathFor({ name: given, collection }: Publication, replaced: Entry | undefined): string {
  const name = given
    .normalize('NFC')
    .replace(/[\\/[\]\p{Cc}\p{Cf}]/gu, '_')
    .trim();
  if (!isReadable(name)) {
    throw new FieldError('file', `${name} is not of a type that is read (${READABLE_EXTENSIONS.join(' ')}).`);
  }
  const folder = collection ? `${collection}/` : '';
  if (!replaced) return folder + name;
  const stays = collection === undefined || collection === replaced.info.collection;
  const path = stays ? replaced.path : folder + fileName(replaced);
  return fold(extname(path)) === fold(extname(name)) ? path : path.replace(/\.[^./]+$/, '') + extname(name);
}

function findNamed(field: FieldError['field'], entries: readonly Entry[], name: string): Entry {
  try {
    return findEntry(entries, name);
  } catch (error) {
    throw error instanceof PlainError ? new FieldError(field, error.message) : error;
  }
}
