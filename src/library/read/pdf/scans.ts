import type { PDFPageProxy } from 'pdfjs-dist';

/** A scan may carry this much real text: a stamp, a page number or a scanner's name. */
const LONGEST_STAMP = 120;

/** Letters turned into outlines take many more operations than a border does. */
const FEWEST_OUTLINES = 40;

/** pdf.js's operator codes. */
const SAVE = 10;
const RESTORE = 11;
const TRANSFORM = 12;
const PAINT_IMAGE = new Set([83, 84, 85, 86, 87, 88, 89]);

/** A font with no map from its glyphs to letters gives control codes and private ones. */
export function isGarbled(text: string): boolean {
  return (text.match(/[\ufffd\ue000-\uf8ff]/g)?.length ?? 0) > 0.3 * text.length;
}

/** Whether OCR is worth trying: the page has marks but no text, or only a stamp on a picture that covers most of it. */
export async function isScan(page: PDFPageProxy, text: string): Promise<boolean> {
  if (text.length > LONGEST_STAMP) return false;
  const { fnArray, argsArray } = await page.getOperatorList();
  const { width, height } = page.getViewport({ scale: 1 });
  const saved: number[] = [];
  let area = 1;
  let covered = 0;
  for (const [index, operator] of fnArray.entries()) {
    if (operator === SAVE) saved.push(area);
    else if (operator === RESTORE) area = saved.pop() ?? 1;
    else if (operator === TRANSFORM) area *= determinant(argsArray[index]);
    else if (PAINT_IMAGE.has(operator)) covered += area;
  }
  if (text === '') return covered > 0 || fnArray.length > FEWEST_OUTLINES;
  return covered > 0.5 * width * height;
}

function determinant([a = 1, b = 0, c = 0, d = 1]: number[]): number {
  return Math.abs(a * d - b * c);
}
