import type { Span } from '../../domain/findings.js';
import { matchesOf } from '../../domain/matches.js';
import type { Figure, Label } from './figures.js';
import { spanOf, textAfter, textBefore } from './spans.js';

const GRADES = 'tier|pillar|stage|level|category|class|type|phase|basel|grade|band';
const GRADE = new RegExp(`\\b(${GRADES})s?[\\s-]{1,2}$`, 'i');
const PARTS =
  'para(?:graph)?|sec(?:tion)?|clause|reg(?:ulation)?|rule|chapter|annex(?:ure)?|appendix|schedule|article|item|' +
  'note|footnote|table|figure|chart|part|form|exhibit|version|no(?=\\.)';
const REFERENCE = new RegExp(`(?:\\b(?:${PARTS})s?\\.?\\s{1,2}|[§#] ?)$`, 'i');
const PAGE = /\b(?:pages?|pp?\.|step|option|point) ?$/i;
const LINE_START = /(?:^|\n)[ \t>#*_-]{0,8}$/;
const ROMAN = ['I', 'II', 'III', 'IV', 'V'];
const ROMAN_GRADE = new RegExp(`\\b(${GRADES})[\\s-]{1,3}(I{1,3}|IV|V)\\b`, 'gi');

/** The label that a bare number is part of, judged by what stands around it; null for a true amount. */
export function labelOf(span: Span, text: string, previous: Figure | undefined): Label | null {
  const number = text.slice(span.start, span.end).toLowerCase();
  const before = textBefore(text, span, 16);
  const after = textAfter(text, span, 6);
  const label = (key: string, isMarker = false): Label => ({ kind: 'label', ...span, key, isMarker });

  if (PAGE.test(before) || isListNumber(number, before, after)) return label(number, true);
  const grade = GRADE.exec(before)?.[1];
  if (grade) return label(grade.toLowerCase() + number);
  if (REFERENCE.test(before)) return label(number);
  if (previous?.kind === 'label' && continuesList(text.slice(Math.max(previous.end, span.start - 8), span.start))) {
    return label(previous.key.replace(/[\d.]+$/, '') + number, previous.isMarker);
  }
  const prefix = /\b([A-Z]{1,8})-?$/.exec(before)?.[1] ?? '';
  const suffix = /^-?([A-Z]{1,3})\b/.exec(after)?.[1] ?? '';
  if (!prefix && !suffix && !/\d[klmb]$/.test(number)) return null;
  const whole = { start: span.start - (/[A-Z]*-?$/.exec(before)?.[0].length ?? 0), end: span.end };
  // A quarter or half, such as Q2, is a way to say a date that pages spell out.
  return {
    ...label((prefix + number + suffix).toLowerCase(), /^[QH]$/.test(prefix + suffix)),
    ...(prefix ? whole : {}),
  };
}

function isListNumber(number: string, before: string, after: string): boolean {
  if (/^\d{1,2}$/.test(number) && before.endsWith('[') && after.startsWith(']')) return true;
  if (/^\d{1,3}$/.test(number) && LINE_START.test(before)) return /^[.)][*_]{0,2}\s/.test(after);
  return /^\d{1,2}$/.test(number) && before.endsWith('(') && /^\)(?: \p{L}|\()/u.test(after);
}

/** "paragraphs 4 and 5", or the 2 of "Regulation 30(2)". */
function continuesList(gap: string): boolean {
  return /^(?: (?:and|or|to|&) |[-–]|\)?\()$/.test(gap);
}

/** "Tier II" gets the key of "Tier 2". */
export function romanLabels(text: string): Label[] {
  return matchesOf(text, ROMAN_GRADE).map((match) => {
    const [, grade = '', numeral = ''] = match;
    const key = grade.toLowerCase() + (ROMAN.indexOf(numeral.toUpperCase()) + 1);
    return { kind: 'label', ...spanOf(match), key, isMarker: false };
  });
}
