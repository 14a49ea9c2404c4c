import { citationOf, type Passage } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import { matchesOf } from '../../domain/matches.js';
import { Exact } from '../../domain/numbers.js';
import type { Step } from '../../domain/research.js';
import type { Shelf } from '../../library/shelf.js';
import type { Listing } from '../../models/markup.js';
import type { Citation } from '../draft/citations.js';
import type { Claim } from '../draft/claims.js';
import { type Draft, listingsIn } from '../draft/draft.js';
import { type Amount, amountOf, type Figure, findFigures } from '../draft/figures.js';
import { type NormalisedText, normalise } from '../draft/normalised.js';
import { blank, spanOf, visible } from '../draft/spans.js';
import { type TableUnits, tableUnitsOf } from '../draft/units.js';
import { stemsOf } from './stems.js';

/** A text that a draft may draw on. Most pages shown are never cited, so each reading waits until it is needed. */
export interface Source {
  kind: 'page' | 'table' | 'listing' | 'asker' | 'given';
  /** A citation, or a few words for an officer. */
  name: string;
  text: string;
  passages: Passage[];
  figures(): Figure[];
  tableUnits(): TableUnits;
  stems(): Set<string>;
  normalised(): NormalisedText;
}

export interface Sources {
  /** Each page and table that a tool returned, by its citation. */
  shown: Map<string, Source>;
  /** Those that the draft cites, in order of first citation. */
  cited: Source[];
  asker: Source;
  /** What code supplied: today's date, the firm's profile and any list of documents. */
  supplied: Source[];
  listings: Listing[];
}

export interface Materials {
  /** The asker's own words in this thread, the current question last. */
  questions: readonly string[];
  steps: readonly Step[];
  /** Opens the whole of a page that a tool showed in part. */
  shelf?: Pick<Shelf, 'page'>;
  /** YYYY-MM-DD. */
  today?: string;
  /** Text from code that the draft may repeat, such as the firm's profile and whom to ask. */
  given?: string | readonly string[];
}

/** Only passages and listings are taken from a step. The rest of a result may echo the model, or be written by one. */
export function gatherSources({ questions, steps, shelf, today, given }: Materials, draft: Draft): Sources {
  const sound = steps.filter((step) => !step.isError);
  const asker = sourceOf('asker', '', questions.toReversed().join('\n\n'));
  const listings = listingsIn(steps);
  const supplied = [
    sourceOf('given', "today's date", today ?? ''),
    sourceOf('given', "the firm's settings", [given ?? []].flat().join('\n\n')),
    sourceOf('listing', 'the list of documents', describeListings(listings)),
  ];
  const shown = shownSources(sound, asker);
  for (const source of sourcesOf(draft.citations, { shown })) shown.set(source.name, withRestOfPage(source, shelf));
  return { shown, cited: sourcesOf(draft.citations, { shown }), asker, supplied, listings };
}

export function sourcesOf(citations: readonly Citation[], sources: Pick<Sources, 'shown'>): Source[] {
  return [...new Set(citations.flatMap((citation) => sourceCited(sources, citation) ?? []))];
}

/** Where a claim's words may come from: its own citations, or else its neighbours' and then any in the draft. */
export function sourcesFor(claim: Claim, sources: Sources): Source[] {
  if (claim.own.length > 0) return sourcesOf(claim.own, sources);
  return [...new Set([...sourcesOf(claim.near, sources), ...sources.cited])];
}

/** A table has one page, so a citation of it holds with or without that page. */
export function sourceCited({ shown }: Pick<Sources, 'shown'>, citation: Citation): Source | undefined {
  const whole = citation.page === 1 ? shown.get(citationOf({ ...citation, page: null })) : undefined;
  return shown.get(citationOf(citation)) ?? whole;
}

function shownSources(steps: readonly Step[], asker: Source): Map<string, Source> {
  const pages = new Map<string, Map<string, Passage>>();
  const texts = new Map<Passage, string>();
  for (const step of steps) {
    for (const passage of step.passages) {
      const name = citationOf(passage);
      pages.set(name, (pages.get(name) ?? new Map()).set(passage.text, passage));
      texts.set(passage, passage.page === null ? withoutEchoes(passage.text, step, asker) : passage.text);
    }
  }
  const sources = [...pages].map(([name, byText]) => {
    const passages = [...byText.values()];
    const text = [...passages.map((passage) => texts.get(passage)), ...new Set(passages.map(headingOf))].join('\n\n');
    return sourceOf(passages[0]?.page === null ? 'table' : 'page', name, text, passages);
  });
  return new Map(sources.map((source) => [source.name, source]));
}

/** The far parts of a longer page say nothing of the passage shown. */
const LONGEST_PAGE = 24_000;
const MOST_PAGES_OF_A_TABLE = 4;
const ROW = /\d.* \| | \| .*\d/;

/** A passage is often cut off from its table's heading, its dates and its paragraph's number, so these are added. */
function withRestOfPage(source: Source, shelf: Materials['shelf']): Source {
  const [shown] = source.passages;
  if (!shelf || !shown?.page) return source;
  const whole = findPage(shelf, shown.doc, shown.page);
  if (whole?.sha256 !== shown.sha256 || whole.text.length > LONGEST_PAGE) return source;
  // A table that runs on from earlier pages has its heading there.
  const earlier: string[] = [];
  for (let page = shown.page, text = whole.text; page > 1 && earlier.length < MOST_PAGES_OF_A_TABLE - 1; page--) {
    if (!text.split(/\n+/, 4).some((line) => ROW.test(line))) break;
    text = shelf.page(shown.doc, page - 1).text.slice(-LONGEST_PAGE);
    if (!ROW.test(text)) break;
    earlier.push(text);
  }
  return sourceOf('page', source.name, source.text, source.passages, { rest: whole.text, earlier });
}

