import type { Canvas } from '@napi-rs/canvas';
import type { PageViewport, PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';

interface CanvasFactory {
  create(width: number, height: number): { canvas: Canvas };
}

/** 150 is little quicker, and runs words together. */
export const OCR_DPI = 200;
/** Bounds the memory that a poster-sized page can take. */
const LONGEST_SIDE = 3500;

export function viewportOf(page: PDFPageProxy, dpi: number, turn: number): PageViewport {
  const { width, height } = page.getViewport({ scale: 1 });
  const scale = Math.min(dpi / 72, LONGEST_SIDE / Math.max(width, height));
  return page.getViewport({ scale, rotation: (page.rotate + turn) % 360 });
}

export async function render(pdf: PDFDocumentProxy, page: PDFPageProxy, dpi: number, turn = 0): Promise<Canvas> {
  const viewport = viewportOf(page, dpi, turn);
  const { canvas } = (pdf.canvasFactory as CanvasFactory).create(Math.ceil(viewport.width), Math.ceil(viewport.height));
  await page.render({ canvas, viewport }).promise;
  return canvas;
}
