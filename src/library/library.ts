import type { DocumentInfo } from '../domain/documents.js';
import { messageOf, PlainError } from '../domain/errors.js';
import type { Person } from '../domain/events.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Embedder } from '../models/embedder.js';
import { Catalogue } from './catalogue/catalogue.js';
import type { Corrections, Entry } from './catalogue/entry.js';
import { findEntry } from './catalogue/names.js';
import { type Publication, placePublication } from './catalogue/publication.js';
import { Removals } from './catalogue/removals.js';
import type { Index } from './index/index.js';
import { SqliteIndex } from './index/sqlite-index.js';
import { embedVersions } from './ingest/embed.js';
import { Ingest, type IngestOptions } from './ingest/ingest.js';
import { originalPath, readOriginal } from './ingest/originals.js';
import { type PublishOptions, publishFile } from './ingest/publish.js';
import { rereadOutdated, updateCatalogue } from './ingest/reread.js';
import type { IngestResult, SyncOptions, WorkOptions } from './ingest/result.js';
import { inParallel, Workers } from './ingest/workers.js';
import { Links } from './links/links.js';
import { OpenShelf } from './open-shelf.js';
import { formatOf } from './read/formats.js';
import { Glossary, type GlossaryLine } from './search/glossary.js';
import { Meanings } from './search/meaning.js';
import { Search } from './search/search.js';
import type { Archive, Shelf } from './shelf.js';
import { openDatabase } from './store/database.js';
import { Store } from './store/store.js';
import type { Version } from './store/version.js';

export type { IngestResult } from './ingest/result.js';

export interface LibraryOptions {
  /** The library never closes it. Without one, search is by keyword. */
  embedder?: Embedder | null;
  /** SQLite by default. */
  index?: (store: Store, model: string | null) => Index;
  /** A firm's own lines, added to the built-in ones. */
  glossary?: readonly GlossaryLine[];
  warn?: (message: string) => void;
}

export interface Health {
  documents: number;
  passages: number;
  /** Passages that cannot yet be found by meaning; 0 when there is no embedding model. */
  unembedded: number;
  /** Documents whose text is lost and could not be read again. */
  missing: string[];
  index: string;
  embeddings: string | null;
}

/** The firm's documents: what is in them, and every version that an answer may have cited. */
export class Library implements Archive {
  readonly links: Links;
  readonly removals: Removals;
  private readonly parts;
  /** The documents and readings that links were last looked for among. */
  private linksSoughtIn = '';
  private hasReread = false;
  private readonly unreadable = new Set<string>();
  private readonly closing = new AbortController();
  private readonly queues = { ingest: Promise.resolve(), embed: Promise.resolve() };

  /** Whatever library.db lacks is first read again from the originals. */
  static async open(ledger: Ledger, options: LibraryOptions = {}): Promise<Library> {
    const library = new Library(ledger, options);
    await library.rebuild();
    return library;
  }

  private constructor(ledger: Ledger, options: LibraryOptions) {
    const { home } = ledger;
    const { embedder = null, warn = () => {} } = options;
    const store = new Store(openDatabase(home));
    const model = embedder?.id ?? null;
    const index = options.index?.(store, model) ?? new SqliteIndex(store, model);
    const glossary = new Glossary(options.glossary ?? []);
    const search = new Search({ store, index, glossary, meanings: embedder && new Meanings(embedder, warn) });
    const catalogue = new Catalogue(ledger);
    this.links = new Links(ledger, catalogue);
    this.removals = new Removals(ledger);
    this.parts = { home, ledger, store, index, search, catalogue, embedder, warn, workers: new Workers(home) };
  }

  shelf(closedCollections: readonly string[] = []): Shelf {
    const { home, catalogue, store, search } = this.parts;
    const original = (sha256: string): Promise<Buffer> => readOriginal(home, sha256);
    const retired = (source: string): Entry[] => catalogue.retiredFrom(source);
    return new OpenShelf({ entries: () => this.links.entries(), retired, original, store, search }, closedCollections);
  }

  /** Indexes the documents folder and drops what has left it. When it resolves, keyword search works. */
  sync(folder: string, options: SyncOptions = {}): Promise<IngestResult[]> {
    return this.ingest([folder], { ...options, documentsFolder: folder });
  }

  /** Indexes files, folders and URLs. One that cannot be read is a result, and the rest go on. */
  ingest(targets: readonly string[], options: IngestOptions): Promise<IngestResult[]> {
    return this.enqueue('ingest', options, async (signal) => {
      await this.parts.index.check();
      const results = await new Ingest({ ...this.parts, removals: this.removals }, { ...options, signal }).run(targets);
      await this.updateIndex();
      return results;
    });
  }

  /** Throws a FieldError if `publish` would refuse it for anything but the file's content. */
  checkPublication(publication: Publication): void {
    placePublication(publication, this.parts.catalogue.entries());
  }

  /** Adds or replaces a document from its bytes. It is kept among the originals, and belongs to no folder. */
  publish(publication: Publication, bytes: Uint8Array, options: PublishOptions): Promise<void> {
    return this.enqueue('ingest', {}, async (signal) => {
      await this.parts.index.check();
      await publishFile(this.parts, publication, bytes, { ...options, signal });
      await this.updateIndex();
    });
  }

  /** Reads documents again, after an upgrade or for their pictures. It is no new version, and search goes on working meanwhile. */
  reread(options: WorkOptions = {}): Promise<void> {
    return this.enqueue('embed', options, async (signal) => {
      const { store, index, embedder } = this.parts;
      // An earlier run may have been killed between storing a document and cataloguing it.
      if (!this.hasReread) updateCatalogue(this.parts);
      await rereadOutdated({ ...this.parts, unreadable: this.unreadable }, { ...options, signal }, async (sha256) => {
        const versions = [store.version(sha256) ?? []].flat();
        if (embedder) await embedVersions({ ...this.parts, embedder }, versions, { signal });
        await index.include(versions);
      });
      await this.proposeLinks();
      this.hasReread = true;
    });
  }

