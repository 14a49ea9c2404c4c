import type { DocumentInfo, Passage } from '../../src/domain/documents.js';
import { PlainError } from '../../src/domain/errors.js';
import type { Shelf } from '../../src/library/shelf.js';

/** A shelf of pages held in memory. A search finds each page that has every word of the query. */
export function paperShelf(pages: Record<string, string[]>, facts: Partial<DocumentInfo & Passage> = {}): Shelf {
  const ref = (doc: string) => {
    if (!pages[doc]) throw new PlainError(`There is no document named ${doc}.`);
    return {
      doc,
      sha256: 'a'.repeat(64),
      title: `Title of ${doc}`,
      date: '2026-04-01',
      status: 'in_force' as const,
      supersededBy: null,
    };
  };
  const document = (doc: string): DocumentInfo => ({
    ...ref(doc),
    kind: 'text',
    collection: null,
    pages: pages[doc]!.length,
    sheets: [],
    ...facts,
  });
  const page = (doc: string, number: number) => {
    const known = ref(doc);
    const text = pages[doc]![number - 1];
    if (text === undefined) throw new PlainError(`${doc} has no page ${number}.`);
    return { ...known, printedPage: null, section: null, ocr: false, ...facts, page: number, text };
  };
  return {
    documents: () => Object.keys(pages).map(document),
    document,
    page,
    pages: (doc) =>
      Array.from({ length: document(doc).pages }, (_, index) => ({ ...page(doc, index + 1), headings: [] })),
    earlierVersions: () => [],
    search: async (query, { k, doc }) =>
      Object.entries(pages)
        .flatMap(([name, texts]) => texts.map((_, index) => ({ ...page(name, index + 1), score: 1 })))
        .filter(
          (hit) => ref(doc ?? hit.doc).doc === hit.doc && query.split(' ').every((word) => hit.text.includes(word)),
        )
        .slice(0, k),
    original: async (doc) => Buffer.from(pages[doc]!.join('\f')),
  };
}
