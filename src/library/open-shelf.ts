import { type DocumentInfo, type Passage, referenceTo } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import { type Entry, isInCollection } from './catalogue/entry.js';
import { findEntry } from './catalogue/names.js';
import type { IndexedDocument } from './search/indexed.js';
import type { Search } from './search/search.js';
import type { Hit, Shelf } from './shelf.js';
import type { Store } from './store/store.js';
import { paragraphsIn, sectionOf } from './text/section.js';

interface Parts {
  entries(): readonly Entry[];
  original(sha256: string): Promise<Buffer>;
  store: Store;
  search: Search;
}

/** The library without its closed collections. Every method starts from `entries`, so none can reach them. */
export class OpenShelf implements Shelf {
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
    const document = this.indexed(this.entry(doc));
    const [first] = this.parts.store.extent(document.version, page);
    const whole = this.wholePage(document, page);
    const opening = whole.text.trim() ? this.parts.store.text(document.version, first) : undefined;
    // A page may run through several headings, so its paragraphs name it better than the first of them.
    return {
      ...whole,
      section: paragraphsIn(whole.text) ?? sectionOf({ heading: opening?.heading ?? null, text: '' }),
    };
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
    const open = all.filter((entry) => !this.closed.some((collection) => isInCollection(entry, collection)));
    const names = new Set(open.map((entry) => entry.info.doc));
    // A successor's name must not give away a closed document.
    return open.map((entry) => {
      const { supersededBy } = entry.info;
      return supersededBy && !names.has(supersededBy)
        ? { ...entry, info: { ...entry.info, supersededBy: null } }
        : entry;
    });
  }

  private entry(doc: string): Entry {
    return findEntry(this.entries(), doc);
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

  private wholePage({ entry, version }: IndexedDocument, page: number): Omit<Passage, 'section'> & { page: number } {
    const stored = this.parts.store.page(version, page);
    const { doc, pages } = entry.info;
    if (!stored) throw new PlainError(`${doc} has no page ${page}: its pages run from 1 to ${pages}.`);
    return { ...referenceTo(entry.info), page, ...stored };
  }
}
