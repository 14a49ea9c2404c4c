import { withPdf } from './open.js';
import { render } from './render.js';

const SCREEN_DPI = 110;

/** A PNG of one page. Null for an XFA form, which only a browser can draw, and for the pages of attached files. */
export function pagePicture(bytes: Uint8Array, page: number): Promise<Buffer | null> {
  return withPdf(bytes, 'drawing', async (pdf) => {
    if (pdf.isPureXfa || page > pdf.numPages) return null;
    return (await render(pdf, await pdf.getPage(page), SCREEN_DPI)).encode('png');
  });
}
