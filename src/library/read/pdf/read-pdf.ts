import type { PDFDocumentProxy, PDFPageProxy } from 'pdfjs-dist';
import { z } from 'zod';
import { messageOf, PlainError } from '../../../domain/errors.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';
import { bodyStyle, withHeadings } from './headings.js';
import { rejoinWords } from './hyphens.js';
import { type Line, layOut, textOf } from './layout.js';
import { withPdf } from './open.js';
import { layersOf } from './page-fragments.js';
import { printedPages } from './page-numbers.js';
import { OCR_DPI, render } from './render.js';
import { isGarbled, isScan } from './scans.js';
import { titleOf } from './title.js';

const MAX_PAGES = 10_000;

const Info = z.object({ Title: z.string().catch(''), IsAcroFormPresent: z.boolean().catch(false) });

interface LaidOutPage {
  lines: Line[];
  scan: boolean;
}

export function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  return withPdf(bytes, async (pdf) => {
    job.checkPages(pdf.numPages, MAX_PAGES);
    const info = Info.parse((await pdf.getMetadata()).info);
    const laidOut: LaidOutPage[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      laidOut.push(await layOutPage(pdf, number, info.IsAcroFormPresent));
    }
    const recognised = await recogniseScans(pdf, laidOut, job);
    const cut = laidOut.map(({ lines }, index) => recognised.get(index) ?? lines);
    rejoinWords(cut);
    const pages = cut.map((lines) => lines.filter((line) => line.text !== ''));
    const body = bodyStyle(pages.flat());
    const texts = pages.map((lines) => lines.map((line) => line.text));
    const printed = printedPages(texts, await pdf.getPageLabels());
    return {
      title: titleOf(info.Title, pages, body),
      pages: pages.map((lines, index) => ({
        ...withHeadings(lines, recognised.has(index) ? bodyStyle(lines) : body),
        printedPage: printed[index] ?? null,
        ocr: recognised.has(index),
      })),
    };
  });
}

async function layOutPage(pdf: PDFDocumentProxy, number: number, hasForm: boolean): Promise<LaidOutPage> {
  let page: PDFPageProxy;
  try {
    page = await pdf.getPage(number);
  } catch {
    // One broken page does not cost the rest. It stays empty, and is reported as a page with no text.
    return { lines: [], scan: false };
  }
  const lines = (await layersOf(page, hasForm).catch(() => [])).flatMap(layOut);
  const text = textOf(lines);
  const result = isGarbled(text)
    ? { lines: [], scan: true }
    : { lines, scan: await isScan(page, text).catch(() => false) };
  page.cleanup();
  return result;
}

/** The lines of each scanned page on which OCR finds more than the PDF's own text, by the page's index. */
async function recogniseScans(pdf: PDFDocumentProxy, pages: LaidOutPage[], job: ReadJob): Promise<Map<number, Line[]>> {
  const recognised = new Map<number, Line[]>();
  try {
    for (const [index, { lines, scan }] of pages.entries()) {
      if (!scan) continue;
      const engine = await job.startOcr();
      if (!engine) break;
      const page = await pdf.getPage(index + 1);
      const found = layOut((await engine.read((turn) => render(pdf, page, OCR_DPI, turn))).fragments);
      if (textOf(found).length > 2 * textOf(lines).length) recognised.set(index, found);
      page.cleanup();
    }
  } catch (error) {
    throw new PlainError(`OCR failed on a scanned page: ${messageOf(error)}`, { cause: error });
  }
  return recognised;
}
