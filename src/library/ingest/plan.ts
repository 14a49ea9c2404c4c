import { basename, dirname, join, relative, sep } from 'node:path';
import { collectionOf, type Entry, type Place } from '../catalogue/entry.js';
import type { Sighting, Store } from '../store/store.js';
import type { Listing } from './walk.js';

export interface PlannedFile {
  place: Place;
  stamp: string;
  size: number;
  /** The document that it is, or was before the documents folder moved. */
  entry: Entry | undefined;
  /** It was asked for by name, not met in a folder. */
  named: boolean;
}

/** What a listing means for the catalogue. */
export interface Plan {
  files: PlannedFile[];
  vanished: Entry[];
  faults: { source: string; doc: string; problem: string }[];
  /** Folders to remember, so that an empty one can later be told from an unmounted one. */
  folders: [string, Sighting][];
}

const UNMOUNTED =
  'It is empty and is not the folder that was indexed, so it may be unmounted. Nothing was removed. ' +
  'If it is meant to be empty, put a file named .keep in it.';

export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

interface Known {
  documentsFolder: string;
  entries: readonly Entry[];
  store: Pick<Store, 'sighting'>;
}

export function planFor(target: string, listing: Listing, { documentsFolder, entries, store }: Known): Plan {
  const root = listing.folders.length > 0 ? target : dirname(target);
  const bySource = new Map(entries.map((entry) => [entry.source, entry]));
  const byPath = new Map(entries.filter((entry) => entry.watched).map((entry) => [entry.path, entry]));

  const files = listing.files.map(({ source, stamp, size }): PlannedFile => {
    const place = placeOf(source, root, documentsFolder, bySource.get(source));
    const entry = bySource.get(source) ?? (place.watched ? byPath.get(place.path) : undefined);
    return { place, stamp, size, entry, named: source === target };
  });

  const whereNow = (entry: Entry): string =>
    entry.watched && target === documentsFolder ? join(documentsFolder, entry.path) : entry.source;
  const present = new Set(files.map((file) => file.entry));
  const missing = entries.filter(
    (entry) => !present.has(entry) && !entry.outranks && isWithin(target, whereNow(entry)),
  );
  const strange = listing.folders.filter(({ source, stamp }) => store.sighting(source)?.stamp !== stamp);
  const unmounted = strange.filter(({ source, empty }) => empty && missing.some((e) => isWithin(source, whereNow(e))));
  const faults = [...listing.faults, ...unmounted.map(({ source }) => ({ source, problem: UNMOUNTED }))];

  return {
    files,
    vanished: missing.filter((entry) => !faults.some(({ source }) => isWithin(source, whereNow(entry)))),
    faults: faults.map(({ source, problem }) => ({ source, doc: pathFrom(root, source) || basename(source), problem })),
    folders: strange
      .filter(({ empty }) => !empty)
      .map(({ source, stamp }) => [source, { stamp, sha256: null, problem: null }]),
  };
}

/** Outside the documents folder a document keeps its collection, however its file is named to `ingest` later. */
function placeOf(source: string, root: string, documentsFolder: string, known: Entry | undefined): Place {
  if (isWithin(documentsFolder, source)) return { source, path: pathFrom(documentsFolder, source), watched: true };
  const path = known && collectionOf(known) ? known.path : pathFrom(root, source);
  return { source, path, watched: known?.watched === true && path === known.path };
}

function pathFrom(root: string, source: string): string {
  return relative(root, source).split(sep).join('/').normalize('NFC');
}
