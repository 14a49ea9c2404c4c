import type { KnownBlock, ModalView } from '@slack/web-api';
import type { Case, Draft } from '../../cases/case.js';
import { draftOf } from '../../cases/case.js';
import { subjectWords } from '../../cases/likeness.js';
import { parseDraft } from '../../checks/draft/draft.js';
import { citationOf, describeSource, type Passage } from '../../domain/documents.js';
import { stepShowing } from '../../domain/research.js';
import { actions, button, DIVIDER, plain, smallPrint } from './blocks.js';
import { fromTableResult } from './markdown.js';
import { bold, line, quote, rich, type Span } from './rich.js';
import { clip } from './text.js';

/** Characters of the page around each mark. Little goes before the first, so that it shows without scrolling. */
const BEFORE = 300;
const AFTER = 900;
const UNMARKED = 6000;
const MOST_MARKS = 8;
const ROWS_SHOWN = 20;
/** The share of a claim's words that a sentence must have. */
const DRAWN_ON = 0.3;
const BUTTONS_A_ROW = 25;

export interface OpenedSource {
  c: Case;
  index: number;
  passage: Passage;
  /** The page, in the version of the document that was cited. Null for a table. */
  pageText: string | null;
  /** Some of the rows that a table's result was worked out from. */
  rows: string | null;
  status?: string;
}

/** A cited passage in its place on the page, with the way to the other sources. */
export function sourceModal({ c, index, passage, pageText, rows, status }: OpenedSource): ModalView {
  const others = draftOf(c).evidence.cited.flatMap((other, position) =>
    position === index ? [] : button(clip(citationOf(other).slice(1, -1), 60), 'source', [c.id, position]),
  );
  const hasPicture = passage.page !== null && !passage.attached && /\.pdf$/i.test(passage.doc);
  return {
    type: 'modal',
    title: plain(`Source ${index + 1} of ${others.length + 1}`),
    close: plain('Close'),
    blocks: [
      ...rich(line(bold(describeSource(passage)))),
      ...actions(hasPicture && button('Send me the page as a picture', 'picture', [c.id, index], 'primary')),
      ...smallPrint(status ?? ''),
      ...(pageText === null ? tableBlocks(passage, rows) : pageBlocks(draftOf(c), passage, pageText)),
      ...(others.length > 0 ? [DIVIDER, ...smallPrint('Also cited:')] : []),
      ...others.flatMap((_, start) =>
        start % BUTTONS_A_ROW === 0 ? actions(...others.slice(start, start + BUTTONS_A_ROW)) : [],
      ),
    ],
  };
}

function tableBlocks({ text }: Passage, rows: string | null): KnownBlock[] {
  return [
    ...(text ? [...smallPrint('What the answer drew on:'), ...fromTableResult(text, ROWS_SHOWN)] : []),
    ...(rows ? [...smallPrint('The rows behind it:'), ...fromTableResult(rows, ROWS_SHOWN)] : []),
  ];
}

function pageBlocks(draft: Draft, passage: Passage, page: string): KnownBlock[] {
  const text = reflowed(page);
  const marks = findMarks(draft, passage, text);
  if (marks.length === 0) {
    return [
      ...smallPrint('This is the text that the answer drew on.'),
      ...rich(quote(clip(reflowed(passage.text), UNMARKED))),
    ];
  }
  const spans = marks.flatMap(({ start, end }, index): Span[] => {
    const gap = text.slice(marks[index - 1]?.end ?? 0, start);
    const tail = gap.slice(-BEFORE).replace(/^\S*\s*/, '…');
    const shortened = index === 0 ? tail : `${clip(gap, BEFORE)}\n${tail}`;
    return [
      { text: gap.length > (index === 0 ? BEFORE : 2 * BEFORE) ? shortened : gap },
      bold(clip(text.slice(start, end), AFTER)),
    ];
  });
  const rest = clip(text.slice(marks.at(-1)?.end), AFTER);
  return [...smallPrint('The words closest to what the answer says are in bold.'), ...rich(quote(...spans, rest))];
}

/** For each claim that cites the page, the sentence or row with most of its words. A figure counts for three. */
function findMarks(
  { text, evidence, reading, edited }: Draft,
  passage: Passage,
  page: string,
): { start: number; end: number }[] {
  const cite = citationOf(passage);
  const steps = [stepShowing(evidence.cited)];
  const claims = parseDraft(text, steps).claims.filter(({ own, near }) =>
    (own.length > 0 ? own : near).some((each) => citationOf(each) === cite),
  );
  const quoted = edited
    ? []
    : (reading?.claims ?? []).filter(({ source, words }) => words && cite.includes(source.replace(/[[\]]/g, '')));
  const termsOf = (words: string): Set<string> =>
    new Set([...subjectWords(words), ...(words.replace(/(?<=\d),(?=\d)/g, '').match(/\d+(?:\.\d+)?/g) ?? [])]);
  const weigh = (terms: string[]): number => terms.reduce((sum, term) => sum + (/^\d/.test(term) ? 3 : 1), 0);
  const sentences = Array.from(
    page.matchAll(/\S.*?(?:(?<=\D[.!?।]|\d%\.)(?= \p{Lu})|$)/gmu),
    ({ 0: words, index }) => ({
      start: index,
      end: index + words.length,
      terms: termsOf(words),
    }),
  );
  const marked = (quoted.length > 0 ? quoted.map(({ words }) => words) : claims.map((claim) => claim.text)).flatMap(
    (words) => {
      const wanted = [...termsOf(words)];
      const scored = sentences.map((sentence) => ({
        sentence,
        score: weigh(wanted.filter((term) => sentence.terms.has(term))),
      }));
      const best = scored.sort((a, b) => b.score - a.score)[0];
      return best && best.score > 0 && best.score >= DRAWN_ON * weigh(wanted) ? best.sentence : [];
    },
  );
  return [...new Set(marked)].slice(0, MOST_MARKS).sort((a, b) => a.start - b.start);
}

/** A modal is narrower than a page, so a sentence's line breaks are taken out. A table's rows are kept. */
function reflowed(text: string): string {
  return text.replace(/^([^|\n]+)\n(?=\p{Ll}[^|\n]*$)/gmu, '$1 ');
}
