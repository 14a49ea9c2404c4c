import { setImmediate as breathe } from 'node:timers/promises';
import type { DocumentInfo, Passage } from '../domain/documents.js';
import { sha256 as hashOf } from '../domain/hash.js';
import { describe } from './catalogue/catalogue.js';
import { type Entry, fold } from './catalogue/entry.js';
import { findEntry, readVersionName } from './catalogue/names.js';
import { SqliteIndex } from './index/sqlite-index.js';
import { OpenShelf } from './open-shelf.js';
import type { Reading } from './read/reading.js';
import { Glossary } from './search/glossary.js';
import { Search } from './search/search.js';
import type { Hit, Page, Shelf } from './shelf.js';
import { openMemoryDatabase } from './store/database.js';
import { Store } from './store/store.js';
import { StoreWriter } from './store/writer.js';

export interface AttachedFile {
  name: string;
  bytes: Uint8Array;
  reading: Reading;
}

export interface AttachedShelf extends Shelf {
  /** In the order given, each under the name by which it is cited. */
  attachments: DocumentInfo[];
  /** Frees the memory. The shelf below stays open. */
  close(): void;
}

let glossary: Glossary | undefined;

/** Lays an asker's files over a shelf. They are held in memory alone, and searched by keyword, so no model is sent them. */
export async function attachFiles(below: Shelf, files: readonly AttachedFile[]): Promise<AttachedShelf> {
  const db = openMemoryDatabase();
  const [store, writer] = [new Store(db), new StoreWriter(db)];
  const taken = new Set(below.documents().map(({ doc }) => fold(doc)));
  const originals = new Map<string, Uint8Array>();
  const entries: Entry[] = [];
  for (const { name, bytes, reading } of files) {
    const [doc, sha256] = [takeName(name, taken), hashOf(bytes)];
    const place = { source: doc, path: doc, watched: false };
    const summary = writer.addVersion(sha256, reading.kind, reading);
    const info = { ...describe({ place, sha256, summary }), doc, collection: null, attached: true as const };
    entries.push({ ...place, info, corrections: {} });
    originals.set(sha256, bytes);
    await breathe();
  }
  glossary ??= new Glossary([]);
  const search = new Search({ store, index: new SqliteIndex(store, null), glossary, meanings: null });
  const original = async (sha256: string): Promise<Buffer> => Buffer.from(originals.get(sha256) ?? []);
  const above = new OpenShelf({ entries: () => entries, retired: () => [], original, store, search }, []);
  const attachments = entries.map(({ info }) => info);
  return Object.assign(new StackedShelf(above, below), { attachments, close: () => store.close() });
}

/** The firm's document keeps its name, so that an attachment can never stand in for it. */
function takeName(name: string, taken: Set<string>): string {
  // A bracket or a line break would end a citation, and an @ would name an earlier version.
  const plain = name.replace(/[[\]\\/\p{Cc}\p{Cf}]|@(?=v\d)/giu, '_').trim();
  let doc = plain;
  for (let copy = 1; taken.has(fold(doc)); copy++) doc = `attached${copy > 1 ? `-${copy}` : ''}/${plain}`;
  taken.add(fold(doc));
  return doc;
}

class StackedShelf implements Shelf {
  constructor(
    private readonly above: Shelf,
    private readonly below: Shelf,
  ) {}

  documents(): DocumentInfo[] {
    return [...this.above.documents(), ...this.below.documents()];
  }

  document(doc: string): DocumentInfo {
    const [shelf, name] = this.locate(doc);
    return shelf.document(name);
  }

  page(doc: string, page: number): Passage {
    const [shelf, name] = this.locate(doc);
    return shelf.page(name, page);
  }

  pages(doc: string): Page[] {
    const [shelf, name] = this.locate(doc);
    return shelf.pages(name);
  }

  earlierVersions(doc: string): DocumentInfo[] {
    const [shelf, name] = this.locate(doc);
    return shelf.earlierVersions(name);
  }

  /** The two shelves' scores are not on one scale, so each gets a share of the places. */
  async search(query: string, { k, doc }: { k: number; doc?: string }): Promise<Hit[]> {
    if (doc !== undefined) {
      const [shelf, name] = this.locate(doc);
      return shelf.search(query, { k, doc: name });
    }
    const [own, firms] = await Promise.all([this.above.search(query, { k }), this.below.search(query, { k })]);
    return [...own.slice(0, Math.max(1, Math.floor(k / 2), k - firms.length)), ...firms].slice(0, k);
  }

  original(doc: string): Promise<Buffer> {
    const [shelf, name] = this.locate(doc);
    return shelf.original(name);
  }

  /** A loose name is matched against both shelves at once, so that one that fits both is refused. */
  private locate(doc: string): [Shelf, string] {
    if (readVersionName(doc)) return [this.below, doc];
    const documents = this.documents();
    const entries = documents.map((info) => ({
      source: info.doc,
      path: info.doc,
      watched: false,
      corrections: {},
      info,
    }));
    const { info } = findEntry(entries, doc);
    return [info.attached ? this.above : this.below, info.doc];
  }
}
