import { type ChildNode, type Document, DomHandler, type Element, isTag, isText } from 'domhandler';
import { DomUtils, Parser } from 'htmlparser2';
import {
  atEnd,
  atStart,
  bracketed,
  type Cell,
  type Flow,
  fraction,
  labelled,
  line,
  linesIn,
  PAGE_BREAK,
  paragraph,
  plain,
  sideBySide,
  table,
  words,
} from '../flow.js';
import { numeral } from '../numerals.js';
import { tickBox, UNREAD } from '../page-text.js';
import { inSymbolFont } from '../symbols.js';
import { checkNesting } from '../xml.js';
import { breaksPage, isRemoved, isUnseen, type Look, lookOf, Styles } from './styles.js';

const names = (list: string): Set<string> => new Set(list.split(' '));
const SKIPPED = names('title script style noscript template nav xml datalist annotation annotation-xml defs desc rp');
const PARAGRAPHS = names('p blockquote dl pre ul ol hr fieldset figure');
const LINES = names(
  'div li section article aside header footer main form center caption dt dd figcaption address summary details legend text tr td th',
);
const EMBEDDED = names('iframe frame object embed canvas video audio');
const FIRST_ITEMS = {
  'lower-alpha': 'a',
  'lower-latin': 'a',
  'upper-alpha': 'A',
  'upper-latin': 'A',
  'lower-roman': 'i',
  'upper-roman': 'I',
};
/** A smaller picture is an icon, a spacer or a tracking pixel. */
const SMALLEST_PICTURE = 32;

/** Finds a picture that came with the page, as in a mail, by its address. */
export type Pictures = (address: string) => Uint8Array | undefined;

class BoundedHandler extends DomHandler {
  override onopentag(name: string, attributes: Record<string, string>): void {
    checkNesting(this.tagStack.length);
    super.onopentag(name, attributes);
  }
}

/** An HTML page as a browser would show it. */
export class HtmlPage {
  /** The cells of each table that shows and holds no other, once `render` has run. */
  readonly tables: { caption: string; rows: Cell[][] }[] = [];
  private readonly document: Document;
  private readonly styles: Styles;

  constructor(
    html: string,
    private readonly flow: Flow,
    private readonly pictures: Pictures = () => undefined,
  ) {
    const handler = new BoundedHandler();
    new Parser(handler).end(html);
    this.document = handler.root;
    this.styles = new Styles(this.document);
  }

  title(): string {
    const title = DomUtils.getElementsByTagName('title', this.document, true, 1);
    return words(DomUtils.textContent(title)).replace(/\s+/g, ' ').trim();
  }

  render(): string {
    return this.nodes(this.document.children, this.styles.rootLook);
  }

  private nodes(nodes: ChildNode[], look: Look): string {
    let text = '';
    for (const node of nodes) {
      if (isTag(node)) text += this.styled(node, look, (inner) => this.element(node, inner));
      else if (isText(node)) text += this.text(node.data, look);
    }
    return text;
  }

  private text(text: string, look: Look): string {
    if (isUnseen(look)) return this.hidden(text);
    const shown = look.symbolFont ? inSymbolFont(look.symbolFont, text) : text;
    return words(look.keepsLines ? shown : shown.replaceAll('\n', ' '), look.style);
  }

  private hidden(text: string): string {
    return /[\p{L}\p{N}]/u.test(text) ? this.flow.unread(UNREAD.hidden) : '';
  }

  /** Applies an element's style to whatever `render` makes of it. */
  private styled(element: Element, outer: Look, render: (look: Look) => string): string {
    const { name } = element;
    if (SKIPPED.has(name)) return '';
    const declared = this.styles.declaredFor(element);
    const [before, after] = [declared['break-before'], declared['break-after']].map((value) =>
      breaksPage(value) ? PAGE_BREAK : '',
    );
    if (isRemoved(element, declared)) return this.hidden(DomUtils.textContent(element));
    const isBlock = PARAGRAPHS.has(name) || LINES.has(name) || /^(?:h\d|table|tbody|thead|body)$/.test(name);
    const look = lookOf(element, declared, outer, !isBlock);
    let text = render(look);
    if (declared.before) text = atStart(this.text(declared.before, look), text);
    if (declared.after) text = atEnd(this.text(declared.after, look), text);
    if (declared.display === 'table-cell') text = ` ${text} `;
    const standsApart = !isBlock && /^(?:block|flex|grid|table-row|list-item)$/.test(declared.display ?? '');
    return before + (standsApart ? line(text) : text) + after;
  }

  private element(element: Element, look: Look): string {
    const { name, attribs } = element;
    if (name === 'br') return '\n';
    if (name === 'table') return this.table(element, look);
    if (name === 'ol' || name === 'ul') return this.list(element, look);
    if (name === 'img') return this.picture(element);
    if (name === 'input' || name === 'select') return ` ${this.text(fieldValue(element), look)} `;
    if (attribs.srcdoc) return paragraph(new HtmlPage(attribs.srcdoc, this.flow).render());
    if (EMBEDDED.has(name)) return this.flow.unread(UNREAD.object);
    if (/^m(?:frac|sup|sub|subsup|sqrt|root|fenced)$/.test(name)) return this.equation(element, look);
    const text = look.columns ? this.laidOut(element, look, look.columns) : this.nodes(element.children, look);
    if (/^h[1-6]$/.test(name)) return this.flow.heading(text);
    if (PARAGRAPHS.has(name)) return paragraph(text);
    return LINES.has(name) ? line(text) : text;
  }

