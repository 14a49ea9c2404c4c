import { posix } from 'node:path';
import { collectionOf, collectionsOf, type Entry, fileName, fold, type Place } from './entry.js';

/**
 * Where a file that is new to its place may have come from. A rename, a move and a sync that copies before it deletes
 * all look like new files, so every likely origin counts: a limit that is kept by mistake can be lifted.
 */
export class Origins {
  private readonly sameBytes;
  private readonly sameName;
  private readonly sameFolder;
  private readonly collectionsBefore;
  private readonly emptied: Entry[];

  /** `before` is the catalogue as the scan found it. `vanished` is what the scan missed, and `removed` left earlier. */
  constructor({ before, vanished, removed }: Record<'before' | 'vanished' | 'removed', readonly Entry[]>) {
    const missed = new Set(vanished);
    const remaining = new Set(before.filter((entry) => !missed.has(entry)).map(collectionOf));
    this.sameBytes = groupBy([...before, ...removed], ({ info }) => info.sha256);
    this.sameName = groupBy([...vanished, ...removed], (entry) => fold(fileName(entry)));
    this.sameFolder = groupBy(before, ({ path }) => posix.dirname(path));
    this.collectionsBefore = new Set(before.map(collectionOf));
    this.emptied = vanished.filter((entry) => !remaining.has(collectionOf(entry)));
  }

  /** The collections whose limits it inherits. */
  collectionsFor(place: Place, sha256: string): string[] {
    const collection = collectionOf(place);
    const isNewFolder = collection !== null && !this.collectionsBefore.has(collection);
    const likely = [
      ...(this.sameBytes.get(sha256) ?? []),
      ...(this.sameName.get(fold(fileName(place))) ?? []),
      ...(isNewFolder ? this.emptied : []),
    ];
    return [...likely.flatMap(({ info }) => collectionsOf(info)), ...(collection ? this.keptByFolder(place) : [])];
  }

  /** A folder whose documents have all left one collection is that collection under a new name. */
  private keptByFolder({ path }: Place): string[] {
    const neighbours = this.sameFolder.get(posix.dirname(path)) ?? [];
    const candidates = neighbours[0]?.info.formerCollections ?? [];
    return candidates.filter((name) => neighbours.every(({ info }) => info.formerCollections?.includes(name)));
  }
}

function groupBy(entries: readonly Entry[], keyOf: (entry: Entry) => string): Map<string, Entry[]> {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) {
    const group = groups.get(keyOf(entry));
    if (group) group.push(entry);
    else groups.set(keyOf(entry), [entry]);
  }
  return groups;
}
