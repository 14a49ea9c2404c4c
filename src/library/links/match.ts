import { setImmediate as breathe } from 'node:timers/promises';
import type { DocumentInfo } from '../../domain/documents.js';
import type { EventData } from '../../domain/events.js';
import { isFigure, type Term, termsOf } from '../text/terms.js';
import { foldReference, type LinkClues, referencesIn, type Statement } from './clues.js';

export interface Candidate {
  info: Pick<DocumentInfo, 'doc' | 'sha256' | 'title' | 'date' | 'status'>;
  clues: LinkClues;
}

export type FoundLink = Omit<EventData['link.proposed'], 'link'>;

/** A mention may leave these out of a title, or put them elsewhere. */
const OPTIONAL = new Set(termsOf('master circular'));
/** Without them a shorter title is only a subject, as in "Master Circular for Mutual Funds". */
const SHORTEST_CORE = 4;
/** How many other words may stand among a title's. */
const SLACK = 4;
/** A mention's year or reference number follows within this many words. */
const TAIL = 14;
/** A reference number may be broken by spaces into this many pieces. */
const PIECES = 6;
const EARLIER_VERSIONS = /\b(?:(?:previous|earlier|prior|former)(?: \w+)? (?:versions?|editions?)|version \d)/i;

/** Every link that the documents state between each other. A draft displaces nothing. */
export async function findLinks(candidates: readonly Candidate[]): Promise<FoundLink[]> {
  const mentions = new Mentions(candidates);
  const found: FoundLink[] = [];
  for (const speaker of candidates.filter(({ clues }) => clues.statements.length > 0)) {
    await breathe();
    for (const statement of speaker.clues.statements) {
      const { relation, passive, page, quote } = statement;
      for (const other of mentions.namedIn(statement, speaker)) {
        const [newer, older] = passive ? [other.info, speaker.info] : [speaker.info, other.info];
        if (newer.status === 'draft' || older.status === 'superseded') continue;
        found.push({ relation, newer, older, statedIn: passive ? 'older' : 'newer', page, quote });
      }
    }
  }
  return found;
}

/** Finds the documents that a statement names, by reference number or by title. */
class Mentions {
  private readonly byReference = new Map<string, Candidate[]>();
  private readonly byFirstTerm = new Map<Term, Candidate[]>();
  private readonly titles = new Map<Candidate, Term[]>();

  constructor(candidates: readonly Candidate[]) {
    for (const candidate of candidates) {
      const whole = [...new Set(termsOf(candidate.info.title))];
      const core = whole.filter((term) => !OPTIONAL.has(term));
      const title = core.length >= SHORTEST_CORE ? core : whole;
      this.titles.set(candidate, title);
      if (title[0] !== undefined && title.length >= 2) addTo(this.byFirstTerm, title[0], candidate);
      for (const reference of candidate.clues.references) addTo(this.byReference, reference, candidate);
    }
  }

  namedIn(statement: Statement, speaker: Candidate): Candidate[] {
    const words = statement.object.split(/[\s,;|()[\]]+/).filter(Boolean);
    const found = [
      ...this.byNumber(words),
      ...this.byTitle(words, statement.listed),
      ...this.earlierVersions(statement, speaker),
    ]
      .filter(({ other }) => other.info.sha256 !== speaker.info.sha256)
      .filter(({ other, sure }) => {
        const [newer, older] = statement.passive ? [other, speaker] : [speaker, other];
        return this.isInOrder(newer, older, sure, statement);
      })
      .sort((a, b) => a.at - b.at);
    return [...new Set(found.slice(0, statement.firstOnly ? 1 : undefined).map(({ other }) => other))];
  }

