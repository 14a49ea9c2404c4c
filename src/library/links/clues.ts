import type { Relation } from '../../domain/documents.js';
import type { Reading } from '../read/reading.js';
import { FOOTNOTE_MARK } from '../text/terms.js';

/** What a document's own text says of its place among the others. */
export interface LinkClues {
  /** The reference numbers at its head, as `referencesIn` gives them. */
  references: string[];
  statements: Statement[];
}

/** A place where a document says that it supersedes, repeals or amends something, or that something does so to it. */
export interface Statement {
  relation: Relation;
  /** This document is the one that is superseded. */
  passive?: true;
  page: number;
  /** The words that say so, for an officer to read. */
  quote: string;
  /** The words that name the other document. */
  object: string;
  /** `object` is the document's opening, in which only the first document named is the one amended. */
  firstOnly?: true;
  /** `object` is a row of a list, all of which is about one document. */
  listed?: true;
}

const MAX_STATEMENTS = 1000;
const MAX_QUOTE = 600;
const HEAD_LINES = 12;
const OPENING_CHARACTERS = 4000;

const SELF = /\b(?:this|these|hereby|we)\b/i;
const HEDGED = /\b(?:not|nothing|never|proposes?|proposed|would|may|if|unless)\b[^,;]{0,80}$/i;
const PART =
  /^[\s,]*(?:the |in )?(?:provisions of )?(?:para(?:graph)?|clause|section|sub-\w+|chapter|annex|table|part)s?\b/i;
