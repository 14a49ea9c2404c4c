import { type DocumentInfo, statusNote } from '../../domain/documents.js';
import { PlainError } from '../../domain/errors.js';
import { sha256 } from '../../domain/hash.js';
import { termOf, termsOf, wordsOf } from '../text/terms.js';
import { type Entry, fileName, fold, type Place } from './entry.js';

/** The file name, with as much of its folder path as tells it from its namesakes. */
export function uniqueName(place: Place, namesakes: readonly Place[]): string {
  const others = namesakes.filter((other) => other.source !== place.source);
  const taken = new Set(others.flatMap((other) => tails(other.path)));
  const short = tails(place.path).find((name) => !taken.has(name));
  if (short) return short;
  if (others.every((other) => other.path !== place.path)) return place.path;
  // The same path under two roots: only the roots can tell them apart.
  const longer = (of: Place): string[] => tails(`${rootOf(of)}/${of.path}`);
  const shared = new Set(others.flatMap(longer));
  return longer(place).find((name) => !shared.has(name)) ?? `${sha256(place.source).slice(0, 8)}/${place.path}`;
}

function tails(path: string): string[] {
  const parts = path.split('/').filter(Boolean);
  return parts.map((_, index) => parts.slice(-index - 1).join('/'));
}

function rootOf({ source, path }: Place): string {
  const parts = source.replace(/^https?:\/\/|\?.*$/g, '').split(/[\\/]/);
  return parts.slice(0, -path.split('/').length).join('/');
}

/** The extension stays last, since it says how the file is read. */
export function versionName(doc: string, version: number): string {
  return doc.replace(/(\.\w+)?$/, `@v${version}$1`);
}

export function readVersionName(name: string): { doc: string; version: number } | null {
  const [, stem, version, extension = ''] = /^(.+)@v(\d+)(\.\w+)?$/i.exec(name.trim()) ?? [];
  return stem ? { doc: stem + extension, version: Number(version) } : null;
}

const MAX_SUGGESTIONS = 5;

/** The one document that a person or a model means: case, punctuation and the extension may be wrong. */
export function findEntry(entries: readonly Entry[], wanted: string): Entry {
  const name = wanted.trim().replaceAll('\\', '/');
  const loose = loosely(name);
  const tests: ((entry: Entry) => boolean)[] = [
    (entry) => entry.info.doc === name,
    (entry) => [entry.info.doc, entry.path, entry.source].some((known) => fold(known) === fold(name)),
    (entry) => fold(fileName(entry)) === fold(name),
    (entry) => [entry.info.doc, fileName(entry), entry.info.title].some((known) => loosely(known) === loose),
    (entry) => !/\.[a-z]{2,4}$/i.test(name) && loose.length >= 3 && loosely(entry.info.doc).includes(loose),
  ];
  for (const test of loose ? tests : tests.slice(0, 1)) {
    const [first, ...rest] = entries.filter(test);
    if (first && rest.length === 0) return first;
    if (first) throw new PlainError(`"${wanted}" could be any of ${listed([first, ...rest])}.`);
  }
  const near = nearest(entries, name);
  throw new PlainError(`There is no document "${wanted}".${near.length > 0 ? ` Did you mean ${listed(near)}?` : ''}`);
}

/** The documents whose name, title, date, status or columns have each word of a filter, in any order or form. */
export function filterDocuments(documents: readonly DocumentInfo[], filter: string): DocumentInfo[] {
  const typed = wordsOf(filter);
  const telling = typed.filter((word) => termOf(word) !== null);
  const words = telling.length > 0 ? telling : typed;
  return documents.filter((document) => {
    const { doc, title, date, kind, sheets, attached } = document;
    const columns = sheets.flatMap((sheet) => [sheet.name, ...sheet.columns]);
    const kinds = [kind === 'table' && 'table', attached && 'attachment'];
    const label = [doc, title, date, statusNote(document), ...kinds, ...columns].filter(Boolean).join(' ');
    const [text, terms] = [fold(wordsOf(label).join(' ')), new Set<number | null>(termsOf(label))];
    return words.every((word) => text.includes(fold(word)) || terms.has(termOf(word)));
  });
}

function loosely(name: string): string {
  return fold(name)
    .replace(/\.[a-z]{2,4}$/, '')
    .replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}

/** By shared runs of three letters, which survives a typing mistake. */
function nearest(entries: readonly Entry[], name: string): Entry[] {
  const loose = loosely(name).slice(0, 200);
  const runs = Array.from({ length: Math.max(0, loose.length - 2) }, (_, start) => loose.slice(start, start + 3));
  return entries
    .map((entry) => {
      const known = `${loosely(entry.info.doc)} ${loosely(entry.info.title)}`;
      return { entry, share: runs.filter((run) => known.includes(run)).length / runs.length };
    })
    .filter(({ share }) => share >= 0.4)
    .sort((a, b) => b.share - a.share)
    .slice(0, 3)
    .map(({ entry }) => entry);
}

function listed(entries: readonly Entry[]): string {
  const names = entries.slice(0, MAX_SUGGESTIONS).map((entry) => entry.info.doc);
  const more = entries.length - names.length;
  return names.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
