import { type Fragment, isListMarker } from './fragment.js';
import { soleFont } from './phrases.js';

const LEADER = /\s*(?:[.…_] ?){5,}/g;

/** Gives a list marker to its item, and a currency sign, bracket or % to its figure, however far apart they stand. */
export function cellsOf(phrases: Fragment[]): Fragment[] {
  const cells: Fragment[] = [];
  for (const phrase of phrases.flatMap(splitAtLeader).flatMap(splitBeforeCurrency)) {
    const last = cells.at(-1);
    const glue = last ? glueBetween(last.text, phrase.text, cells.length === 1) : null;
    if (!last || glue === null) cells.push(phrase);
    else {
      const text = last.text + glue + phrase.text;
      cells[cells.length - 1] = {
        ...last,
        text,
        right: phrase.right,
        size: phrase.size,
        font: soleFont([last, phrase]),
      };
    }
  }
  return cells;
}

/** What goes between two phrases that are one cell; null if they are two. */
export function glueBetween(left: string, right: string, opensRow: boolean): string | null {
  if (/^\(?[$€£₹¥]$/.test(left) && /^[-–—−(.\d]/.test(right)) return '';
  if (/^(\)%?|%\)?)$/.test(right) && /[\d)]$/.test(left)) return '';
  if (left === '•') return ' ';
  if (opensRow && (isListMarker(left) || /^\[\^\w+\]$/.test(left)) && /^[^\d$€£₹¥]*\p{L}{2}/u.test(right)) return ' ';
  return null;
}

/** A row of dots leads the eye from one cell to the next. */
function splitAtLeader(phrase: Fragment): Fragment[] {
  const parts = phrase.text.split(LEADER);
  if (parts.length === 1) return [phrase];
  const width = (phrase.right - phrase.left) / parts.length;
  return parts
    .map((text, index) => {
      const left = phrase.left + index * width;
      return { ...phrase, text: text.trim(), left, right: left + width };
    })
    .filter(({ text }) => text !== '');
}

/** In a tight table, the next column's currency sign stands closer to this figure than to its own. */
function splitBeforeCurrency(phrase: Fragment): Fragment[] {
  const [, figure, sign] = /^(.*[\d)%—]) ?([$€£₹¥])$/.exec(phrase.text) ?? [];
  if (!figure || !sign) return [phrase];
  const edge = phrase.right - 0.6 * phrase.size;
  return [
    { ...phrase, text: figure, right: edge },
    { ...phrase, text: sign, left: edge },
  ];
}
