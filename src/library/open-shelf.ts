import { type DocumentInfo, type Passage, referenceTo, unreadOn } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import { type Entry, isInCollection } from './catalogue/entry.js';
import { findEntry, readVersionName, versionName } from './catalogue/names.js';
import type { IndexedDocument } from './search/indexed.js';
import type { Search } from './search/search.js';
import type { Hit, Page, Shelf } from './shelf.js';
import type { Store } from './store/store.js';
import { paragraphsIn, sectionOf } from './text/section.js';

interface Parts {
  entries(): readonly Entry[];
  retired(source: string): Entry[];
  original(sha256: string): Promise<Buffer>;
  store: Store;
  search: Search;
}

/** The library without its closed collections. Every method starts from `entries`, so none can reach them. */
export class OpenShelf implements Shelf {
  /** A passage's neighbours are read in one go, and each look at the catalogue is a query. It lasts until the next await. */
  private reading: { doc: string; document: IndexedDocument } | null = null;
  constructor(
    private readonly parts: Parts,
    private readonly closed: readonly string[],
  ) {}

  documents(): DocumentInfo[] {
    return this.entries()
      .map((entry) => entry.info)
      .sort((a, b) => a.doc.localeCompare(b.doc, 'en'));
  }

  document(doc: string): DocumentInfo {
    return this.entry(doc).info;
  }

  page(doc: string, page: number): Passage {
    if (this.reading?.doc !== doc) {
      this.reading = { doc, document: this.indexed(this.entry(doc)) };
      queueMicrotask(() => {
        this.reading = null;
      });
    }
    return this.labelledPage(this.reading.document, page);
  }

  pages(doc: string): Page[] {
    const { store } = this.parts;
    const document = this.indexed(this.entry(doc));
    const headings = store.headings(document.version);
    return store.together(() =>
      Array.from({ length: document.entry.info.pages }, (_, index) => ({
        ...this.labelledPage(document, index + 1),
        headings: headings[index] ?? [],
      })),
    );
  }

  earlierVersions(doc: string): DocumentInfo[] {
    return this.earlier(this.entry(doc)).map(({ info }) => info);
  }

  async search(query: string, { k, doc }: { k: number; doc?: string }): Promise<Hit[]> {
    const documents =
      doc === undefined ? this.parts.store.together(() => this.allIndexed()) : [this.indexed(this.entry(doc))];
    const found = await this.parts.search.find(query, documents, k);
    return found.flatMap(({ document, page, ordinal, score }) => {
      const passage = this.parts.store.text(document.version, ordinal);
      return passage
        ? [{ ...this.wholePage(document, page), section: sectionOf(passage), text: passage.text, score }]
        : [];
    });
  }

  async original(doc: string): Promise<Buffer> {
    return this.parts.original(this.entry(doc).info.sha256);
  }

  private entries(): readonly Entry[] {
    const all = this.parts.entries();
    if (this.closed.length === 0) return all;
    const open = all.filter((entry) => !this.closed.some((collection) => isInCollection(entry.info, collection)));
    const names = new Set(open.map((entry) => entry.info.doc));
    // Neither a successor's name nor a link may give away a closed document.
    return open.map((entry) => {
      const { links: all = [], supersededBy, ...info } = entry.info;
      const links = all.filter(({ newer, older }) => names.has(newer) && names.has(older));
      const successor = supersededBy && names.has(supersededBy) ? supersededBy : null;
      if (successor === supersededBy && links.length === all.length) return entry;
      return { ...entry, info: { ...info, supersededBy: successor, ...(links.length > 0 && { links }) } };
    });
  }

  private entry(doc: string): Entry {
    const entries = this.entries();
    const named = entries.some(({ info }) => info.doc === doc) ? null : readVersionName(doc);
    if (!named) return findEntry(entries, doc);
    const current = findEntry(entries, named.doc);
    const earlier = this.earlier(current)[named.version - 1];
    if (!earlier) throw new PlainError(`${current.info.doc} has no earlier version ${named.version}.`);
    return earlier;
  }

  /** They stood where the document stands, so they are as open as it is. */
  private earlier({ source, info: current }: Entry): Entry[] {
    const retired = this.parts.retired(source).filter(({ info }) => info.sha256 !== current.sha256);
    return retired.map((entry, index) => {
      const doc = versionName(current.doc, index + 1);
      return { ...entry, info: { ...entry.info, doc, status: 'superseded', supersededBy: current.doc } };
    });
  }

  private allIndexed(): IndexedDocument[] {
    return this.entries().flatMap((entry) => {
      const version = this.parts.store.version(entry.info.sha256);
      return version ? [{ entry, version }] : [];
    });
  }

  private indexed(entry: Entry): IndexedDocument {
    const version = this.parts.store.version(entry.info.sha256);
    if (!version) throw new PlainError(`The text of ${entry.info.doc} is missing. Ingest it again.`);
    return { entry, version };
  }

  private labelledPage(document: IndexedDocument, page: number): Passage & { page: number } {
    const [first] = this.parts.store.extent(document.version, page);
    const whole = this.wholePage(document, page);
    const opening = whole.text.trim() ? this.parts.store.text(document.version, first) : undefined;
    // A page may run through several headings, so its paragraphs name it better than the first of them.
    return {
      ...whole,
      section: paragraphsIn(whole.text) ?? sectionOf({ heading: opening?.heading ?? null, text: '' }),
    };
  }

  private wholePage({ entry, version }: IndexedDocument, page: number): Omit<Passage, 'section'> & { page: number } {
    const stored = this.parts.store.page(version, page);
    const { doc, pages } = entry.info;
    if (!stored) throw new PlainError(`${doc} has no page ${page}: its pages run from 1 to ${pages}.`);
    return { ...referenceTo(entry.info), page, ...stored, ...unreadOn(entry.info, page) };
  }
}
