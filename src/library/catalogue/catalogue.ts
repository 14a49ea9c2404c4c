import { isDeepStrictEqual } from 'node:util';
import type { DocumentInfo } from '../../domain/documents.js';
import { UsageError } from '../../domain/errors.js';
import type { Person } from '../../domain/events.js';
import type { Ledger } from '../../ledger/ledger.js';
import type { Summary } from '../store/version.js';
import { type Corrections, collectionOf, collectionsOf, type Entry, fileName, fold, type Place } from './entry.js';
import { findEntry, uniqueName } from './names.js';

export interface Arrival {
  place: Place;
  sha256: string;
  summary: Summary;
  /** The source that the document had, if it has moved. */
  movedFrom?: string;
  /** The collections that it may have come from, if no document stood in its place. */
  origins: readonly string[];
  corrections?: Corrections;
  /** Other files of the same name that are about to arrive. */
  namesakes: readonly Place[];
}

/** Which documents the library holds. It lives in ledger.db, and each change commits with its event. */
export class Catalogue {
  private readonly sql;
  private cached: { revision: unknown; entries: Entry[] } = { revision: null, entries: [] };

  constructor(private readonly ledger: Ledger) {
    const { db } = ledger;
    this.sql = {
      revision: db
        .prepare(`SELECT (SELECT count(*) FROM documents) || ' ' || (SELECT max(revision) FROM documents)`)
        .pluck(),
      all: db.prepare<[], string>('SELECT body FROM documents ORDER BY source').pluck(),
      one: db.prepare<[string], string>('SELECT body FROM documents WHERE source = ?').pluck(),
      mentioning: db.prepare<[string], string>('SELECT body FROM documents WHERE instr(body, ?)').pluck(),
      put: db.prepare('REPLACE INTO documents (source, body) VALUES (?, ?)'),
      delete: db.prepare('DELETE FROM documents WHERE source = ?'),
      retire: db.prepare('REPLACE INTO retired_versions (sha256, body) VALUES (?, ?)'),
      retired: db.prepare<[string], string>('SELECT body FROM retired_versions WHERE sha256 = ?').pluck(),
      retiredFrom: db
        .prepare<[string], string>(`SELECT body FROM retired_versions WHERE body ->> 'source' = ? ORDER BY rowid`)
        .pluck(),
      removed: db
        .prepare<[], string>(
          `SELECT body FROM retired_versions WHERE body ->> 'source' NOT IN (SELECT source FROM documents)`,
        )
        .pluck(),
      allRetired: db.prepare<[], string>('SELECT sha256 FROM retired_versions').pluck(),
    };
  }

  /** Changes whenever any process changes the catalogue. */
  revision(): unknown {
    return this.sql.revision.get();
  }

  /** The same array until any process changes the catalogue. */
  entries(): readonly Entry[] {
    const revision = this.revision();
    if (revision !== this.cached.revision) this.cached = { revision, entries: this.sql.all.all().map(parse) };
    return this.cached.entries;
  }

  /** A version, whether or not it is still in the library. */
  version(sha256: string): Entry | undefined {
    return this.entries().find((entry) => entry.info.sha256 === sha256) ?? this.retired(sha256);
  }

  /** The versions that once stood at this source, oldest first. */
  retiredFrom(source: string): Entry[] {
    return this.sql.retiredFrom.all(source).map(parse);
  }

  /** The documents that left the library, and have no later version in their place. */
  removed(): Entry[] {
    return this.sql.removed.all().map(parse);
  }

  /** The hashes of the versions that have left the library. */
  departed(): string[] {
    const current = new Set(this.entries().map((entry) => entry.info.sha256));
    return this.sql.allRetired.all().filter((sha256) => !current.has(sha256));
  }

