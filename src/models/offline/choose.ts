import type { ShownPassage } from '../markup.js';
import { cellsOf, type Excerpt, excerptsOf } from './excerpts.js';
import { abbreviatedIn, terms } from './words.js';

export interface Chosen extends Excerpt {
  source: ShownPassage;
}

interface Candidate {
  excerpt: Chosen;
  /** Its passage's place in the search's order. */
  rank: number;
  own: Set<string>;
  heading: Set<string>;
  /** Of its document, with the file's name. */
  title: Set<string>;
  /** A row of another table with the same first cell, as when one gives a city's class and one the class's rate. */
  joined?: Candidate;
}

/** The share of the question's words, by weight, that pass a test. */
type Share = (test: (term: string) => boolean) => number;

const MAX_EXCERPTS = 3;
/** Below this share of the question's words, an excerpt is about something else. */
const RELEVANT = 0.3;
const CLOSE = 0.5;
/** A further excerpt is shown if it is nearly as good as the best, or has enough words that those before it lack. */
const RUNNER_UP = 0.85;
const ADDS_ENOUGH = 0.2;
const TITLE_WEIGHT = 0.8;
const HEADING_WEIGHT = 0.6;
const RANK_PENALTY = 0.07;
const EXPECTED_BONUS = 1.25;

/** What the answer to each kind of question looks like. */
const EXPECTED: readonly { asks: RegExp; answer: RegExp }[] = [
  {
    asks: /\bhow (?:long|soon|often|quickly|many (?:hours|days|months|years))|\b(?:when|deadline)\b/i,
    answer: /\b(?:hours?|days?|weeks?|months?|quarters?|years?|monthly|quarterly|annually|(?:19|20)\d\d)\b/i,
  },
  {
    asks: /\bhow (?:much|many)|\b(?:percent\w*|rate|ratio|crar|limit|cap|minimum|maximum|threshold|amount|total)\b/i,
    answer: /\d ?(?:%|per ?cent|crore|lakh|million|billion)|[₹$£€] ?\d|\bRs\.? ?\d/i,
  },
];

export interface Choice {
  excerpts: Chosen[];
  /** The best has most of the question's words. Short of that, it is the answer only about half the time. */
  close: boolean;
}

/** The few excerpts of a search's passages that best answer the question, best first. */
export function chooseExcerpts(question: string, passages: readonly ShownPassage[]): Choice {
  const wanted = [...new Set(terms(question))];
  const candidates = passages.flatMap((source, rank) => candidatesIn(source, rank, question));
  for (const candidate of candidates) candidate.joined = joinedTo(candidate, candidates, wanted);
  const share = weigh(wanted, candidates);
  const expected = EXPECTED.find(({ asks }) => asks.test(question))?.answer;
  const ranked = candidates
    .map((candidate) => {
      const cover = coverOf(candidate, share);
      const bonus = expected?.test(candidate.excerpt.text) ? EXPECTED_BONUS : 1;
      return { candidate, cover, score: cover * bonus * (1 - RANK_PENALTY * candidate.rank) };
    })
    .sort((a, b) => b.score - a.score);
  const [top] = ranked;
  if (top === undefined || top.cover < RELEVANT) return { excerpts: [], close: false };

  const picked: Candidate[] = [];
  for (const { candidate, score } of ranked) {
    if (picked.length >= MAX_EXCERPTS) break;
    const adds = share(
      (term) =>
        has(candidate, term) && !picked.some((one) => has(one, term) || one.heading.has(term) || one.title.has(term)),
    );
    if (score < top.score * RUNNER_UP && adds < ADDS_ENOUGH) continue;
    const pair = candidate.joined ? [candidate.joined, candidate] : [candidate];
    picked.push(...pair.filter(({ excerpt }) => !picked.some((one) => one.excerpt.text === excerpt.text)));
  }
  return { excerpts: picked.map(({ excerpt }) => excerpt), close: top.cover >= CLOSE };
}

function candidatesIn(source: ShownPassage, rank: number, question: string): Candidate[] {
  const termsOf = (text: string): Set<string> => {
    const spelt = abbreviatedIn(text, question).map(({ words }) => words);
    const short = abbreviatedIn(question, text).map(({ acronym }) => acronym);
    return new Set(terms([text, ...spelt, ...short].join(' ')));
  };
  const title = termsOf(`${source.title} ${source.cite.replace(/_/g, ' ').replace(/\.\w+ p\.\d+\]$/, '')}`);
  return excerptsOf(source.text).map((excerpt) => ({
    excerpt: { ...excerpt, source },
    rank,
    own: termsOf(`${excerpt.columns?.join(' ') ?? ''} ${excerpt.text}`),
    heading: termsOf(excerpt.heading.replace(/^[\d.]+/, '')),
    title,
  }));
}

/** Only a row that is picked out by one of the question's words is worth joining to. */
function joinedTo(row: Candidate, all: readonly Candidate[], wanted: readonly string[]): Candidate | undefined {
  const keyOf = ({ excerpt }: Candidate): string | null =>
    excerpt.columns && `${excerpt.columns[0]}: ${cellsOf(excerpt.text)[0]}`;
  const picksOut = (other: Candidate, term: string): boolean =>
    all.every((one) => one.own.has(term) === (one === other));
  if (keyOf(row) === null) return undefined;
  return all.find(
    (other) => other !== row && keyOf(other) === keyOf(row) && wanted.some((term) => picksOut(other, term)),
  );
}

/** A word that few excerpts have says more about which one is meant. */
function weigh(wanted: readonly string[], candidates: readonly Candidate[]): Share {
  const weights = wanted.map((term) => {
    const having = candidates.filter(({ own }) => own.has(term)).length;
    return { term, weight: Math.log(1 + candidates.length / Math.max(having, 1)) };
  });
  const sum = (some: typeof weights): number => some.reduce((total, { weight }) => total + weight, 0);
  return (test) => sum(weights.filter(({ term }) => test(term))) / (sum(weights) || 1);
}

function coverOf(candidate: Candidate, share: Share): number {
  const inTitle = share((term) => !has(candidate, term) && candidate.title.has(term));
  const inHeading = share((term) => !has(candidate, term) && !candidate.title.has(term) && candidate.heading.has(term));
  return share((term) => has(candidate, term)) + TITLE_WEIGHT * inTitle + HEADING_WEIGHT * inHeading;
}

function has({ own, joined }: Candidate, term: string): boolean {
  return own.has(term) || (joined?.own.has(term) ?? false);
}