/** By the time of an officer's edit the document may have left the library. The passage shown must then do. */
function findPage(shelf: Pick<Shelf, 'page'>, doc: string, page: number): Passage | null {
  try {
    return shelf.page(doc, page);
  } catch (error) {
    if (error instanceof PlainError) return null;
    throw error;
  }
}

function headingOf({ doc, title, date, section, tableHead = '', supersededBy, links = [] }: Passage): string {
  // A draft is told to say what replaces its source, and names that by its year.
  const names = [doc, supersededBy, ...links.flatMap(({ newer, older }) => [newer, older])].join(' ');
  const years = names.match(/(?<!\d)(?:19|20)\d\d(?!\d)/g) ?? [];
  return `${[title, date, section && `section ${section}`, ...years].filter(Boolean).join('; ')}\n${tableHead}`;
}

/** A table's result repeats its filter. A number there came from the model, unless the asker gave it. */
function withoutEchoes(text: string, step: Step, asker: Source): string {
  const faces = (figures: Figure[]) => figures.flatMap((each) => (each.kind === 'amount' ? [each.face.toFixed()] : []));
  const { doc: _doc, n: _rows, column: _column, by: _by, ...filters } = Object(step.arguments);
  const asked = new Set(faces(asker.figures()));
  const echoed = new Set(faces(findFigures(JSON.stringify(filters))).filter((face) => !asked.has(face)));
  if (echoed.size === 0) return text;
  const lines = text.split('\n').map((line) => {
    const echoes = findFigures(line).filter((each) => each.kind === 'amount' && echoed.has(each.face.toFixed()));
    return line.includes(' | ') ? line : blank(line, echoes, ' ');
  });
  return lines.join('\n');
}

function describeListings(listings: readonly Listing[]): string {
  if (listings.length === 0) return '';
  const tables = listings.filter((listing) => listing.table).length;
  const lines = listings.map(({ title, date, status, pages, table = [] }) => {
    const sheets = table.map(
      ({ name, columns, rows }) => `${name}: ${rows} rows, ${columns.length} columns (${columns.join(', ')})`,
    );
    return [title, date, status, pages && `${pages} pages`, ...sheets].filter(Boolean).join('; ');
  });
  return [`${listings.length} files: ${listings.length - tables} documents and ${tables} tables`, ...lines].join('\n');
}

/** What the model was not shown: the whole page, and the earlier pages of a table that it continues. */
interface Unseen {
  rest: string;
  earlier: readonly string[];
}

function sourceOf(
  kind: Source['kind'],
  name: string,
  shown: string,
  passages: Passage[] = [],
  unseen?: Unseen,
): Source {
  const seen = visible(shown);
  const text = unseen ? `${seen}\n\n${visible(unseen.rest)}` : seen;
  const all = lazy(() => [...findFigures(text), ...impliedAmounts(text)]);
  return {
    kind,
    name,
    text,
    passages,
    // A short number that the model never saw is a guess, and a page holds many by chance.
    figures: lazy(() => all().filter((figure) => figure.start < seen.length || !isShortNumber(figure))),
    tableUnits: lazy(() => (unseen?.earlier ?? []).reduce(inheritUnits, tableUnitsOf(text, all()))),
    stems: lazy(() => stemsOf(text)),
    normalised: lazy(() => normalise(text)),
  };
}

function isShortNumber(figure: Figure): boolean {
  return figure.kind === 'amount' && !figure.isYear && figure.face.precision() < 3;
}

/** A page's own heading comes before an earlier page's. */
function inheritUnits(own: TableUnits, earlierPage: string): TableUnits {
  if (own.powers.length > 0) return own;
  const { powers, units } = tableUnitsOf(earlierPage, findFigures(earlierPage));
  return { ...own, powers, units: [...own.units, ...units] };
}

function lazy<T extends object>(make: () => T): () => T {
  let value: T | undefined;
  return () => {
    value ??= make();
    return value;
  };
}

/** Words that a faithful draft may turn into a figure. */
const IMPLIED: [pattern: string, face: number, traits: Partial<Amount>][] = [
  ['half[\\s-]year(?:ly)?|semi-?annual(?:ly)?', 6, { unit: 'month' }],
  ['annually|yearly|(?:a|every|each) year', 1, { unit: 'year' }],
  ['quarterly|(?:a|every|each) quarter', 3, { unit: 'month' }],
  ['monthly|(?:a|every|each) month', 1, { unit: 'month' }],
  ['fortnight(?:ly)?', 2, { unit: 'week' }],
  ['weekly|(?:a|every|each) week', 1, { unit: 'week' }],
  ['an hour', 1, { unit: 'hour' }],
  ['half', 50, { unit: 'percent' }],
  ['a third', 100 / 3, { unit: 'percent' }],
  ['twice|double', 2, { unit: 'times' }],
  ['thrice|triple', 3, { unit: 'times' }],
  ['nil', 0, {}],
];
const ANY_IMPLIED = new RegExp(`\\b(?:${IMPLIED.map(([pattern]) => `(${pattern})`).join('|')})\\b`, 'gi');

function impliedAmounts(text: string): Amount[] {
  return matchesOf(text, ANY_IMPLIED).flatMap((match) => {
    const implied = IMPLIED[match.slice(1).findIndex(Boolean)];
    return implied ? [amountOf(spanOf(match), new Exact(implied[1]), { ...implied[2], inWords: true })] : [];
  });
}