  /** Records a new document, a new version or a move. `previous` is what stood in its place. */
  admit(arrival: Arrival, actor: Person | null): { entry: Entry; previous: Entry | undefined } {
    const { place, sha256, movedFrom } = arrival;
    return this.ledger.transact(() => {
      const previous = this.at(place.source) ?? this.at(movedFrom ?? place.source);
      const sameVersion = previous?.info.sha256 === sha256;
      const corrections = { ...(previous ?? this.retired(sha256))?.corrections, ...arrival.corrections };
      if (previous) this.sql.delete.run(previous.source);
      const doc = uniqueName(place, [...this.namesakes(place), ...arrival.namesakes]);
      const info = { ...(sameVersion ? previous.info : describe(arrival)), ...corrections };
      const origins = previous ? collectionsOf(previous.info) : arrival.origins;
      const entry = { ...place, corrections, info: placeIn({ ...info, doc }, collectionOf(place), origins) };
      if (sameVersion) this.update(previous, entry, actor);
      else this.add(entry, previous, actor);
      this.rename(place, actor, arrival.namesakes);
      if (previous) this.rename(previous, actor, arrival.namesakes);
      return { entry, previous };
    });
  }

  /** Takes what a newer reader found in the same version. Its title stays, and no warning is taken off it. */
  noteReading(known: Entry, { kind, pages, sheets, unread, date, status }: Summary): void {
    const reread = ({ info: { unread: _, ...info }, corrections }: Entry): DocumentInfo => {
      const facts = {
        date: info.date ?? date,
        status: info.status === 'in_force' ? (status ?? info.status) : info.status,
      };
      return { ...info, kind, pages, sheets, ...(unread && { unread }), ...facts, ...corrections };
    };
    if (isDeepStrictEqual(reread(known), known.info)) return;
    this.ledger.transact(() => {
      const entry = this.at(known.source);
      if (entry?.info.sha256 !== known.info.sha256) return;
      const data = { document: reread(entry), previous: entry.info, reread: true as const };
      this.ledger.append({ type: 'document.updated', data, case: null, actor: null });
      this.save({ ...entry, info: data.document });
    });
  }

  /** Null if another process has removed it already. */
  remove(source: string, actor: Person | null): DocumentInfo | null {
    return this.ledger.transact(() => {
      const entry = this.at(source);
      if (!entry) return null;
      this.sql.delete.run(source);
      this.sql.retire.run(entry.info.sha256, JSON.stringify(entry));
      this.ledger.append({ type: 'document.removed', data: { document: entry.info }, case: null, actor });
      this.rename(entry, actor, []);
      return entry.info;
    });
  }

  /** Naming a successor marks the document superseded, and any other status clears the successor. */
  correct(doc: string, wanted: Corrections, actor: Person | null): DocumentInfo {
    return this.ledger.transact(() => {
      const entry = findEntry(this.entries(), doc);
      const changes = { ...wanted };
      if (wanted.supersededBy) {
        Object.assign(changes, { status: 'superseded', supersededBy: this.successor(entry, wanted.supersededBy) });
      } else if (wanted.status && wanted.status !== 'superseded') {
        changes.supersededBy = null;
      }
      return this.amend(entry, changes, actor);
    });
  }

  /** Frees a document, or every document of a collection, from the limits of the collections that it has left. */
  liftLimits(name: string, actor: Person | null): DocumentInfo[] {
    return this.ledger.transact(() => {
      const inFolder = this.entries().filter(({ path }) => fold(path).startsWith(`${fold(name).replace(/\/$/, '')}/`));
      const named = inFolder.length > 0 ? inFolder : [findEntry(this.entries(), name)];
      const kept = named.filter(({ info }) => info.formerCollections);
      if (kept.length === 0) throw new UsageError(`${name} keeps no limit from another collection.`);
      return kept.map((entry) => {
        const info = placeIn(entry.info, entry.info.collection, []);
        this.update(entry, { ...entry, info }, actor);
        return info;
      });
    });
  }

