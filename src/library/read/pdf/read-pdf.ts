import type { PDFDocumentProxy } from 'pdfjs-dist';
import { z } from 'zod';
import type { Grid } from '../../tables/sheet.js';
import { type Attachment, attachedGrids, withAttachments } from '../attachments.js';
import { statusOf } from '../facts.js';
import { statusInMargins, withUnread } from '../page-text.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';
import { findOverlays } from './annotations.js';
import { bodyStyle, withHeadings } from './headings.js';
import { rejoinWords } from './hyphens.js';
import { withPdf } from './open.js';
import { printedPages } from './page-numbers.js';
import { type PdfPage, readPage } from './read-page.js';
import { recognise } from './scans.js';
import type { RunningTable } from './sparse-rows.js';
import { titleOf } from './title.js';
import { readXfa } from './xfa.js';

const MAX_PAGES = 10_000;

const Info = z.object({
  Title: z.string().catch(''),
  IsXFAPresent: z.boolean().catch(false),
  IsAcroFormPresent: z.boolean().catch(false),
});
const EmbeddedFiles = z.record(
  z.string(),
  z.object({ filename: z.string(), content: z.instanceof(Uint8Array).nullish() }),
);

export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  const { content, attachments } = await withPdf(bytes, 'reading', async (pdf) => {
    job.checkPages(pdf.numPages, MAX_PAGES);
    const embedded = await embeddedFiles(pdf);
    if (pdf.isPureXfa) return { content: await readXfa(pdf, job), attachments: embedded };
    const pages = await readPages(pdf);
    await recognise(bytes, pages, job);
    return {
      content: await contentOf(pdf, pages),
      attachments: [...embedded, ...pages.flatMap((page) => page.attachments)],
    };
  });
  return withAttachments(content, attachments, job);
}

export async function readGrids(bytes: Uint8Array, job: ReadJob): Promise<Grid[]> {
  const attachments = await withPdf(bytes, 'reading', async (pdf) => {
    const [files, overlayOf] = [await embeddedFiles(pdf), await findOverlays(pdf)];
    for (let number = 1; number <= pdf.numPages; number++)
      files.push(...(await overlayOf(await pdf.getPage(number))).attachments);
    return files;
  });
  return attachedGrids(attachments, job);
}

/** A portfolio's documents, or any PDF's attachments. Distiller attaches its own settings. */
async function embeddedFiles(pdf: PDFDocumentProxy): Promise<Attachment[]> {
  return Object.values(EmbeddedFiles.parse((await pdf.getAttachments()) ?? {}))
    .filter(({ filename }) => !filename.endsWith('.joboptions'))
    .map(({ filename, content }) => ({ name: filename, bytes: content ?? new Uint8Array() }));
}

async function readPages(pdf: PDFDocumentProxy): Promise<PdfPage[]> {
  const [layers, overlayOf] = [await pdf.getOptionalContentConfig(), await findOverlays(pdf)];
  const pages: PdfPage[] = [];
  let running: RunningTable = { before: [], last: [] };
  for (let number = 1; number <= pdf.numPages; number++) {
    running = { before: running.last, last: [] };
    try {
      const page = await pdf.getPage(number);
      pages.push(await readPage(page, await overlayOf(page), (layer) => layers.isVisible(layer), running));
      page.cleanup();
    } catch {
      // One broken page does not cost the rest.
      const unread = ['a damaged page'];
      pages.push({
        lines: [],
        margins: [],
        isScan: false,
        ocr: false,
        pictures: [],
        layers: [],
        attachments: [],
        unread,
      });
    }
  }
  return pages;
}

async function contentOf(pdf: PDFDocumentProxy, pages: PdfPage[]): Promise<Content> {
  const info = Info.parse((await pdf.getMetadata()).info);
  if (info.IsXFAPresent && !info.IsAcroFormPresent) pages[0]?.unread.push('a damaged XFA form');
  rejoinWords(pages.map(({ lines }) => lines));
  const lines = pages.map((page) => page.lines.filter((line) => line.text !== ''));
  const body = bodyStyle(lines.flat());
  const texts = lines.map((page) => page.map((line) => line.text));
  const printed = printedPages(texts, await pdf.getPageLabels());
  const title = titleOf(info.Title, lines, body);
  return {
    title,
    status: statusOf(title, texts[0]?.join('\n') ?? '') ?? statusInMargins(pages[0]?.margins ?? []),
    pages: pages.map(({ isScan, ocr, unread }, index) => {
      const own = lines[index] ?? [];
      const page = {
        ...withHeadings(own, isScan && ocr ? bodyStyle(own) : body),
        printedPage: printed[index] ?? null,
        ocr,
      };
      return withUnread(page, unread);
    }),
  };
}
