/** A run of text on one baseline, in points, on a page turned so that the text is upright. */
export interface Fragment {
  text: string;
  left: number;
  right: number;
  /** The baseline, growing down the page. */
  y: number;
  size: number;
  font: string;
  /** Its place in the order of drawing, which most producers make the order of reading. */
  order: number;
  /** Its number in a tagged PDF's structure. */
  tag?: number;
  /** Where a table's upright line stands just before it. */
  border?: number;
}

/** Fragments on one baseline, from left to right. */
export type Row = [Fragment, ...Fragment[]];

const FIGURE = /^[-–—+−(]*[$€£₹¥]?\s?[-−(]?\.?\d[\d.,]*\s?[%)]*(\[\^[^\]]*\])?$/;
const LIST_MARKER = /^(?:[•●○◦▪■·*–-]|\(?(?:\d{1,3}[A-Z]?|[a-zA-Z]{1,2}|[ivxIVX]{1,6})[.)]|\d{1,3}(?:\.\d{1,3})+\.?)$/;

export function isFigure(text: string): boolean {
  return FIGURE.test(text);
}

export function isListMarker(text: string): boolean {
  return LIST_MARKER.test(text);
}

export function startsListItem(text: string): boolean {
  return isListMarker(text.split(' ', 1)[0] ?? '');
}

export function startsMidSentence(text: string): boolean {
  return /^\p{Ll}/u.test(text) && !startsListItem(text);
}

export function overlap(a: Pick<Fragment, 'left' | 'right'>, b: Pick<Fragment, 'left' | 'right'>): boolean {
  return a.left < b.right && b.left < a.right;
}

export function rowsOf(fragments: Fragment[]): Row[] {
  const rows: Row[] = [];
  for (const fragment of fragments.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row && fragment.y - row[0].y < 0.45 * Math.min(fragment.size, row[0].size)) row.push(fragment);
    else rows.push([fragment]);
  }
  return rows.map((row) => row.sort((a, b) => a.left - b.left));
}

/** The value of `property` that covers the most characters. */
export function commonest<Item extends { text: string }, T>(items: Item[], property: (item: Item) => T): T | undefined {
  const characters = new Map<T, number>();
  for (const item of items) characters.set(property(item), (characters.get(property(item)) ?? 0) + item.text.length);
  return [...characters].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export function quantile(values: number[], share: number): number | undefined {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
}
