// What is laid over a page: form fields, typed notes, lines through text, comments and attached files.
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import { z } from 'zod';
import type { Attachment } from '../attachments.js';
import { tickBox, UNREAD } from '../page-text.js';
import type { Fragment } from './fragment.js';
import { type Box, boxOf, DOWNWARDS, heightOf, turned } from './geometry.js';
import type { Area } from './painting.js';
import { pdfjs } from './pdfjs.js';

const Numbers = z.union([z.array(z.number()), z.instanceof(Float32Array), z.instanceof(Uint8ClampedArray)]).nullish();

const Annotation = z.object({
  subtype: z.string(),
  rect: z.array(z.number()),
  annotationFlags: z.number().catch(0),
  hidden: z.literal(false).optional(),
  contentsObj: z.object({ str: z.string() }).catch({ str: '' }),
  textContent: z.array(z.string()).optional(),
  quadPoints: Numbers,
  lineCoordinates: Numbers,
  file: z
    .object({ filename: z.string(), content: z.instanceof(Uint8Array) })
    .optional()
    .catch(undefined),
  fieldType: z.string().nullish(),
  fieldValue: z
    .union([z.string(), z.array(z.string())])
    .nullish()
    .catch(null),
  pushButton: z.literal(false).optional(),
  exportValue: z.string().nullish(),
  buttonValue: z.string().nullish(),
  options: z.array(z.object({ exportValue: z.string(), displayValue: z.string() })).catch([]),
});
type Annotation = z.output<typeof Annotation>;

const Placed = z.array(z.object({ pageIndex: z.number() }));

const FONT_SIZE = 10;
/** The flags for an annotation that is hidden, and for one that is only printed. */
const NOT_SHOWN = 0b100010;

export interface Overlay {
  /** What was typed or ticked. */
  entries: (Box & { text: string })[];
  strikes: Box[];
  /** What is marked for redaction. */
  covers: Area[];
  attachments: Attachment[];
  unread: string[];
}

/** Asked for a page's annotations, pdf.js reads the page again if it has a link. So pages with only links are not asked. */
export async function findOverlays(pdf: PDFDocumentProxy): Promise<(page: PDFPageProxy) => Promise<Overlay>> {
  const types = new Set(Object.values(pdfjs.AnnotationType).filter((type) => type !== pdfjs.AnnotationType.LINK));
  // One damaged page fails the whole list.
  const listed = Placed.safeParse(await pdf.getAnnotationsByType(types, new Set()).catch(() => null)).data;
  const annotated = listed && new Set(listed.map(({ pageIndex }) => pageIndex + 1));
  return async (page) => overlayOf(annotated?.has(page.pageNumber) === false ? [] : await page.getAnnotations());
}

function overlayOf(annotations: { subtype?: string }[]): Overlay {
  const overlay: Overlay = { entries: [], strikes: [], covers: [], attachments: [], unread: [] };
  for (const each of annotations) {
    const annotation = each.subtype === 'Link' ? undefined : Annotation.safeParse(each).data;
    if (!annotation || annotation.annotationFlags & NOT_SHOWN) continue;
    const { subtype, rect, contentsObj, textContent, lineCoordinates, file } = annotation;
    const box = boxOf(rect, DOWNWARDS);
    if (subtype === 'Widget') overlay.entries.push({ ...box, text: shownValue(annotation) });
    else if (subtype === 'FreeText')
      overlay.entries.push({ ...box, text: contentsObj.str || (textContent ?? []).join(' ') });
    else if (file) overlay.attachments.push({ name: file.filename, bytes: file.content });
    else if (subtype === 'Stamp') overlay.unread.push('a stamp');
    else if (contentsObj.str.trim() && subtype !== 'Popup') overlay.unread.push(UNREAD.comments);
    if (subtype === 'StrikeOut') overlay.strikes.push(...markedBoxes(annotation).map(middleLine));
    if (subtype === 'Line' && lineCoordinates) overlay.strikes.push(boxOf(lineCoordinates, DOWNWARDS));
    if (subtype === 'Redact') overlay.covers.push({ ...box, colour: '#000000', order: Number.POSITIVE_INFINITY });
  }
  return overlay;
}

/** A box for each line of the text that is marked. Each is saved as its four corners. */
function markedBoxes({ quadPoints, rect }: Annotation): Box[] {
  if (!quadPoints?.length) return [boxOf(rect, DOWNWARDS)];
  const corners = (line: number): number[] => [0, 1, 6, 7].map((at) => quadPoints[8 * line + at] ?? 0);
  return Array.from({ length: quadPoints.length / 8 }, (_, line) => boxOf(corners(line), DOWNWARDS));
}

function middleLine(box: Box): Box {
  const middle = box.top + 0.52 * heightOf(box);
  return { ...box, top: middle, bottom: middle };
}

function shownValue({ fieldType, fieldValue, exportValue, buttonValue, options }: Annotation): string {
  if (fieldType === 'Btn') return tickBox(Boolean(fieldValue) && fieldValue === (exportValue ?? buttonValue));
  return [fieldValue ?? []]
    .flat()
    .map((value) => options.find((option) => option.exportValue === value)?.displayValue ?? value)
    .join(', ');
}

/** Puts each entry into the order of drawing, after the text that ends nearest to it. */
export function withEntries(printed: Fragment[], entries: Overlay['entries'], degrees: number): Fragment[] {
  if (entries.length === 0) return printed;
  const placed = [...printed];
  for (const entry of entries) {
    const { left, right, top, bottom } = turned(entry, degrees);
    const text = entry.text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
    if (!text) continue;
    const y = Math.min(top + 1.5 * FONT_SIZE, (top + bottom) / 2 + 0.35 * FONT_SIZE);
    const distances = placed.map((other) => Math.hypot(other.right - left, 10 * (other.y - y)));
    const nearest = distances.indexOf(distances.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY));
    placed.splice(nearest + 1, 0, {
      text,
      left: left + 2,
      right: right - 2,
      y,
      size: FONT_SIZE,
      font: 'field',
      order: 0,
    });
  }
  return placed.map((fragment, order) => ({ ...fragment, order }));
}
