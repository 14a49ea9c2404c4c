import type { DocumentInfo } from '../../domain/documents.js';

export interface Period {
  years: number[];
  quarters: number[];
}

/** How far the newest document is preferred when no year is asked about. */
const UNSTATED = 0.3;
const ORDINALS = ['first', 'second', 'third', 'fourth'];

/** Finds "2023", "FY23", "2022-23", "Q2'2023", "2023Q2", "2Q23" and "second quarter". */
export function periodIn(text: string): Period {
  const spaced = text
    .toLowerCase()
    .replaceAll('_', ' ')
    .replace(/\b([1-4])q(?=\d|\b)/g, 'q$1')
    .replace(/(?<![a-z])q([1-4])/g, ' q$1 ')
    .replace(/\b(first|second|third|fourth)[ -](?:fiscal )?quarter/g, (_, word) => `q${ORDINALS.indexOf(word) + 1}`)
    .replace(/\b(fy|cy|q[1-4])\s*['’]?\s*(\d\d)\b/g, '$1 20$2');
  const numbers = (pattern: RegExp): number[] => [...spaced.matchAll(pattern)].map((match) => Number(match[1]));
  return { years: numbers(/(?<![\d$₹£€])((?:19|20)\d\d)(?!\d)/g), quarters: numbers(/\bq([1-4])\b/g) };
}

/** People name a file for the period that it covers, so its name outranks its title, and its title its date. */
export function periodOf({ doc, title, date }: DocumentInfo): Period {
  const periods = [doc, title, date ?? ''].map(periodIn);
  return {
    years: periods.find(({ years }) => years.length > 0)?.years ?? [],
    quarters: periods.find(({ quarters }) => quarters.length > 0)?.quarters ?? [],
  };
}

/** How well each of some documents' periods suits the one asked about, from 0 to 1. */
export function periodFit(asked: Period, offered: readonly Period[]): (period: Period) => number {
  const years = new Set(offered.flatMap((period) => period.years));
  if (asked.years.length === 0) {
    const newest = Math.max(...years);
    return (period) => (period.years.includes(newest) ? UNSTATED * quarterFit(asked.quarters, period.quarters) : 0);
  }
  // A report gives earlier years beside its own, so the latest year asked about is wanted, or failing that the next.
  const latest = Math.max(...asked.years);
  const wanted = [...asked.years.toSorted((a, b) => b - a), latest + 1, latest + 2].find((year) => years.has(year));
  return (period) => {
    const near = period.years.some((year) => asked.years.includes(year) || Math.abs(year - latest) === 1);
    const byYear = period.years.some((year) => year === wanted) ? 1 : near ? 0.4 : 0;
    return byYear * quarterFit(asked.quarters, period.quarters);
  };
}

function quarterFit(asked: readonly number[], offered: readonly number[]): number {
  if (offered.length === 0) return asked.length === 0 ? 1 : 0.7;
  if (asked.length === 0) return offered.includes(4) ? 0.9 : 0.7;
  return offered.some((quarter) => asked.includes(quarter)) ? 1 : 0.5;
}
