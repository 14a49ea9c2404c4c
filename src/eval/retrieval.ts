import { z } from 'zod';
import { PlainError } from '../domain/errors.js';
import type { Shelf } from '../library/shelf.js';

/** No gold pages means that the library has no answer. A table needs no page. */
export const retrievalLine = z.object({
  id: z.union([z.string(), z.number()]),
  question: z.string(),
  gold: z.array(z.object({ doc: z.string(), page: z.int().min(1).nullish() })),
  kind: z.string().optional(),
});

export type RetrievalLine = z.output<typeof retrievalLine>;

/** Shares run from 0 to 1, and are null when there is no question to take them over. */
export interface RetrievalFigures {
  answerable: number;
  /** By cut-off: the share of questions with any gold page in the top k. */
  hit: Record<number, number | null>;
  /** By cut-off: the share of a question's gold pages in the top k, averaged. */
  recall: Record<number, number | null>;
  /** The mean of one over the first gold page's rank. */
  mrr: number | null;
  /** Answerable questions that got no hits. */
  wronglyEmpty: number;
  unanswerable: number;
  /** The share of unanswerable questions that got no hits. */
  rightlyEmpty: number | null;
}

export interface RetrievalScore extends RetrievalFigures {
  byKind: Record<string, RetrievalFigures>;
  /** Answerable questions with no gold page in the top 5, and unanswerable ones with hits. */
  missed: RetrievalLine['id'][];
  /** Gold documents that the library lacks. They count as misses. */
  absent: string[];
}

interface Marked {
  line: RetrievalLine;
  empty: boolean;
  /** The rank of each gold page, from 1; infinite if it was not found. */
  ranks: number[];
}

const USUAL_CUTOFFS = [1, 5, 10];

export async function scoreRetrieval(lines: readonly RetrievalLine[], shelf: Shelf, k = 10): Promise<RetrievalScore> {
  const cutoffs = [...new Set([...USUAL_CUTOFFS, k])];
  const docs = new Set(lines.flatMap((line) => line.gold.map(({ doc }) => doc)));
  const names = new Map([...docs].map((doc) => [doc, nameOf(shelf, doc)]));
  const marked: Marked[] = [];
  for (const line of lines) {
    const hits = await shelf.search(line.question, { k: Math.max(...cutoffs) });
    const gold = new Map(line.gold.map((page) => [`${page.doc} ${page.page}`, page]));
    const ranks = [...gold.values()].map(({ doc, page }) => {
      const index = hits.findIndex((hit) => hit.doc === names.get(doc) && hit.page === (page ?? hit.page));
      return index < 0 ? Number.POSITIVE_INFINITY : index + 1;
    });
    marked.push({ line, empty: hits.length === 0, ranks });
  }
  const kinds = [...new Set(lines.flatMap((line) => line.kind ?? []))];
  const ofKind = (kind: string): Marked[] => marked.filter(({ line }) => line.kind === kind);
  return {
    ...figures(marked, cutoffs),
    byKind: Object.fromEntries(kinds.map((kind) => [kind, figures(ofKind(kind), cutoffs)])),
    missed: marked
      .filter(({ ranks, empty }) => (ranks.length > 0 ? Math.min(...ranks) > 5 : !empty))
      .map(({ line }) => line.id),
    absent: [...docs].filter((doc) => names.get(doc) === null),
  };
}

function nameOf(shelf: Shelf, doc: string): string | null {
  try {
    return shelf.document(doc).doc;
  } catch (error) {
    if (error instanceof PlainError) return null;
    throw error;
  }
}

function figures(marked: readonly Marked[], cutoffs: readonly number[]): RetrievalFigures {
  const answerable = marked.filter(({ ranks }) => ranks.length > 0);
  const unanswerable = marked.filter(({ ranks }) => ranks.length === 0);
  const atEach = (measure: (ranks: number[], k: number) => number | null): Record<number, number | null> =>
    Object.fromEntries(cutoffs.map((k) => [k, mean(answerable.map(({ ranks }) => measure(ranks, k) ?? 0))]));
  return {
    answerable: answerable.length,
    hit: atEach((ranks, k) => Number(Math.min(...ranks) <= k)),
    recall: atEach((ranks, k) => mean(ranks.map((rank) => Number(rank <= k)))),
    mrr: mean(answerable.map(({ ranks }) => 1 / Math.min(...ranks))),
    wronglyEmpty: answerable.filter(({ empty }) => empty).length,
    unanswerable: unanswerable.length,
    rightlyEmpty: mean(unanswerable.map(({ empty }) => Number(empty))),
  };
}

function mean(values: readonly number[]): number | null {
  return values.length > 0 ? values.reduce((sum, value) => sum + value, 0) / values.length : null;
}

export function describeRetrievalScore(score: RetrievalScore): string {
  const kinds = Object.entries(score.byKind).map(([kind, own]) => `  ${kind}: ${summaryOf(own).join('; ')}`);
  const absent = score.absent.length > 0 ? [`Not in the library: ${score.absent.join(', ')}`] : [];
  return [...summaryOf(score), ...kinds, ...absent].join('\n');
}

function summaryOf({
  answerable,
  hit,
  recall,
  mrr,
  wronglyEmpty,
  unanswerable,
  rightlyEmpty,
}: RetrievalFigures): string[] {
  const row = (name: string, shares: RetrievalFigures['hit']): string[] =>
    Object.entries(shares).map(([k, share]) => `${name}@${k} ${share?.toFixed(3)}`);
  const shares = [...row('hit', hit), ...row('recall', recall), `MRR ${mrr?.toFixed(3)}`].join(', ');
  return [
    ...(answerable > 0 ? [`${answerable} answerable: ${shares}, ${wronglyEmpty} with no hits`] : []),
    ...(unanswerable > 0 ? [`${unanswerable} unanswerable: ${rightlyEmpty?.toFixed(3)} with no hits`] : []),
  ];
}
