import { readPassages, type ShownPassage } from '../markup.js';
import { type Excerpt, splitExcerpts } from './excerpts.js';
import { literal, markdownTable, paragraphs, statusWarning } from './script.js';

/** With less than this share of the question's words, a passage is about something else. */
const RELEVANT = 0.2;
/** A further result is shown only if it scores this much of the best. */
const RUNNER_UP = 0.6;

const COMMON = new Set(
  `a about after all also am an and any are as at be been before but by can could did do does for from get give got had
  has have how i if in into is it its just know like many may me much must my need no not of on or our out over per
  please s say says shall should so t tell than that the their them then there these they this those to under up us
  was we were what whats when where which who why will with would you your`.split(/\s+/),
);

/** The words that carry a text's meaning, cut crudely to stems: "approves", "approved" and "approval" meet. */
export function stems(text: string): string[] {
  const words = text.toLowerCase().match(/\d+(?:[.,]\d+)*|[\p{L}\p{M}]+/gu) ?? [];
  return words.flatMap((word) => {
    const singular = word.replace(/(?<=..)ies$/, 'y').replace(/(?<=.[^su])s$/, '');
    const root = singular.replace(/(?<=.{4})(?:ibility|ible|ation|ment|ing|ion|ed|al|ly)$/, '');
    return COMMON.has(word) ? [] : [root.replace(/(?<=.{3})e$|(?<=..(\p{L}))\1$/u, '')];
  });
}

/** Quotes the part of each of the first pages that has most of the query's words. Null if none has enough. */
export function quoteBest(query: string, searched: string, limit: number, fits = /^/): string | null {
  const pages = readPassages(searched).filter(({ cite }) => / p\.\d+\]$/.test(cite));
  const candidates = pages.flatMap((page) =>
    splitExcerpts(page.text).flatMap((excerpt) => {
      const own = new Set(stems(`${excerpt.text} ${excerpt.rows.join(' ')}`));
      const around = new Set(stems(`${excerpt.heading} ${page.title}`));
      return fits.test(excerpt.text) ? [{ page, excerpt, own, around }] : [];
    }),
  );
  // A word that few excerpts have says more about which one is meant.
  const weights = [...new Set(stems(query))].map((stem) => {
    const having = candidates.filter(({ own }) => own.has(stem)).length;
    return { stem, weight: Math.log(1 + candidates.length / Math.max(having, 1)) };
  });
  const weigh = (credit: (stem: string) => number): number =>
    weights.reduce((sum, { stem, weight }) => sum + weight * credit(stem), 0);
  const share = (credit: (stem: string) => number): number => weigh(credit) / (weigh(() => 1) || 1);
  const ranked = candidates
    .map((one) => ({ ...one, score: share((stem) => (one.own.has(stem) ? 1 : one.around.has(stem) ? 0.6 : 0)) }))
    .sort((a, b) => b.score - a.score);
  const best = ranked[0]?.score ?? 0;
  if (best < RELEVANT) return null;

  // The pages keep the search's order, since it knows synonyms and meaning, and this does not.
  const shown = pages
    .flatMap((page) => ranked.find((one) => one.page === page) ?? [])
    .filter(({ score }, place) => place === 0 || score >= best * RUNNER_UP);
  return paragraphs(...shown.slice(0, limit).map(({ excerpt, page }) => quote(excerpt, page)));
}

/** A table is shown whole, since to pick a row is to answer. A ragged one gets no columns, which could mislead. */
function quote({ text, rows }: Excerpt, page: ShownPassage): string {
  const regular = rows.length > 1 && rows.every((row) => row.length === rows[0]?.length);
  const lines = [text, ...(regular ? [] : rows.map((row) => row.join(' | ')))].filter(Boolean);
  const quotation = lines.map((line) => `> ${literal(line)}`).join('\n>\n');
  return paragraphs(`${quotation || 'From'} ${page.cite}`, regular && markdownTable(rows), statusWarning(page));
}
