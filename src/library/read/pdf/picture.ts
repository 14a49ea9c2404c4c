import { PlainError } from '../../../domain/errors.js';
import { withPdf } from './open.js';
import { render } from './render.js';

const SCREEN_DPI = 110;

/** A PNG of one page of a PDF. */
export function pagePicture(bytes: Uint8Array, page: number): Promise<Buffer> {
  return withPdf(bytes, async (pdf) => {
    if (!Number.isInteger(page) || page < 1 || page > pdf.numPages) {
      throw new PlainError(`There is no page ${page}: the PDF ends at page ${pdf.numPages}.`);
    }
    return (await render(pdf, await pdf.getPage(page), SCREEN_DPI)).encode('png');
  });
}
