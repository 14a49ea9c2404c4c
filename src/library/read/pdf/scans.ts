import { createCanvas } from '@napi-rs/canvas';
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import { messageOf, PlainError } from '../../../domain/errors.js';
import type { Ocr, Pixels } from '../ocr.js';
import { UNREAD } from '../page-text.js';
import type { ReadJob } from '../read-file.js';
import { type Box, turned } from './geometry.js';
import { layOut, textOf } from './layout.js';
import { withPdf } from './open.js';
import { linesOf, type PdfPage } from './read-page.js';
import { OCR_DPI, render, viewportOf } from './render.js';

/** A picture in the same place on this many pages is the firm's stationery. */
const STATIONERY = 3;
/** Of one PDF's pictures among text. A brochure has hundreds, and each takes about a second. */
const MAX_PICTURES = 20;

/** Reads scanned pages and the words in pictures by OCR, in place. What it cannot read is noted on the page. */
export async function recognise(bytes: Uint8Array, pages: PdfPage[], job: ReadJob): Promise<void> {
  dropStationery(pages);
  let room = MAX_PICTURES;
  const wanted = pages.filter(({ isScan, pictures }) => {
    room -= pictures.length;
    return isScan || (pictures.length > 0 && room >= 0);
  });
  const engine = wanted.length > 0 ? await job.startOcr() : null;
  if (engine) {
    await withPdf(bytes, 'drawing', async (pdf) => {
      for (const page of wanted) {
        const drawn = await pdf.getPage(pages.indexOf(page) + 1);
        await (page.isScan ? readScan : readPictures)(page, pdf, drawn, engine);
        drawn.cleanup();
      }
    }).catch((error: unknown) => {
      throw new PlainError(`OCR failed on a scanned page: ${messageOf(error)}`, { cause: error });
    });
  }
  for (const page of pages) if (page.pictures.length > 0 || (page.isScan && !engine)) page.unread.push(UNREAD.picture);
}

function dropStationery(pages: PdfPage[]): void {
  const placeOf = ({ left, top, right, bottom }: Box): string => [left, top, right, bottom].map(Math.round).join();
  const counts = new Map<string, number>();
  for (const place of pages.flatMap(({ pictures }) => pictures.map(placeOf)))
    counts.set(place, (counts.get(place) ?? 0) + 1);
  const isStationery = (box: Box): boolean =>
    (counts.get(placeOf(box)) ?? 0) >= STATIONERY && box.bottom - box.top < 100;
  for (const page of pages) page.pictures = page.pictures.filter((box) => !isStationery(box));
}

async function readScan(page: PdfPage, pdf: PDFDocumentProxy, drawn: PDFPageProxy, engine: Ocr): Promise<void> {
  const { fragments, illegible } = await engine.read((turn) => render(pdf, drawn, OCR_DPI, turn));
  const lines = layOut(fragments);
  const wasGarbled = page.unread.includes(UNREAD.garbled);
  if (textOf(lines).length > (wasGarbled ? 1.2 : 2) * textOf(page.lines).length) {
    Object.assign(page, { lines, ocr: true, unread: page.unread.filter((what) => what !== UNREAD.garbled) });
    if (illegible) page.unread.push(UNREAD.illegible);
  } else if (illegible && !wasGarbled) page.unread.push(UNREAD.picture);
}

/** Leaves in `page.pictures` those in which it finds no words. */
async function readPictures(page: PdfPage, pdf: PDFDocumentProxy, drawn: PDFPageProxy, engine: Ocr): Promise<void> {
  const [layer] = page.layers;
  if (!layer || layer.degrees % 90 !== 0) return;
  const turn = (layer.degrees - drawn.rotate + 360) % 360;
  const [canvas, viewport] = [await render(pdf, drawn, OCR_DPI, turn), viewportOf(drawn, OCR_DPI, turn)];
  const wordless: Box[] = [];
  for (const picture of page.pictures) {
    const corners = viewport.convertToViewportRectangle([picture.left, -picture.top, picture.right, -picture.bottom]);
    const { lines, illegible } = await engine.readPicture(async () => cutOut(canvas, corners), [0]);
    if (lines.length === 0) wordless.push(picture);
    else {
      const { left, right, top } = turned(picture, layer.degrees);
      const body = lines.map((line) => ({ ...line, font: '', size: 1 }));
      layer.blocks.push({ left, right, y: top + 1, lines: body, fragments: [] });
      page.ocr = true;
      if (illegible) page.unread.push(UNREAD.illegible);
    }
  }
  Object.assign(page, { lines: linesOf(page.layers), pictures: wordless });
}

function cutOut(page: Awaited<ReturnType<typeof render>>, [x0 = 0, y0 = 0, x1 = 0, y1 = 0]: number[]): Pixels {
  const canvas = createCanvas(Math.ceil(Math.abs(x1 - x0)), Math.ceil(Math.abs(y1 - y0)));
  canvas.getContext('2d').drawImage(page, -Math.round(Math.min(x0, x1)), -Math.round(Math.min(y0, y1)));
  return canvas;
}
