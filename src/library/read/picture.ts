/** A PNG of one page of a PDF. */
export async function pagePicture(bytes: Uint8Array, page: number): Promise<Buffer> {
  const { PDFParse } = await import('pdf-parse');
  const parser = new PDFParse({ data: new Uint8Array(bytes) });
  try {
    const { pages } = await parser.getScreenshot({ partial: [page], scale: 1.5, imageDataUrl: false });
    return Buffer.from(pages[0]?.data ?? []);
  } finally {
    await parser.destroy();
  }
}
