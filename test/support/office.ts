import * as sheetjs from '@e965/xlsx';
import { createCanvas } from '@napi-rs/canvas';
import { strToU8, zipSync } from 'fflate';

const OFFICE = 'http://schemas.openxmlformats.org';
const NAMESPACES = Object.entries({
  w: 'wordprocessingml/2006/main',
  r: 'officeDocument/2006/relationships',
  m: 'officeDocument/2006/math',
  a: 'drawingml/2006/main',
  c: 'drawingml/2006/chart',
  p: 'presentationml/2006/main',
  wp: 'drawingml/2006/wordprocessingDrawing',
  pic: 'drawingml/2006/picture',
})
  .map(([prefix, path]) => `xmlns:${prefix}="${OFFICE}/${path}"`)
  .join(' ');

type Parts = Record<string, string | Uint8Array>;

export const xml = (root: string, inside: string) => `<?xml version="1.0"?><${root} ${NAMESPACES}>${inside}</${root}>`;

/** Each link is its type and its target, and has its type for an id. */
function relationships(links: Record<string, string>) {
  const each = Object.entries(links).map(
    ([type, target]) =>
      `<Relationship Id="${type}" Type="${OFFICE}/officeDocument/2006/relationships/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${OFFICE}/package/2006/relationships">${each.join('')}</Relationships>`;
}

function zip(parts: Parts) {
  return zipSync(
    Object.fromEntries(
      Object.entries(parts).map(([name, part]) => [name, typeof part === 'string' ? strToU8(part) : part]),
    ),
  );
}

export const run = (text: string, style = '') =>
  `<w:r><w:rPr>${style}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`;
export const paragraph = (...runs: string[]) => `<w:p>${runs.join('')}</w:p>`;

/** `linked` gives each further part by the type of its link, as its name and its content. */
export function word(body: string, linked: Record<string, [string, string | Uint8Array]> = {}) {
  const links = Object.fromEntries(Object.entries(linked).map(([type, [name]]) => [type, name]));
  return zip({
    '_rels/.rels': relationships({ officeDocument: 'word/document.xml' }),
    'word/document.xml': xml('w:document', `<w:body>${body}</w:body>`),
    'word/_rels/document.xml.rels': relationships(links),
    ...Object.fromEntries(Object.values(linked).map(([name, content]) => [`word/${name}`, content])),
  });
}

export function slide(text: string, { fill = '', ink = '' } = {}) {
  const solid = (colour: string) => colour && `<a:solidFill><a:srgbClr val="${colour}"/></a:solidFill>`;
  const shape = `<p:sp><p:spPr>${solid(fill)}</p:spPr><p:txBody><a:p><a:r><a:rPr>${solid(ink)}</a:rPr><a:t>${text}</a:t></a:r></a:p></p:txBody></p:sp>`;
  return zip({
    '_rels/.rels': relationships({ officeDocument: 'ppt/presentation.xml' }),
    'ppt/presentation.xml': xml('p:presentation', '<p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst>'),
    'ppt/_rels/presentation.xml.rels': relationships({ slide: 'slides/slide1.xml' }),
    'ppt/slides/slide1.xml': xml('p:sld', `<p:cSld><p:spTree>${shape}</p:spTree></p:cSld>`),
  });
}

export function workbook(rows: unknown[][], { bookType = 'xlsx', merges = [] as string[] } = {}): Buffer {
  const sheet = { ...sheetjs.utils.aoa_to_sheet(rows), '!merges': merges.map(sheetjs.utils.decode_range) };
  return sheetjs.write(
    { SheetNames: ['Sheet1'], Sheets: { Sheet1: sheet } },
    { type: 'buffer', bookType: bookType as sheetjs.BookType },
  );
}

/** A PNG of one line of print. */
export function pictureOf(text: string) {
  const canvas = createCanvas(1100, 160);
  const pen = Object.assign(canvas.getContext('2d'), { fillStyle: 'white', font: '44px DejaVu Sans, sans-serif' });
  pen.fillRect(0, 0, 1100, 160);
  pen.fillStyle = 'black';
  pen.fillText(text, 40, 95);
  return canvas.toBuffer('image/png');
}