  private byNumber(words: readonly string[]): Found[] {
    return words.flatMap((word, at) => {
      if (!/\d\W*$/.test(word)) return [];
      const runs = Array.from({ length: Math.min(PIECES, at + 1) }, (_, back) =>
        words.slice(at - back, at + 1).join(''),
      );
      const forms = runs.flatMap((run) => [run, run.replace(/^(?:ref|no)\b/i, '')]).map(foldReference);
      return forms.flatMap((form) => this.byReference.get(form) ?? []).map((other) => ({ other, at, sure: true }));
    });
  }

  private byTitle(words: readonly string[], listed = false): Found[] {
    const terms = words.flatMap((word, at) => termsOf(word).map((term) => ({ term, at })));
    const candidates = [...new Set(terms.flatMap(({ term }) => this.byFirstTerm.get(term) ?? []))];
    const found = candidates.flatMap((other) => {
      const title = this.titles.get(other) ?? [];
      return terms.flatMap(({ term, at }, index) => {
        const near = title.includes(term) ? terms.slice(index, index + title.length + SLACK) : [];
        const places = title.map((wanted) => near.find((one) => one.term === wanted)?.at ?? -1);
        if (places.includes(-1)) return [];
        const end = Math.max(...places);
        // A list's row gives its number and date before the title.
        const mention = listed ? words : words.slice(at, end + TAIL);
        return fitsEdition(other, mention.join(' ')) ? [{ other, at, end, sure: false }] : [];
      });
    });
    // "The Foreign Travel Policy" does not also name the Travel Policy.
    const size = ({ other }: Found): number => this.titles.get(other)?.length ?? 0;
    return found.filter(
      (one) => !found.some((rival) => size(rival) > size(one) && rival.at <= one.at && rival.end >= one.end),
    );
  }

  /** "This policy replaces all earlier versions" names those with its own title. */
  private earlierVersions({ object }: Statement, speaker: Candidate): Found[] {
    if (!EARLIER_VERSIONS.test(object)) return [];
    return [...this.titles.keys()].flatMap((other) =>
      this.isNamesake(other, speaker) ? [{ other, at: 0, sure: false }] : [],
    );
  }

  private isInOrder(newer: Candidate, older: Candidate, sure: boolean, { relation }: Statement): boolean {
    const [late, early] = [newer.info.date, older.info.date];
    const sharesNumber = newer.clues.references.some((reference) => older.clues.references.includes(reference));
    // Two editions name each other equally well, so only their dates or years can tell which is which.
    if (sharesNumber || (!sure && this.isNamesake(newer, older))) {
      return late && early
        ? early < late
        : Math.max(...yearsOf(older)) < Math.max(...yearsOf(newer)) && yearsOf(older).length > 0;
    }
    // A rule that is reissued with its amendments bears a later date than they do.
    const reissued = relation === 'amends' && yearsIn(older.info.title).length > 0;
    return sure || reissued || !late || !early || early <= late;
  }

  private isNamesake(a: Candidate, b: Candidate): boolean {
    const [first, second] = [a, b].map((one) => String(this.titles.get(one)?.filter((term) => !isFigure(term))));
    return first !== '' && first === second;
  }
}

interface Found {
  other: Candidate;
  /** The word at which it is named. */
  at: number;
  /** By its reference number. */
  sure: boolean;
}

/** A title that comes with another year or number is that of another edition. */
function fitsEdition(candidate: Candidate, mention: string): boolean {
  const [numbers, years, own] = [referencesIn(mention), yearsIn(mention), yearsOf(candidate)];
  if (numbers.length > 0 && candidate.clues.references.length > 0) return false;
  return years.length === 0 || own.length === 0 || years.some((year) => own.includes(year));
}

function yearsOf({ info }: Candidate): number[] {
  return yearsIn(`${info.title} ${info.date} ${info.doc}`);
}

function yearsIn(text: string): number[] {
  return (text.match(/(?<!\d)(?:19|20)\d\d(?!\d)/g) ?? []).map(Number);
}

function addTo<Key>(map: Map<Key, Candidate[]>, key: Key, candidate: Candidate): void {
  map.set(key, [...(map.get(key) ?? []), candidate]);
}
