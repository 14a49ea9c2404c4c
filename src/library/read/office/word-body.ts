import {
  type Cell,
  labelled,
  PAGE_BREAK,
  paragraph,
  plain,
  sideBySide,
  type TextStyle,
  table,
  words,
} from '../flow.js';
import { numeral } from '../numerals.js';
import { tickBox, UNREAD } from '../page-text.js';
import { inSymbolFont, SYMBOL_FONT, symbolAt } from '../symbols.js';
import { child, childrenNamed, descendants, isOn, setting, type XmlElement } from '../xml.js';
import { chosenForm, embeddedText, type Part } from './drawing.js';
import { equationText } from './equation.js';
import { Numbering } from './word-numbering.js';
import { fillOf, type Layers, lookOfRun, prevailing, WordStyles } from './word-styles.js';

/** Settings, field codes, and text that a tracked change took away. */
const SKIPPED = /^(?:del|moveFrom|instrText|rt|\w+Pr)$/;
const CHARACTERS: Record<string, string> = { tab: '\t', ptab: ' ', cr: '\n', noBreakHyphen: '-' };

/** What surrounds an element. */
interface Scope extends Part {
  /** The styles of its paragraph. */
  styles: Layers;
  backdrop: string | undefined;
  style?: TextStyle;
  inCell?: true;
}

/** Writes a Word document's parts as text. An element that it does not know is read through, never dropped. */
export class WordBody {
  private readonly styles: WordStyles;
  private readonly numbering: Numbering;
  private readonly notes = new Map<string, { note: XmlElement; path: string }>();
  private readonly counts = { footnote: 0, endnote: 0 };
  /** Each section's settings, which say how it starts, by those of the section before. */
  private readonly nextSection = new Map<XmlElement | undefined, XmlElement>();
  private readonly backdrop: string;
  /** The open fields. A field inside another's code has a result too, which does not show. */
  private readonly fields: ('code' | 'result')[] = [];

  constructor(
    private readonly main: Part,
    document: XmlElement,
  ) {
    const { file, path } = main;
    const pathOf = (type: string): string => file.linked(path, type)[0] ?? `word/${type}.xml`;
    this.styles = new WordStyles(file.xml(pathOf('styles')));
    this.numbering = new Numbering(file.xml(pathOf('numbering')));
    for (const notes of [pathOf('footnotes'), pathOf('endnotes')]) {
      for (const note of file.xml(notes)?.children ?? []) {
        this.notes.set(`${note.name} ${note.attributes.ref}`, { note, path: notes });
      }
    }
    const sections = descendants(document, 'sectPr');
    for (const [index, section] of sections.entries()) this.nextSection.set(sections[index - 1], section);
    this.backdrop = child(document, 'background')?.attributes.color?.toUpperCase() ?? 'FFFFFF';
  }

  render(root: XmlElement | undefined, path = this.main.path): string {
    return this.children(root, { ...this.main, path, styles: [], backdrop: this.backdrop });
  }

  private children(parent: XmlElement | undefined, scope: Scope): string {
    let text = '';
    for (const element of parent?.children ?? []) text += this.element(element, scope);
    return text;
  }

  private element(element: XmlElement, scope: Scope): string {
    const { name, attributes } = element;
    switch (name) {
      case 't':
        return this.fields.includes('code') ? '' : words(element.text.replaceAll('\n', ' '), scope.style);
      case 'fldChar':
        if (attributes.fldCharType !== 'begin') this.fields.pop();
        if (attributes.fldCharType !== 'end') this.fields.push(attributes.fldCharType === 'begin' ? 'code' : 'result');
        return this.children(element, scope);
      case 'r':
        return this.run(element, scope);
      case 'p':
        return this.paragraph(element, scope);
      case 'tbl':
        return this.table(element, scope);
      case 'br':
        return attributes.type === 'page' ? PAGE_BREAK : '\n';
      // Word notes where its pages ended when it last saved, which is what the reader saw.
      case 'lastRenderedPageBreak':
        return PAGE_BREAK;
      case 'sym':
        return symbolAt(attributes.font ?? '', attributes.char ?? '');
      case 'ffData':
        return formField(element);
      case 'sdt':
        return this.control(element, scope);
      case 'oMath':
        return ` ${equationText(element)} `;
      case 'footnoteReference':
      case 'endnoteReference':
        return this.note(element, scope);
      case 'commentReference':
        return scope.flow.unread(UNREAD.comments);
      case 'AlternateContent':
        return this.children(chosenForm(element), scope);
      case 'txbxContent':
        return this.children(element, { ...scope, backdrop: undefined, style: undefined });
      case 'textpath':
        return paragraph(words(attributes.string ?? ''));
      case 'object': {
        // Its picture is only a preview of the file.
        const file = child(element, 'OLEObject');
        return file ? this.element(file, scope) : scope.flow.unread(UNREAD.object);
      }
      default:
        if (SKIPPED.test(name)) return '';
        return CHARACTERS[name] ?? embeddedText(element, scope) ?? this.children(element, scope);
    }
  }

  private run(run: XmlElement, scope: Scope): string {
    const layers = [run, ...this.styles.layers(setting(run, 'rPr', 'rStyle')), ...scope.styles];
    const own = child(run, 't')?.text ?? '';
    const look = lookOfRun(layers, scope.backdrop, own.length);
    if (look === 'hidden' && own.trim()) return scope.flow.unread(UNREAD.hidden);
    const style = look === 'hidden' ? undefined : look;
    const font = prevailing(layers, 'rPr', 'rFonts')?.attributes.ascii ?? '';
    if (own && SYMBOL_FONT.test(font)) return words(inSymbolFont(font, own), style);
    return this.children(run, { ...scope, style });
  }