const ACTIVE =
  /\b(?:(?<supersedes>supersed(?:es?|ing)|replaces?|in supersession of)|(?<repeals>repeals?|rescinds?|revokes?|withdraws?)|(?<amends>amends?|modif(?:y|ies)|in (?:partial )?modification of|in partial supersession of))(?= (?:and replaces? )?(?:the|all|any|its|our|earlier|previous|existing|version|circular|para|clause|section|[\p{Lu}‘“"']))/iu;
const DONE =
  /\b(?:stands?|is|are|shall be|ha(?:s|ve) been|was) (?<hereby>hereby )?(?:(?<supersedes>superseded|replaced)|(?<repeals>repealed|rescinded|revoked|withdrawn)|(?<amends>amended|modified))\b(?: by (?<agent>.*))?/i;
const CUE = /supersed|supersess|replace|repeal|rescind|revoke|withdraw|amend|modif/i;
const LIST_HEADING =
  /\b(?:list|schedule) .{0,80}(?:(?<supersedes>supersede)|repealed|rescinded|withdrawn)|\b(?:following|below)\b.{0,120}\bstand (?:repealed|rescinded|withdrawn)/i;
const AMENDING_TITLE = /\b(?:amendments?|amending|clarifications?|extension|corrigendum|addendum|modifications?)\b/i;
const AMENDING_WORDS =
  /\bdecided to (?:amend|revise|modify|extend)|\b(?:amends?|modif(?:y|ies))\b|\bshall be (?:replaced|substituted)/i;

/** English only. It runs where a file is read, since it goes through every page. */
export function findLinkClues({ title, pages }: Pick<Reading, 'title' | 'pages'>): LinkClues {
  const texts = pages.map(({ text }) => text.replace(FOOTNOTE_MARK, ''));
  const head = (texts[0] ?? '').split('\n').filter(Boolean).slice(0, HEAD_LINES);
  // A line of prose gives another document's number.
  const references = head.filter((line) => !/(?:\b\p{Ll}+ ){2}/u.test(line)).flatMap(referencesIn);
  const said = texts.flatMap((text, index) =>
    CUE.test(text) ? sentencesOf(text).flatMap((sentence) => statementIn(sentence, index + 1) ?? []) : [],
  );
  const statements = [...amendmentIn(title, texts), ...said, ...listedAsRepealed(texts)];
  return { references, statements: statements.slice(0, MAX_STATEMENTS) };
}

/** Numbers such as DBS.CO.No.1/23.04.001/2016-17, without their punctuation, which varies from one mention to the next. */
export function referencesIn(text: string): string[] {
  const joined = text.replace(/(?<=\/) | (?=\/)|(?<=[\p{Lu}o]\.) (?=[\p{Lu}\d])|(?<=\d[.-]) (?=\d)/gu, '');
  return joined
    .split(/[\s,;|]+/)
    .filter((word) => word.length < 100 && /\p{Lu}{2}.*\d/u.test(word) && /\/.*\/|-.*-\d|\/.*-\d/.test(word))
    .map((word) => foldReference(word.replace(/^\(?ref[.:]*/i, '')))
    .filter((reference) => reference.length >= 8);
}

export function foldReference(text: string): string {
  return text.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function sentencesOf(text: string): string[] {
  return text
    .split(/(?<=[^\s,]\n)\n(?=[\p{Lu}\d])/u)
    .map((paragraph) => paragraph.replace(/ \| |\s+/g, ' ').trim())
    .flatMap((paragraph) => paragraph.split(/(?<=(?:\p{Ll}{3}|\d{4}|[)’”])\.) (?=\p{Lu}\p{Ll}|\d{1,2}\.)/u));
}

function statementIn(sentence: string, page: number): Statement | null {
  const match = DONE.exec(sentence) ?? ACTIVE.exec(sentence);
  if (!match) return null;
  const { supersedes, repeals, hereby, agent } = match.groups ?? {};
  const [before, after] = [sentence.slice(0, match.index), sentence.slice(match.index + match[0].length)];
  if (HEDGED.test(before)) return null;
  const statement = (object: string): Statement => ({
    relation: PART.test(object.replace(/^[\d. ]+/, ''))
      ? 'amends'
      : supersedes
        ? 'supersedes'
        : repeals
          ? 'repeals'
          : 'amends',
    page,
    quote: clip(sentence.slice(Math.max(0, match.index - MAX_QUOTE / 2))),
    object: clip(object),
  });
  if (!DONE.test(sentence)) return SELF.test(before) || /^in /i.test(match[0]) ? statement(after) : null;
  if (agent && /^(?:this|these)\b/i.test(agent)) return statement(before.slice(-MAX_QUOTE));
  if (/^[\d. ]*(?:this|these)\b(?: \S+){1,6} $/i.test(before))
    return agent ? { ...statement(agent), passive: true } : null;
  // "It has been repealed" reports what some third document did.
  return !agent && (hereby || /^(?:stand|shall)/i.test(match[0])) ? statement(before.slice(-MAX_QUOTE)) : null;
}

/** An amendment names what it amends at its start, and then calls it "the said circular". */
function amendmentIn(title: string | null, texts: readonly string[]): Statement[] {
  const opening = texts
    .slice(0, 2)
    .flatMap((text, index) => sentencesOf(text).map((sentence) => ({ sentence, index })));
  const saying = opening.find(
    ({ sentence }) => AMENDING_WORDS.test(sentence) && /\b(?:this|these|decided)\b/i.test(sentence),
  );
  if (!AMENDING_TITLE.test(title ?? '') && !/\bdecided to\b/.test(saying?.sentence ?? '')) return [];
  // The Act under which it is made is not amended, and nor is its own title.
  const prose = opening.filter(({ sentence }) => /[.:]$/.test(sentence) && !/powers? conferred/i.test(sentence));
  const object = prose
    .map(({ sentence }) => sentence)
    .join(' ')
    .slice(0, OPENING_CHARACTERS)
    .toWellFormed();
  const { sentence = '', index = 0 } = saying ?? prose[0] ?? {};
  return [{ relation: 'amends', page: index + 1, quote: clip(sentence), object, firstOnly: true }];
}

/** Each numbered row of a list of repealed circulars, which runs on for as long as its pages give reference numbers. */
function listedAsRepealed(texts: readonly string[]): Statement[] {
  const statements: Statement[] = [];
  let list: RegExpExecArray | null = null;
  for (const [index, text] of texts.entries()) {
    const heading = LIST_HEADING.exec(text.replaceAll('\n', ' '));
    const below: string = heading && !list ? text.slice(heading.index) : text;
    const rows: string[] = below.split('\n').filter((line) => line.includes(' | ') && /\d\/|\/\d/.test(line));
    list = rows.length > 0 ? (heading ?? list) : null;
    const relation = list?.groups?.supersedes ? 'supersedes' : 'repeals';
    for (const row of list ? rows : []) {
      statements.push({
        relation,
        page: index + 1,
        quote: clip(`${list?.[0]}: … ${row}`),
        object: clip(row),
        listed: true,
      });
    }
  }
  return statements;
}

function clip(text: string): string {
  return text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE).toWellFormed()}…` : text;
}
