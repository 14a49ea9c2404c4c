import type { DocumentInfo } from '../../domain/documents.js';

/** Where a document comes from. */
export interface Place {
  /** An absolute path, a URL, or `published:` and a path. */
  source: string;
  /** From the folder that was ingested, with forward slashes. Its first folder is the collection. */
  path: string;
  /** It lies in the documents folder, and follows that folder if it moves. */
  watched: boolean;
  /** Only on a version that compliance published: the hashes of those it replaced, which no scan may bring back. */
  outranks?: readonly string[];
}

/** What a person has set. It outranks what is read from the file, in later versions too. */
export type Corrections = Partial<Pick<DocumentInfo, 'title' | 'date' | 'status' | 'supersededBy'>>;

export interface Entry extends Place {
  info: DocumentInfo;
  corrections: Corrections;
}

export function fileName({ path }: Pick<Place, 'path'>): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function collectionOf({ path }: Place): string | null {
  return path.includes('/') ? path.slice(0, path.indexOf('/')) : null;
}

/** Whether a limit on the collection applies. Case is ignored, so that a policy's "HR" closes the folder "hr". */
export function isInCollection(info: Pick<DocumentInfo, 'collection' | 'formerCollections'>, name: string): boolean {
  return collectionsOf(info).some((collection) => fold(collection) === fold(name));
}

/** The collection that holds the document, and those that it has left. */
export function collectionsOf(info: Pick<DocumentInfo, 'collection' | 'formerCollections'>): string[] {
  return [...(info.collection === null ? [] : [info.collection]), ...(info.formerCollections ?? [])];
}

export function fold(name: string): string {
  return name.normalize('NFC').toLowerCase();
}
