import type { PDFPageProxy } from 'pdfjs-dist';
import type { Fragment } from './fragment.js';
import { blockOf, type KnownCell } from './known-cells.js';
import type { Block } from './layout.js';

/** An element of a tagged PDF's structure, or a piece of the page's content, whose id ends in its number. */
interface Node {
  role?: string;
  id?: string;
  children?: Node[];
}

interface Extent {
  left: number;
  right: number;
}

/** The tables that the PDF's tags mark out. One whose tags disagree with the page is left to be read by its look. */
export async function taggedTables(page: PDFPageProxy, fragments: Fragment[]): Promise<Block[]> {
  const byTag = new Map<number | undefined, Fragment[]>();
  for (const fragment of fragments) if (!byTag.get(fragment.tag)?.push(fragment)) byTag.set(fragment.tag, [fragment]);
  byTag.delete(undefined);
  if (byTag.size < 2) return [];
  const textIn = ({ id, children = [] }: Node): Fragment[] =>
    id === undefined ? children.flatMap(textIn) : (byTag.get(Number(/_mc(\d+)$/.exec(id)?.[1])) ?? []);
  const root: Node = (await page.getStructTree().catch(() => null)) ?? {};
  return innermostTables(root).flatMap((table) => {
    const rows = within(table, 'TR').map(({ children = [] }) => children.map(textIn));
    const placed = placeCells(rows);
    const block = placed && blockOf(placed);
    return block && !hasStrangers(block, fragments) ? [block] : [];
  });
}

function within(node: Node, role: string): Node[] {
  return (node.children ?? []).flatMap((child) => (child.role === role ? [child] : within(child, role)));
}

/** A table that holds another only lays out the page. */
function innermostTables(node: Node): Node[] {
  return within(node, 'Table').flatMap((table) => {
    const inner = innermostTables(table);
    return inner.length > 0 ? inner : [table];
  });
}

/** Text that lies among the cells but is in none of them, such as a form's answers, would lose its place. */
function hasStrangers({ left, right, y: top, fragments: own }: Block, all: Fragment[]): boolean {
  const [members, bottom] = [new Set(own), own.reduce((most, { y }) => Math.max(most, y), top)];
  return all.some(
    (each) => each.y >= top && each.y <= bottom && each.right > left && each.left < right && !members.has(each),
  );
}

function extentOf(fragments: Extent[]): Extent {
  return {
    left: fragments.reduce((least, { left }) => Math.min(least, left), Number.POSITIVE_INFINITY),
    right: fragments.reduce((most, { right }) => Math.max(most, right), Number.NEGATIVE_INFINITY),
  };
}

/** pdf.js gives no spans and drops empty cells, so a short row's cells are placed under those of the full rows. */
function placeCells(rows: Fragment[][][]): KnownCell[][] | null {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  const full = rows.filter((row) => row.length === width);
  const columns = Array.from({ length: width }, (_, column) => extentOf(full.flatMap((row) => row[column] ?? [])));
  const filled = columns.filter(({ left, right }) => left <= right);
  if (filled.some(({ left }, at) => left < (filled[at - 1]?.right ?? left) - 1)) return null;
  const placed = rows.map((row) =>
    row
      .map((fragments, at) => ({
        fragments,
        column: row.length === width ? at : columnUnder(extentOf(fragments), columns),
      }))
      .filter(({ fragments }) => fragments.length > 0),
  );
  const isInOrder = (row: KnownCell[]): boolean => row.every(({ column }, at) => column > (row[at - 1]?.column ?? -1));
  return placed.every(isInOrder) ? placed : null;
}

/** The first column that the cell lies over, or else the nearest. */
function columnUnder(cell: Extent, columns: Extent[]): number {
  const gaps = columns.map(({ left, right }) => Math.max(0, left - cell.right, cell.left - right));
  return gaps.indexOf(Math.min(...gaps));
}
