import type { DocumentInfo } from '../../domain/documents.js';
import { type Term, termsOf, wordsOf } from '../text/terms.js';
import type { Holding } from './holding.js';
import { type Period, periodOf } from './period.js';

/** What a document is known by. */
interface Label {
  terms: Set<Term>;
  /** The words of its file name, in lower case. */
  words: string[];
  period: Period;
}

const labels = new WeakMap<DocumentInfo, Label>();

export function labelOf({ entry: { info } }: Holding): Label {
  let label = labels.get(info);
  if (!label) {
    const name = info.doc.replace(/\.[^.]+$/, '');
    const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L}{3})(?=\d)/gu, ' ');
    const period = periodOf(info);
    const dates = [...period.years, ...period.quarters.map((quarter) => `Q${quarter}`)];
    const terms = new Set(termsOf([name, spaced, info.title, ...dates].join(' ')));
    label = { terms, words: wordsOf(name.toLowerCase()), period };
    labels.set(info, label);
  }
  return label;
}