  /** Embeds the passages that have no vector from the current model. */
  embedPending(options: WorkOptions = {}): Promise<void> {
    return this.enqueue('embed', options, async (signal) => {
      const { embedder, index } = this.parts;
      if (!embedder) return;
      await embedVersions({ ...this.parts, embedder }, this.versions(), { ...options, signal });
      await index.include(this.versions());
    });
  }

  correct(doc: string, corrections: Corrections, actor: Person | null): DocumentInfo {
    return this.parts.catalogue.correct(doc, corrections, actor);
  }

  liftLimits(name: string, actor: Person | null): DocumentInfo[] {
    return this.parts.catalogue.liftLimits(name, actor);
  }

  /** For a document that was published, or ingested by name or URL. One in the documents folder would only come back. */
  async remove(doc: string, actor: Person | null): Promise<DocumentInfo> {
    const { source, watched, info } = findEntry(this.parts.catalogue.entries(), doc);
    if (watched) throw new PlainError(`${info.doc} is in the documents folder. Delete ${source}, then run ingest.`);
    this.parts.catalogue.remove(source, actor);
    await this.parts.index.exclude(this.parts.catalogue.departed());
    return info;
  }

  async health(): Promise<Health> {
    const { catalogue, store, index, embedder } = this.parts;
    await index.check();
    const documents = catalogue.entries().map((entry) => entry.info);
    const versions = this.versions();
    const embedded = embedder && store.embedded(embedder.id);
    const passagesIn = (some: Version[]): number => some.reduce((sum, version) => sum + version.passages, 0);
    return {
      documents: documents.length,
      passages: passagesIn(versions),
      unembedded: embedded ? passagesIn(versions.filter(({ id }) => !embedded.has(id))) : 0,
      missing: documents.filter(({ sha256 }) => !store.has(sha256)).map(({ doc }) => doc),
      index: index.name,
      embeddings: embedder?.id ?? null,
    };
  }

  async pageText(sha256: string, page: number, cited = ''): Promise<string> {
    const { store, workers } = this.parts;
    const { doc } = this.cited(sha256);
    if (!store.has(sha256)) await workers.run('reread', { name: doc, sha256 });
    const version = store.version(sha256);
    const current = version && store.page(version, page)?.text;
    const readings = [...(current === undefined ? [] : [current]), ...store.earlierPages(sha256, page)];
    const text = readings.find((reading) => reading.includes(cited)) ?? readings[0];
    if (text === undefined) throw new PlainError(`${doc} has no page ${page}.`);
    return text;
  }

  async picture(sha256: string, page: number): Promise<Buffer | null> {
    const { doc, pages } = this.cited(sha256);
    if (formatOf(doc)?.name !== 'pdf') return null;
    if (!Number.isInteger(page) || page < 1 || page > pages) throw new PlainError(`${doc} has no page ${page}.`);
    const png = await this.parts.workers.run('picture', { sha256, page });
    return png && Buffer.from(png);
  }

  originalPath(sha256: string): string {
    return originalPath(this.parts.home, sha256);
  }

  /** Stops any ingest or embedding that is under way. */
  async close(): Promise<void> {
    this.closing.abort(new PlainError('The library was closed.'));
    await Promise.all(Object.values(this.queues));
    await this.parts.workers.close();
    this.parts.store.close();
  }

  private cited(sha256: string): DocumentInfo {
    const info = this.parts.catalogue.version(sha256)?.info;
    if (!info) throw new PlainError(`No document with the hash ${sha256} was ever ingested.`);
    return info;
  }

  private versions(): Version[] {
    const hashes = new Set(this.parts.catalogue.entries().map((entry) => entry.info.sha256));
    return [...hashes].flatMap((sha256) => this.parts.store.version(sha256) ?? []);
  }

  private async updateIndex(): Promise<void> {
    await this.parts.index.exclude(this.parts.catalogue.departed());
    await this.parts.index.include(this.versions());
    await this.proposeLinks();
  }

  private async proposeLinks(): Promise<void> {
    const { catalogue, store } = this.parts;
    const state = `${catalogue.revision()} ${this.versions().map(({ id }) => id)}`;
    if (state !== this.linksSoughtIn) await this.links.propose(store);
    this.linksSoughtIn = state;
  }

  private async rebuild(): Promise<void> {
    const { catalogue, store, workers, warn } = this.parts;
    const lost = catalogue.entries().filter(({ info }) => !store.has(info.sha256));
    if (lost.length > 0) warn(`Rebuilding library.db: reading ${lost.length} of the stored originals again.`);
    await inParallel(lost, workers.threads, ({ info: { doc, sha256 } }) =>
      workers
        .run('reread', { name: doc, sha256 })
        .catch((error: unknown) => warn(`${doc} cannot be searched: ${messageOf(error)}`)),
    );
    for (const { info } of lost) updateCatalogue(this.parts, info.sha256);
  }

  /** Runs of one kind take turns, so that a scheduled one never repeats the work of a slow one. */
  private enqueue<T>(
    kind: 'ingest' | 'embed',
    options: WorkOptions,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const signal = AbortSignal.any([this.closing.signal, ...(options.signal ? [options.signal] : [])]);
    const result = this.queues[kind].then(() => {
      signal.throwIfAborted();
      return work(signal);
    });
    const settled = (): void => {};
    this.queues[kind] = result.then(settled, settled);
    return result;
  }
}