  /** The children of a flex or grid box never run together. Those of one line each are a row's cells. */
  private laidOut({ children }: Element, look: Look, columns: number): string {
    const items = children.filter((node) => isTag(node) || (isText(node) && node.data.trim() !== ''));
    const headings = this.flow.headings.length;
    const texts = items.map((node) => this.nodes([node], look));
    if (texts.length < 2) return texts.join('');
    const isRows = this.flow.headings.length === headings && texts.every((text) => linesIn(text).length <= 1);
    if (!isRows) return texts.map(line).join('');
    const width = Math.min(columns, texts.length);
    return texts.map((_, at) => (at % width === 0 ? sideBySide(texts.slice(at, at + width)) : '')).join('');
  }

  private list(list: Element, look: Look): string {
    const declared = this.styles.declaredFor(list);
    const named = declared['list-style-type'] ?? declared['list-style'] ?? '';
    const first = Object.entries(FIRST_ITEMS).find(([style]) => named.includes(style))?.[1] ?? list.attribs.type;
    let count = (Number(list.attribs.start) || 1) - 1;
    const items = list.children.map((item) => {
      if (!isTag(item) || item.name !== 'li') return this.nodes([item], look);
      return this.styled(item, look, (inner) => {
        count = Number(item.attribs.value) || count + 1;
        const label = list.name === 'ol' ? `${numeral(count, first)}.` : '•';
        return line(labelled(label, this.nodes(item.children, inner)));
      });
    });
    return (list.parent && isTag(list.parent) && list.parent.name === 'li' ? line : paragraph)(items.join(''));
  }

  private table(element: Element, look: Look): string {
    const groups = { thead: [] as Cell[][], tbody: [] as Cell[][], tfoot: [] as Cell[][] };
    const tablesBefore = this.tables.length;
    const title = this.flow.headings.at(-1) ?? '';
    // Whatever is in a table but in none of its cells shows above it.
    const collect = (parent: Element, outer: Look, rows: Cell[][]): string =>
      parent.children
        .map((node) => {
          if (!isTag(node) || !DomUtils.existsOne(isRow, [node])) return this.nodes([node], outer);
          if (!isRow(node)) {
            const group = node.name === 'thead' || node.name === 'tfoot' ? groups[node.name] : rows;
            return this.styled(node, outer, (inner) => collect(node, inner, group));
          }
          let cells: Cell[] = [];
          const around = this.styled(node, outer, (inner) => {
            cells = this.cells(node, inner);
            return '';
          });
          if (around !== PAGE_BREAK || !cells[0]) rows.push(cells);
          else rows.push([{ ...cells[0], text: around + cells[0].text }, ...cells.slice(1)]);
          return around.replaceAll(PAGE_BREAK, '');
        })
        .join('');
    const caption = collect(element, look, groups.tbody);
    const rows = [...groups.thead, ...groups.tbody, ...groups.tfoot];
    if (this.tables.length === tablesBefore) this.tables.push({ caption: plain(caption) || title, rows });
    return paragraph(caption) + table(rows);
  }

  private cells(row: Element, look: Look): Cell[] {
    return row.children.filter(isTag).flatMap((cell) => {
      if (!/^t[dh]$/.test(cell.name) && DomUtils.existsOne(({ name }) => name === 'td', cell.children)) {
        return this.cells(cell, look);
      }
      const text = this.styled(cell, look, (inner) => this.nodes(cell.children, inner));
      // Filings pad their rows with empty cells that take no column.
      if (text === '' && isRemoved(cell, this.styles.declaredFor(cell))) return [];
      const { colspan, rowspan } = cell.attribs;
      const rowSpan = rowspan === '0' ? Number.POSITIVE_INFINITY : Number(rowspan) || 1;
      return [{ text, columnSpan: Number(colspan), rowSpan }];
    });
  }

  private picture({ attribs: { src = '', width, height } }: Element): string {
    if ([width, height].some((side) => Number(side) < SMALLEST_PICTURE)) return '';
    const inline = /^data:image\/[\w.+-]+;base64,/i.exec(src)?.[0];
    return this.flow.picture(inline ? Buffer.from(src.slice(inline.length), 'base64') : this.pictures(src));
  }

  /** MathML, on one line. */
  private equation({ name, children }: Element, look: Look): string {
    const parts = children.filter(isTag).map((part) => this.nodes([part], look));
    const [first = '', second = '', third = ''] = parts;
    if (name === 'mfrac') return fraction(first, second);
    if (name === 'mfenced') return `(${parts.join(', ')})`;
    if (name === 'msqrt') return `√(${parts.join('')})`;
    if (name === 'mroot') return `${bracketed(first)}^(1/${bracketed(second)})`;
    const power = name === 'msubsup' ? `^${bracketed(third)}` : '';
    return `${bracketed(first)}${name === 'msup' ? '^' : '_'}${bracketed(second)}${power}`;
  }
}

function isRow({ name }: Element): boolean {
  return name === 'tr';
}

function fieldValue(field: Element): string {
  const { type = 'text', value = '' } = field.attribs;
  if (field.name === 'select') {
    const options = DomUtils.getElementsByTagName('option', field);
    const chosen = options.filter(({ attribs }) => 'selected' in attribs);
    const shown = chosen.length > 0 || 'multiple' in field.attribs ? chosen : options.slice(0, 1);
    return shown.map((option) => DomUtils.textContent(option).trim()).join(', ');
  }
  if (/^(?:checkbox|radio)$/i.test(type)) return tickBox('checked' in field.attribs);
  return /^(?:hidden|password|submit|reset|button|image|file)$/i.test(type) ? '' : value;
}
