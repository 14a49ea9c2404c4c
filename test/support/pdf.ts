import { deflateSync } from 'node:zlib';

/** Text at a place, in points from the top left. It is drawn in the order given. */
export type Piece = [x: number, y: number, text: string, style?: { size?: number; bold?: boolean; degrees?: number }];

export interface PdfPage {
  pieces?: Piece[];
  rotate?: number;
  /** A grey picture that fills the page. */
  scan?: { width: number; height: number; grey: Buffer };
  /** Drawing operators, which come after the text. */
  drawing?: string;
  /** More entries for the page's dictionary. */
  extra?: string;
}

/** Lines of text, one under another. */
export const lines = (x: number, y: number, ...texts: string[]): Piece[] =>
  texts.map((text, index) => [x, y + 12 * index, text]);

function draw([x, y, text, { size = 10, bold = false, degrees = 0 } = {}]: Piece) {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => Number(of((degrees * Math.PI) / 180).toFixed(4)));
  const escaped = text.replace(/[()\\]/g, '\\$&');
  return `BT /${bold ? 'B' : 'R'} ${size} Tf ${cos} ${sin} ${-sin!} ${cos} ${x} ${792 - y} Tm (${escaped}) Tj ET`;
}

/** A PDF in Helvetica, on US Letter pages. */
export function pdf(pages: (PdfPage | Piece[])[], { catalog = '', trailer = '' } = {}): Buffer {
  const objects = ['', ''];
  const add = (object: string) => `${objects.push(object)} 0 R`;
  const stream = (data: string, entries = '') =>
    add(`<<${entries} /Length ${data.length}>>\nstream\n${data}\nendstream`);
  const font = (name: string) => add(`<</Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding>>`);
  const fonts = `/Font <</R ${font('Helvetica')} /B ${font('Helvetica-Bold')}>>`;
  const kids = pages.map((each) => {
    const {
      pieces = [],
      rotate = 0,
      scan,
      drawing = '',
      extra = '',
    } = Array.isArray(each) ? ({ pieces: each } as PdfPage) : each;
    const image =
      scan &&
      stream(
        deflateSync(scan.grey).toString('latin1'),
        `/Subtype /Image /Width ${scan.width} /Height ${scan.height} /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /FlateDecode`,
      );
    const content = stream([image ? 'q 612 0 0 792 0 0 cm /I Do Q' : '', ...pieces.map(draw), drawing].join('\n'));
    const resources = `<<${fonts} ${image ? `/XObject <</I ${image}>>` : ''}>>`;
    return add(
      `<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Rotate ${rotate} /Resources ${resources} /Contents ${content} ${extra}>>`,
    );
  });
  objects[0] = `<</Type /Catalog /Pages 2 0 R ${catalog}>>`;
  objects[1] = `<</Type /Pages /Count ${kids.length} /Kids [${kids.join(' ')}]>>`;
  let file = '%PDF-1.7\n';
  let xref = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    xref += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<</Size ${objects.length + 1} /Root 1 0 R ${trailer}>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + xref + end, 'latin1');
}