  private paragraph(element: XmlElement, scope: Scope): string {
    const id = setting(element, 'pPr', 'pStyle');
    const styles = this.styles.layers(id);
    const property = (...path: string[]): XmlElement | undefined => prevailing([element, ...styles], 'pPr', ...path);
    const mark = child(element, 'pPr', 'rPr');
    const isGone = ['del', 'moveFrom', 'vanish'].some((name) => isOn(child(mark, name)));
    const [list, depth = 0] = ['numId', 'ilvl'].map((name) => property('numPr', name)?.attributes.val);
    const label = isGone ? undefined : this.numbering.nextLabel(list, Number(depth));
    const tabbed = this.children(element, { ...scope, styles, backdrop: fillOf(property('shd'), scope.backdrop) });
    // A field that is never closed must not hide the rest of the document.
    this.fields.length = 0;
    const content =
      scope.inCell || !tabbed.includes('\t')
        ? tabbed.replaceAll('\t', ' ')
        : tabbed.split('\n').map(withColumns).join('\n');
    const text = label ? labelled(words(label), content) : content;
    const section = child(element, 'pPr', 'sectPr');
    const endsPage = section && !/continuous|nextColumn/.test(setting(this.nextSection.get(section), 'type') ?? '');
    return (
      (isOn(property('pageBreakBefore')) ? PAGE_BREAK : '') +
      (this.styles.isHeading(id) ? scope.flow.heading(text) : paragraph(text)) +
      (endsPage ? PAGE_BREAK : '')
    );
  }

  private table(element: XmlElement, scope: Scope): string {
    // A table's style shades its rows by rules that are not followed here.
    const isStyled = this.styles.layers(setting(element, 'tblPr', 'tblStyle')).some((s) => descendants(s, 'shd')[0]);
    const backdrop = isStyled ? undefined : fillOf(child(element, 'tblPr', 'shd'), scope.backdrop);
    let above = new Map<number, Required<Cell>>();
    const kept = descendants(element, 'tr').filter((row) => !child(row, 'trPr', 'del'));
    const rows = kept.map((row) => {
      const late = Math.min(Number(setting(row, 'trPr', 'gridBefore')) || 0, 63);
      const cells: Cell[] = late > 0 ? [{ text: '', columnSpan: late }] : [];
      const placed = new Map<number, Required<Cell>>();
      let column = late;
      for (const cell of descendants(row, 'tc')) {
        const columnSpan = Number(setting(cell, 'tcPr', 'gridSpan')) || 1;
        const merge = child(cell, 'tcPr', 'vMerge');
        const continued = merge && merge.attributes.val !== 'restart' ? above.get(column) : undefined;
        const text = this.children(cell, {
          ...scope,
          inCell: true,
          backdrop: fillOf(child(cell, 'tcPr', 'shd'), backdrop),
        });
        const own = continued ?? { text, columnSpan, rowSpan: 0 };
        own.rowSpan++;
        if (!continued) cells.push(own);
        placed.set(column, own);
        column += columnSpan;
      }
      above = placed;
      return cells;
    });
    return table(rows);
  }

  /** A content control. Its prompt, such as "Choose an item", is no answer. */
  private control(control: XmlElement, scope: Scope): string {
    const settings = child(control, 'sdtPr');
    const box = child(settings, 'checkbox');
    if (box) return tickBox(isOn(child(box, 'checked')));
    const content = this.children(child(control, 'sdtContent'), scope);
    if (isOn(child(settings, 'showingPlcHdr'))) return `[not filled in: ${plain(content)}]`;
    const list = child(settings, 'dropDownList') ?? child(settings, 'comboBox');
    const chosen = list?.children.find(({ attributes }) => attributes.value === list.attributes.lastValue);
    return content || words(chosen?.attributes.displayText ?? '');
  }

  private note({ name, attributes }: XmlElement, scope: Scope): string {
    const kind = name === 'footnoteReference' ? 'footnote' : 'endnote';
    const found = this.notes.get(`${kind} ${attributes.ref}`);
    // Taken out, so that a note which refers to itself ends.
    this.notes.delete(`${kind} ${attributes.ref}`);
    const isNumbered = !/^(?:1|true)$/.test(attributes.customMarkFollows ?? '');
    const mark = isNumbered ? `[^${numeral(++this.counts[kind], kind === 'endnote' ? 'i' : '1')}]` : '';
    return mark + (found ? scope.flow.footnote(`${mark} ${this.render(found.note, found.path)}`) : '');
  }
}

const LONGEST_TABBED_CELL = 80;

/** Tabs that set out columns keep them, so that a credit is not taken for a debit. Any other tab is a space. */
function withColumns(text: string): string {
  const cells = text.replace(/^\s+/, '').split('\t');
  const filled = cells.map(plain).filter(Boolean);
  const hasFigure = filled.slice(1).some((cell) => /^\P{L}*\d\P{L}*$/u.test(cell));
  const isRow = cells.length > 2 && (hasFigure || filled.length > 2);
  return isRow && filled.every((cell) => cell.length <= LONGEST_TABBED_CELL)
    ? sideBySide(cells)
    : text.replaceAll('\t', ' ');
}

/** The older kind of form field. What was typed into one follows it as ordinary text. */
function formField(field: XmlElement): string {
  const box = child(field, 'checkBox');
  if (box) return tickBox(isOn(child(box, 'checked') ?? child(box, 'default')));
  const list = child(field, 'ddList');
  const chosen = Number(setting(list, 'result') ?? setting(list, 'default') ?? 0);
  return words(childrenNamed(list, 'listEntry')[chosen]?.attributes.val ?? '');
}
