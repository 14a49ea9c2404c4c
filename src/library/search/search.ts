import type { Candidate, Index } from '../index/index.js';
import type { Store } from '../store/store.js';
import type { Version } from '../store/version.js';
import type { Glossary } from './glossary.js';
import { type IndexedDocument, passagesIn } from './indexed.js';
import { Matcher } from './match.js';
import type { Meaning, Meanings } from './meaning.js';
import { narrow } from './narrow.js';
import { type Query, queryOf } from './query.js';
import { type MatchedPage, rank } from './rank.js';
import { relevant } from './relevance.js';

export interface Found {
  document: IndexedDocument;
  page: number;
  ordinal: number;
  score: number;
}

interface Parts {
  store: Store;
  index: Index;
  glossary: Glossary;
  meanings: Meanings | null;
}

/** The rest of a longer query is not read. */
const MAX_QUERY = 4_000;
/** Passages that the index is asked for. */
const CANDIDATES = { byWords: 120, byMeaning: 30 };
/** Of a very long page, only the passages this near to the candidate are read. */
const PAGE_REACH = 8;
/** A neighbour's support fades over this many passages. */
const NEIGHBOURHOOD = 12;

/** The index proposes passages, and their pages are then ranked here, the same way for every index. */
export class Search {
  constructor(private readonly parts: Parts) {}

  async find(text: string, documents: readonly IndexedDocument[], k: number): Promise<Found[]> {
    const { store, index, glossary, meanings } = this.parts;
    const question = text.slice(0, MAX_QUERY).toWellFormed();
    const [meaning] = await Promise.all([meanings?.of(question) ?? null, index.include(versionsOf(documents))]);
    const narrowing = narrow(question, documents);
    const query = queryOf(question, glossary, narrowing.names, documents);
    if (query.terms.size === 0) return [];

    const scopes = scopesOf(documents, narrowing.named);
    const gather = async (wanted: number, ask: (versions: Version[], limit: number) => Promise<Candidate[]>) => {
      const lists = await Promise.all(scopes.map(({ versions, share }) => ask(versions, Math.ceil(wanted * share))));
      return lists.flat();
    };
    const [byWords, byMeaning] = await Promise.all([
      gather(Math.max(CANDIDATES.byWords, k * 10), (versions, limit) => index.byWords(query.terms, versions, limit)),
      meaning
        ? gather(CANDIDATES.byMeaning, (versions, limit) => index.byMeaning(meaning.vector, versions, limit))
        : [],
    ]);
    const pages = store.together(() => this.pagesOf(byWords, byMeaning, documents, query, meaning));
    const ranked = rank(pages, query, narrowing);
    return relevant(ranked, passagesIn(documents))
      .slice(0, k)
      .map(({ document, page, match, score }) => ({ document, page, ordinal: match.ordinal, score }));
  }

  private pagesOf(
    byWords: readonly Candidate[],
    byMeaning: readonly Candidate[],
    documents: readonly IndexedDocument[],
    query: Query,
    meaning: Meaning | null,
  ): MatchedPage[] {
    const { store } = this.parts;
    const words = documents.reduce((sum, { version }) => sum + version.length, 0);
    const matcher = new Matcher(query, meaning, words / passagesIn(documents) || 1);
    // Of two copies of one file only one is shown: the one in force.
    const inForce = documents.filter(({ entry }) => entry.info.status === 'in_force');
    const holders = new Map([...documents, ...inForce].map((document) => [document.version, document]));
    const pages = new Map<string, MatchedPage>();
    for (const { version, ordinal } of [...byWords, ...byMeaning]) {
      const document = holders.get(version);
      const page = store.pageOf(version, ordinal);
      if (!document || pages.has(`${version.id} ${page}`)) continue;
      const [first, last] = store.extent(version, page);
      const [from, to] = [Math.max(first, ordinal - PAGE_REACH), Math.min(last, ordinal + PAGE_REACH)];
      const match = matcher.match(store.terms(version, from, to, meaning?.model ?? null));
      pages.set(`${version.id} ${page}`, { document, page, match, neighbours: support(byWords, version, first, last) });
    }
    return [...pages.values()];
  }
}

/** Most candidates come from the named documents, and the rest from anywhere, in case the naming misled. */
function scopesOf(
  documents: readonly IndexedDocument[],
  named: readonly IndexedDocument[],
): { versions: Version[]; share: number }[] {
  if (named.length === 0) return [{ versions: versionsOf(documents), share: 1 }];
  return [
    { versions: versionsOf(documents), share: 1 / 3 },
    { versions: versionsOf(named), share: 2 / 3 },
  ];
}

function versionsOf(documents: readonly IndexedDocument[]): Version[] {
  return [...new Set(documents.map((document) => document.version))];
}

/** A page is likelier to be right if the pages around it match too. */
function support(candidates: readonly Candidate[], version: Version, first: number, last: number): number {
  let best = 0;
  for (const other of candidates) {
    const gap = Math.max(first - other.ordinal, other.ordinal - last);
    if (other.version === version && gap > 0) best = Math.max(best, other.score * Math.exp((1 - gap) / NEIGHBOURHOOD));
  }
  return best / (candidates[0]?.score ?? 1);
}
