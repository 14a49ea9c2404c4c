import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import Tesseract from 'tesseract.js';
import type { Fragment } from './fragment.js';
import { render } from './render.js';

/** 150 is little quicker, and runs words together. */
const DPI = 200;
/** Tesseract's confidence, out of 100. Below the first, a line is a smudge or a picture. */
const LEGIBLE = 45;
const UPRIGHT = 65;
/** A page with a smaller share of dark pixels is blank. */
const LEAST_INK = 0.0002;

/** Reads scanned pages. The engine starts on the first page that is not blank, and runs until `close`. */
export class Ocr {
  #worker: Promise<Tesseract.Worker> | undefined;

  /** A page that makes no sense is tried sideways and upside down. */
  async read(pdf: PDFDocumentProxy, page: PDFPageProxy): Promise<Fragment[]> {
    for (const turn of [0, 90, 270, 180]) {
      const image = greyImage(await render(pdf, page, DPI, turn));
      if (!image) break;
      this.#worker ??= startWorker();
      const { data } = await (await this.#worker).recognize(image, { rotateAuto: true }, { blocks: true });
      const lines = (data.blocks ?? []).flatMap((block) => block.paragraphs).flatMap((paragraph) => paragraph.lines);
      if (lines.length === 0) break;
      if (data.confidence >= UPRIGHT || isPoorButUpright(lines)) return fragmentsOf(lines);
    }
    return [];
  }

  async close(): Promise<void> {
    await this.#worker?.then((worker) => worker.terminate());
  }
}

async function startWorker(): Promise<Tesseract.Worker> {
  const data = dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng'));
  const worker = await Tesseract.createWorker('eng', Tesseract.OEM.LSTM_ONLY, {
    langPath: join(data, '4.0.0_best_int'),
    cacheMethod: 'none',
    // Without a handler, a failed job is thrown where nothing can catch it, as well as rejected.
    errorHandler: () => undefined,
  });
  await worker.setParameters({
    // Tesseract's own layout analysis drops paragraph numbers and lone cells, so it is asked only for lines.
    tessedit_pageseg_mode: Tesseract.PSM.SINGLE_BLOCK,
    tessedit_do_invert: '0',
    user_defined_dpi: String(DPI),
    debug_file: '/dev/null',
  });
  return worker;
}

/** As a PGM file, which unlike a PNG costs nothing to encode. Null for a blank page. */
function greyImage(canvas: { width: number; height: number; data(): Buffer }): Buffer | null {
  const pixels = canvas.data();
  const grey = Buffer.alloc(canvas.width * canvas.height);
  let dark = 0;
  for (let at = 0; at < grey.length; at++) {
    const level = ((pixels[4 * at] ?? 0) + 2 * (pixels[4 * at + 1] ?? 0) + (pixels[4 * at + 2] ?? 0)) >> 2;
    grey[at] = level;
    if (level < 180) dark++;
  }
  if (dark < LEAST_INK * grey.length) return null;
  return Buffer.concat([Buffer.from(`P5\n${canvas.width} ${canvas.height}\n255\n`), grey]);
}

/** Stamps, handwriting or another script drag the average down, yet some real words are read with confidence. */
function isPoorButUpright(lines: Tesseract.Line[]): boolean {
  const words = lines.flatMap((line) => line.words);
  return words.filter((word) => word.confidence > 85 && word.text.length > 3).length > 0.15 * words.length;
}

function fragmentsOf(lines: Tesseract.Line[]): Fragment[] {
  const points = 72 / DPI;
  const legible = lines.filter((line) => line.confidence >= LEGIBLE);
  // Measured heights waver from line to line, which would pass for changes of font.
  const heights = legible.map(({ bbox }) => bbox.y1 - bbox.y0).sort((a, b) => a - b);
  const size = 1.2 * (heights[heights.length >> 1] ?? 0) * points;
  return legible
    .flatMap(({ words, baseline }) =>
      words.map(({ text, bbox }) => ({
        text,

        left: bbox.x0 * points,
        // Cut short, so that words never touch.
        right: bbox.x1 * points - 0.1 * size,
        y: ((baseline.y0 + baseline.y1) / 2) * points,
      })),
    )
    .map((word, order) => ({ ...word, size, font: 'scan', order }));
}
