import type { DocumentStatus } from '../../domain/documents.js';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const MONTH = `(?<month>${MONTHS.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|')}|sept)\\b\\.?`;
const DAY = '(?<day>\\d{1,2})(?:st|nd|rd|th)?';
const YEAR = '(?<year>(?:19|20)\\d\\d)\\b';
const DATE_FORMS = [
  `\\b${DAY}(?: day)?(?: of)?[ -]${MONTH},?[ -]?${YEAR}`,
  `\\b${MONTH} ${DAY} ?,? ?${YEAR}`,
  `\\b${YEAR}-(?<month>\\d\\d)-(?<day>\\d\\d)\\b`,
  `(?<![\\w./])(?<either>\\d{1,2})[./-](?<other>\\d{1,2})[./-]${YEAR}`,
  `\\b${MONTH},? ${YEAR}`,
].map((form) => new RegExp(form, 'gi'));

export const SALUTATION = /^(?:dear\b.{0,30}|(?:madam|sirs?)\b.{0,20})$/i;

const REVISED = /\b(?:updated|amended|revised)(?: as| up ?to| on| till)*[:| ]*$/i;
const LABELLED =
  /\b(?:date(?: of (?:report|issue))?(?: \(.*\))?|issued(?: on)?|published|effective(?: as of| from)?|(?:year|period) ended|^dated)[:| ]*$/i;

/** How far into a document its own date and status are looked for. */
const OPENING_CHARACTERS = 2500;

const BARE_KIND =
  /^(?:(?:proposed|final|master|public|general) )?(?:circular|direction|notice|notification|order|rule|memo(?:randum)?|letter|press release|rules and regulation|form \S+)s?$/i;

/** "परिपत्र / CIRCULAR" and "Proposed Rules" say what kind of paper it is, and not which. */
export function isBareKind(text: string): boolean {
  return text.split(/ ?[/|] ?/).some((part, _, parts) => parts.length <= 2 && BARE_KIND.test(part.trim()));
}

/** Refuses what word processors leave in a file's properties, a numbered section, and what names nothing. */
export function isTitle(text: string): boolean {
  if (text.length < 4 || text.length > 300 || !/\p{L}{3}/u.test(text) || text.includes('\ufffd')) return false;
  if (isBareKind(text) || /^\d{1,2}(?:\.\d{1,2})+\.? /.test(text)) return false;
  return !/^(?:•|microsoft \w+ -|untitled|document\d*$|title$|slide \d|about:blank)|\.\w{3,4}$|^\S*[_\d]\S*$/i.test(
    text,
  );
}

/**
 * The date that a document gives itself: a revision's, else a labelled one, else one that stands alone.
 * A date inside a sentence is usually another document's, and a file's own timestamp is only when it was saved.
 */
export function dateOf(pages: string[]): string | null {
  const opening = pages.slice(0, 3).join('\n').slice(0, OPENING_CHARACTERS).split('\n');
  const greeting = opening.findIndex((line) => SALUTATION.test(line));
  const found = (greeting === -1 ? opening : opening.slice(0, greeting)).flatMap(datesOn);
  const revisions = found
    .filter(({ before, after }) => REVISED.test(before) && before.length < 70 && after.length < 10)
    .map(({ date }) => date);
  const own = found.find(({ before }) => LABELLED.test(before) && before.length < 70);
  const alone = found.find(
    ({ before, after }) => /(?:^|[|(,–—/-])\s*$/.test(before) && /^\s*(?:[|)/]|[–—-]+ \D|\.?$)/.test(after),
  );
  const first = found.find((each) => each === own || (each === alone && each.date.length > 7));
  return revisions.sort().at(-1) ?? (first ?? alone)?.date ?? dateSigned(pages.at(-1) ?? '');
}

function dateSigned(lastPage: string): string | null {
  const closing = lastPage.slice(-500).split('\n').flatMap(datesOn);
  return closing.find(({ before }) => /^dated?[-:| ]*$/i.test(before))?.date ?? null;
}

function datesOn(line: string): { date: string; before: string; after: string }[] {
  for (const form of DATE_FORMS) {
    const dates = [...line.matchAll(form)].flatMap((match) => {
      const date = isoDate(match.groups ?? {});
      return date
        ? [{ date, before: line.slice(0, match.index), after: line.slice(match.index + match[0].length) }]
        : [];
    });
    if (dates.length > 0) return dates;
  }
  return [];
}

function isoDate({ year, month, day, either, other }: Record<string, string | undefined>): string | null {
  if (either && other) {
    const [low, high] = [Number(either), Number(other)].sort((a, b) => a - b);
    // 01/02/2024 is January in one country and February in another.
    if (low !== high && Number(high) <= 12) return null;
    return isoDate({ year, month: String(low), day: String(high) });
  }
  const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month?.toLowerCase() ?? '?')) + 1;
  const date = new Date(Date.UTC(Number(year), number - 1, Number(day ?? 1)));
  return date.getUTCMonth() === number - 1 ? date.toISOString().slice(0, day ? 10 : 7) : null;
}

const STAMP = '(?:^|\\| |/ ?)[[(*\\s]*(?:status[:| ]+)?';
const STAMP_END = '[\\])*.\\s]*(?:$|[|:–—-])';
const SUPERSEDED = new RegExp(
  `${STAMP}(?:superseded|withdrawn|repealed|rescinded)(?:${STAMP_END}| by | on )|^this \\w+(?: \\w+)? (?:has been|is|was|stands) (?:superseded|withdrawn|repealed|rescinded)`,
  'i',
);
const DRAFT = new RegExp(
  `${STAMP}(?:(?:exposure |working |confidential )?draft(?: for [\\w ]+| v?[\\d.]+)?|consultation paper|proposed rules?)${STAMP_END}`,
  'i',
);

/** Only a stamp or a line of its own counts: a policy on demand drafts is no draft. */
export function statusOf(title: string | null, firstPage: string): DocumentStatus | null {
  const page = firstPage.split('\n');
  // A slanted watermark comes last on its page.
  const lines = [...page.slice(0, 25), ...page.slice(-2)].filter(
    (line) => !/^\p{Ll}/u.test(line) || /^status/.test(line),
  );
  const stamps = lines.filter((line) => line.split(' | ').length <= 2);
  if (stamps.some((line) => SUPERSEDED.test(line))) return 'superseded';
  const titled = /^(?:draft|consultation paper)\b|[[(]draft[\])]|[–—-] draft$/i.test(title ?? '');
  return titled || stamps.some((line) => DRAFT.test(line)) ? 'draft' : null;
}
