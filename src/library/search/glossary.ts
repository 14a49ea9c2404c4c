import { readFileSync } from 'node:fs';
import { PlainError } from '../../domain/errors.js';
import { packagePath } from '../../domain/package-path.js';
import { type Term, termsOf } from '../text/terms.js';

export type Phrase = Term[];

/** `a = b -> c, d`: a and b mean the same, and a page that answers a question on them is likely to say c or d. */
export interface GlossaryLine {
  same: Phrase[];
  pointers: Phrase[];
}

/** A phrase of the question that the glossary knows. */
export interface Gloss {
  typed: Phrase;
  synonyms: Phrase[];
  pointers: Phrase[];
}

export function parseGlossary(text: string): GlossaryLine[] {
  return text.split(/\r\n|\r|\n/).flatMap((raw, index) => {
    const line = raw.replace(/(^|\s)#.*/, '').trim();
    if (line === '') return [];
    const [left = '', right, ...extra] = line.split(/->|=>|→/);
    const same = left.split('=').map(termsOf);
    const pointers = right?.split(',').map(termsOf) ?? [];
    if (extra.length > 0 || same.length + pointers.length < 2) {
      throw new PlainError(`line ${index + 1} is neither "a = b" nor "a -> b, c"`);
    }
    if ([...same, ...pointers].some((phrase) => phrase.length === 0)) {
      throw new PlainError(`line ${index + 1} has a phrase that is empty, or has only words as common as "the"`);
    }
    return [{ same, pointers }];
  });
}

/** The built-in vocabulary, and a firm's own. */
export class Glossary {
  private readonly lines = new Map<string, GlossaryLine[]>();
  private longest = 0;

  constructor(own: readonly GlossaryLine[]) {
    const builtIn = parseGlossary(readFileSync(packagePath('src/library/search/assets/glossary.txt'), 'utf8'));
    for (const line of [...builtIn, ...own]) {
      for (const phrase of line.same) {
        this.lines.set(phrase.join(), [...this.linesOf(phrase), line]);
        this.longest = Math.max(this.longest, phrase.length);
      }
    }
  }

  /** Where phrases overlap, the longest is taken. */
  glossesOf(terms: readonly Term[]): Gloss[] {
    const glosses: Gloss[] = [];
    for (let start = 0; start < terms.length; ) {
      const typed = terms.slice(start, start + this.longest);
      while (typed.length > 0 && this.linesOf(typed).length === 0) typed.pop();
      if (typed.length > 0) glosses.push(this.gloss(typed));
      start += typed.length || 1;
    }
    return glosses;
  }

  private gloss(typed: Phrase): Gloss {
    const lines = this.linesOf(typed);
    const synonyms = lines.flatMap((line) => line.same).filter((phrase) => phrase.join() !== typed.join());
    // A pointer brings its own synonyms: "income statement" also finds "statement of operations".
    const pointers = lines
      .flatMap((line) => line.pointers)
      .flatMap((phrase) => [phrase, ...this.linesOf(phrase).flatMap((line) => line.same)]);
    return { typed, synonyms, pointers };
  }

  private linesOf(phrase: Phrase): GlossaryLine[] {
    return this.lines.get(phrase.join()) ?? [];
  }
}
