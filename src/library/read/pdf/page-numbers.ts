import { CELL_SEPARATOR } from '../page-text.js';

const EDGE_LINES = 3;
const NUMBER = '((?:[A-Z]{1,3}-)?\\d{1,5}|[ivxl]{1,7})';
const FORMS = [
  new RegExp(`^[-–—[( ]*${NUMBER}[-–—\\]) ]*$`),
  new RegExp(`\\b[Pp]age:? ${NUMBER}(?: of \\d+)?$`),
  /^(\d{1,5}) ?(?:\/|of) ?\d+$/,
  // A statement's first or last row may begin with a date.
  /^(\d{1,5}) (?!(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec|JAN|FEB|MA[RY]|APR|JU[NL]|AUG|SEP|OCT|NOV|DEC)\w*(?: \d{2,4})?$)\p{Lu}/u,
  /\p{L} (\d{1,5})$/u,
];
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };

interface Candidate {
  printed: string;
  /** The same for all pages of one run of numbering: its style, and its distance from the physical number. */
  run: string;
}

/**
 * The number printed on each page, or null where it is the physical one or there is none.
 * A number at a page's edge counts only if nearby pages count along with it. Failing that, the PDF's own label does.
 */
export function printedPages(pages: string[][], labels: string[] | null): (string | null)[] {
  const candidates = pages.map((lines, index) => candidatesOn(lines, index + 1));
  return candidates.map((own, index) => {
    const nearby = candidates.slice(Math.max(0, index - 4), index + 5);
    const support = ({ run }: Candidate) => nearby.filter((page) => page.some((other) => other.run === run)).length;
    const [best] = own
      .filter((each) => support(each) >= Math.min(3, Math.max(2, pages.length - 1)))
      .sort((a, b) => support(b) - support(a));
    const printed = best?.printed ?? labels?.[index];
    return printed && printed.length <= 10 && printed !== String(index + 1) ? printed : null;
  });
}

function candidatesOn(lines: string[], physical: number): Candidate[] {
  const edges = [...lines.slice(-EDGE_LINES).reverse(), ...lines.slice(0, EDGE_LINES)];
  const cells = edges.flatMap((line) => line.split(CELL_SEPARATOR));
  return FORMS.flatMap((form) => cells.flatMap((cell) => form.exec(cell)?.[1] ?? [])).map((printed) => {
    const [, prefix, digits] = /^(\D*)(\d+)$/.exec(printed) ?? [];
    const run = digits ? `${prefix}:${Number(digits) - physical}` : `roman:${fromRoman(printed) - physical}`;
    return { printed, run };
  });
}

function fromRoman(numeral: string): number {
  const values = [...numeral].map((letter) => ROMAN[letter] ?? 0);
  return values.reduce((sum, value, index) => sum + (value < (values[index + 1] ?? 0) ? -value : value), 0);
}