  private successor(entry: Entry, name: string): string {
    const entries = this.entries();
    const successor = findEntry(entries, name).info;
    const line = new Set([successor]);
    for (const { doc, supersededBy } of line) {
      if (doc === entry.info.doc) throw new UsageError(`${doc} would end up superseding itself.`);
      const next = entries.find((other) => other.info.doc === supersededBy);
      if (next) line.add(next.info);
    }
    return successor.doc;
  }

  private amend(entry: Entry, changes: Corrections, actor: Person | null): DocumentInfo {
    const info = { ...entry.info, ...changes };
    this.update(entry, { ...entry, info, corrections: { ...entry.corrections, ...changes } }, actor);
    return info;
  }

  private add(entry: Entry, previous: Entry | undefined, actor: Person | null): void {
    if (previous) this.sql.retire.run(previous.info.sha256, JSON.stringify(previous));
    const data = { document: entry.info, replaces: previous?.info.sha256 ?? null };
    this.ledger.append({ type: 'document.added', data, case: null, actor });
    this.save(entry);
  }

  private update(previous: Entry, entry: Entry, actor: Person | null): void {
    if (!isDeepStrictEqual(previous.info, entry.info)) {
      const data = { document: entry.info, previous: previous.info };
      this.ledger.append({ type: 'document.updated', data, case: null, actor });
    }
    this.save(entry);
    if (previous.info.doc === entry.info.doc) return;
    for (const older of this.mentioning(previous.info.doc)) {
      if (older.info.supersededBy === previous.info.doc) this.amend(older, { supersededBy: entry.info.doc }, actor);
    }
  }

  /** One file's coming or going changes how much folder path its namesakes need. */
  private rename(place: Place, actor: Person | null, arriving: readonly Place[]): void {
    const namesakes = this.namesakes(place);
    const rivals = [...namesakes, ...arriving.filter((other) => fileName(other) === fileName(place))];
    for (const { source } of namesakes) {
      const entry = this.at(source);
      const doc = entry && uniqueName(entry, rivals);
      if (doc && doc !== entry.info.doc) this.update(entry, { ...entry, info: { ...entry.info, doc } }, actor);
    }
  }

  private namesakes(place: Place): Entry[] {
    return this.mentioning(fileName(place)).filter((entry) => fileName(entry) === fileName(place));
  }

  /** Spares a transaction from parsing the whole catalogue. */
  private mentioning(name: string): Entry[] {
    return this.sql.mentioning.all(JSON.stringify(name).slice(1)).map(parse);
  }

  private at(source: string): Entry | undefined {
    const body = this.sql.one.get(source);
    return body === undefined ? undefined : parse(body);
  }

  private retired(sha256: string): Entry | undefined {
    const body = this.sql.retired.get(sha256);
    return body === undefined ? undefined : parse(body);
  }

  private save(entry: Entry): void {
    this.sql.put.run(entry.source, JSON.stringify(entry));
  }
}

function placeIn(
  { formerCollections: _, ...info }: Omit<DocumentInfo, 'collection'>,
  collection: string | null,
  origins: readonly string[],
): DocumentInfo {
  const former = [...new Set(origins)].filter((name) => fold(name) !== fold(collection ?? ''));
  return { ...info, collection, ...(former.length > 0 && { formerCollections: former.sort() }) };
}

function parse(body: string): Entry {
  return JSON.parse(body);
}

export function describe({
  place,
  sha256,
  summary,
}: Pick<Arrival, 'place' | 'sha256' | 'summary'>): Omit<DocumentInfo, 'doc' | 'collection'> {
  const { title, date, status, kind, pages, sheets, unread } = summary;
  const plainName = fileName(place)
    .replace(/\.[^.]+$/, '')
    .replaceAll('_', ' ');
  return {
    sha256,
    title: title ?? plainName,
    date,
    status: status ?? 'in_force',
    supersededBy: null,
    kind,
    pages,
    sheets,
    ...(unread && { unread }),
  };
}
