// What SheetJS does not report of a workbook: struck-out cells, formulas with no result, page headers and drawings.

import { asBuffer } from '../read/bytes.js';
import { plain, type TextStyle, words } from '../read/flow.js';
import type { OfficePackage } from '../read/office/package.js';
import { UNREAD } from '../read/page-text.js';
import { child, childrenNamed, descendants, isOn, scanXml } from '../read/xml.js';

export interface SheetExtras {
  /** By address, such as B7. */
  cells: Map<string, 'struck' | 'uncalculated' | { text: string }>;
  margins: string[];
  unread: string[];
  hidden?: boolean;
}

const DRAWN = { pic: UNREAD.picture, graphicFrame: UNREAD.chart, txBody: 'a text box' };
/** The codes for a header's sections, fonts, colours and fields. */
const HEADER_CODE = /&(?:"[^"]*"|K\w{6}|\d+|[A-Z])/g;

/** By the sheet's name. */
export function sheetExtras(file: OfficePackage): Map<string, SheetExtras> {
  const content = file.bytes('content.xml');
  if (content) return openDocumentExtras(content);
  const path = file.mainPath('xl/workbook.xml');
  if (!path.endsWith('.xml')) return new Map();
  const styles = file.xml(file.linked(path, 'styles')[0]);
  const fonts = childrenNamed(child(styles, 'fonts'), 'font').map((font) => isOn(child(font, 'strike')));
  const struck = childrenNamed(child(styles, 'cellXfs'), 'xf').map(
    ({ attributes }) => fonts[Number(attributes.fontId)],
  );
  return new Map(
    descendants(file.xml(path), 'sheet').map(({ attributes: { name = '', ref } }) => {
      const sheet = file.links(path).get(ref)?.path ?? '';
      const drawings = file.linked(sheet, 'drawing').map((each) => file.xml(each));
      const drawn = Object.entries(DRAWN).filter(([tag]) => drawings.some((each) => descendants(each, tag)[0]));
      const extras = scanSheet(file.bytes(sheet) ?? new Uint8Array(), struck);
      return [name, { ...extras, unread: drawn.map(([, what]) => what) }];
    }),
  );
}

function scanSheet(xml: Uint8Array, struck: (boolean | undefined)[]): Omit<SheetExtras, 'unread'> {
  const extras: Omit<SheetExtras, 'unread'> = { cells: new Map(), margins: [] };
  // Most large sheets have none of these, and are spared a second reading.
  const signs = ['<f>', '<f ', ':f>', 'oddHeader', 'oddFooter', 'firstHeader'];
  if (!struck.includes(true) && !signs.some((sign) => asBuffer(xml).includes(sign))) return extras;
  let [inside, address, margin, type, lacksResult] = ['', '', '', '', false];
  scanXml(xml, {
    open(name, { r = '', s, t = '' }) {
      inside = name;
      if (name === 'f') lacksResult = type !== 'str';
      if (name !== 'c') return;
      [address, type, lacksResult] = [r, t, false];
      if (struck[Number(s ?? 0)]) extras.cells.set(address, 'struck');
    },
    text(text) {
      if (inside === 'v' || inside === 't') lacksResult = false;
      else if (/Header$|Footer$/.test(inside)) margin += text;
    },
    close(name) {
      if (name === 'c' && lacksResult) extras.cells.set(address, 'uncalculated');
      if (margin) extras.margins.push(...margin.split(/&[LCR]/).map((part) => part.replace(HEADER_CODE, '').trim()));
      [inside, margin] = ['', ''];
    },
  });
  return extras;
}

function openDocumentExtras(xml: Uint8Array): Map<string, SheetExtras> {
  const sheets = new Map<string, SheetExtras>();
  const [struck, hidden] = [new Set<string | undefined>(), new Set<string | undefined>()];
  const raised = new Set<string | undefined>();
  let sheet: SheetExtras | undefined;
  /** The open cell's address and text, and the style of its open span. */
  let [address, text, isStyled]: [string, string, boolean] = ['', '', false];
  let span: TextStyle | undefined;
  let style: string | undefined;
  let [line, nextLine, column] = [0, 1, 0];
  scanXml(xml, {
    open(name, attributes) {
      if (name === 'style') style = attributes.name;
      else if (name === 'text-properties' && (attributes['text-line-through-style'] ?? 'none') !== 'none')
        struck.add(style);
      else if (name === 'text-properties' && /^(?:super|[1-9])/.test(attributes['text-position'] ?? ''))
        raised.add(style);
      else if (name === 'span')
        span = struck.has(attributes['style-name'])
          ? 'struck'
          : raised.has(attributes['style-name'])
            ? 'raised'
            : undefined;
      else if (name === 'table-properties' && attributes.display === 'false') hidden.add(style);
      else if (name === 'frame') sheet?.unread.push(UNREAD.object);
      else if (name === 'table') {
        sheet = { cells: new Map(), margins: [], unread: [], hidden: hidden.has(attributes['style-name']) };
        sheets.set(attributes.name ?? '', sheet);
        nextLine = 1;
      } else if (name === 'table-row') {
        [line, column] = [nextLine, 0];
        nextLine += Number(attributes['number-rows-repeated'] ?? 1);
      } else if (name.endsWith('table-cell')) {
        [address, text, isStyled] = [lettersOf(column) + line, '', false];
        const end = column + Number(attributes['number-columns-repeated'] ?? 1);
        const isStruck = attributes['value-type'] && struck.has(attributes['style-name']);
        for (; isStruck && column < Math.min(end, 2000); column++) sheet?.cells.set(lettersOf(column) + line, 'struck');
        column = end;
      }
    },
    text(piece) {
      text += words(piece, span);
      isStyled ||= span !== undefined;
    },
    close(name) {
      if (name === 'span') span = undefined;
      else if (name === 'p') text += ' ';
      else if (name === 'annotation') [text, isStyled] = ['', false];
      else if (name === 'table-cell' && isStyled && !sheet?.cells.has(address))
        sheet?.cells.set(address, { text: plain(text) });
    },
  });
  return sheets;
}

/** 0 is A, and 26 is AA. */
function lettersOf(column: number): string {
  return (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));
}
