import { PlainError } from '../../../domain/errors.js';
import { isTitle } from '../facts.js';
import { Flow, labelled, line, paragraph, plain, type TextStyle, table, words } from '../flow.js';
import { numeral } from '../numerals.js';
import { pageOf, statusInMargins, UNREAD, withUnread } from '../page-text.js';
import type { ReadJob } from '../read-file.js';
import type { Content, ReadPage } from '../reading.js';
import { child, childrenNamed, descendants, setting, type XmlElement } from '../xml.js';
import { chosenForm, embeddedText, type Part } from './drawing.js';
import { equationText } from './equation.js';
import { OfficePackage } from './package.js';
import { blendsIn, type Colours, coloursOf, onFill, templatesOf } from './slide-colours.js';

/** Shapes whose tops are closer than this, a quarter of an inch, are read from left to right. */
const SAME_ROW = 228_600;
const FIRST_ITEMS: Record<string, string> = { alphaLc: 'a', alphaUc: 'A', romanLc: 'i', romanUc: 'I' };

interface Slide extends Part {
  width: number;
  height: number;
  colours?: Colours;
}

/** A slide is a page, and a hidden one keeps its number. */
export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  const file = new OfficePackage(bytes, job);
  const path = file.mainPath('ppt/presentation.xml');
  const deck = file.xml(path);
  if (deck?.name !== 'presentation') throw new PlainError('The file is not a PowerPoint deck. Check its extension.');
  const paths = childrenNamed(child(deck, 'sldIdLst'), 'sldId').map(
    ({ attributes }) => file.links(path).get(attributes.ref)?.path ?? '',
  );
  job.checkPages(paths.length);
  const { cx = 'Infinity', cy = 'Infinity' } = child(deck, 'sldSz')?.attributes ?? {};
  const slides = paths.map((each) => ({ file, path: each, flow: new Flow(), width: Number(cx), height: Number(cy) }));
  const pages: ReadPage[] = [];
  for (const slide of slides) pages.push(await readSlide(slide, job));
  const title = [pages[0]?.headings[0], file.titleProperty()].find((each) => each && isTitle(each));
  return { title: title ?? null, status: slides[0] ? statusInMargins(marginsOf(slides[0])) : null, pages };
}

async function readSlide(slide: Slide, job: ReadJob): Promise<ReadPage> {
  const { file, path, flow } = slide;
  const root = file.xml(path);
  if (!root) return withUnread(pageOf(''), ['a damaged slide']);
  if (isFalse(root.attributes.show)) return withUnread(pageOf(''), ['a hidden slide']);
  const [notesPath = ''] = file.linked(path, 'notesSlide');
  const notes = descendants(file.xml(notesPath), 'sp')
    .filter((shape) => placeholderOf(shape) === 'body')
    .map((shape) => render(shape, { ...slide, path: notesPath }))
    .join('');
  const parts = [
    shapesText(child(root, 'cSld', 'spTree'), { ...slide, colours: coloursOf(slide) }),
    plain(notes) ? paragraph(labelled("Speaker's notes:", notes)) : '',
    file.linked(path, 'comments').length > 0 ? flow.unread(UNREAD.comments) : '',
  ];
  return flow.toPage(parts.join(''), job);
}

/** The slide's footer, and the words that its layout and master print on it. */
function marginsOf(slide: Slide): string[] {
  const { file, path } = slide;
  const shapes = [
    ...descendants(file.xml(path), 'sp').filter((shape) => placeholderOf(shape) === 'ftr'),
    ...templatesOf(slide)
      .flatMap((each) => descendants(file.xml(each), 'sp'))
      .filter((shape) => !placeholderOf(shape)),
  ];
  return shapes.map((shape) => plain(render(shape, slide)));
}

function isFalse(value: string | undefined): boolean {
  return value === '0' || value === 'false';
}

function isTrue(value: string | undefined): boolean {
  return value === '1' || value === 'true';
}

function placeholderOf(shape: XmlElement): string | undefined {
  const placeholder = child(shape.children[0], 'nvPr', 'ph');
  return placeholder && (placeholder.attributes.type ?? 'content');
}

function boxOf(shape: XmlElement): { x: number; y: number; right: number; bottom: number } | undefined {
  const frame = child(shape, 'xfrm') ?? child(shape, 'spPr', 'xfrm') ?? child(shape, 'grpSpPr', 'xfrm');
  const { x, y, cx, cy } = { ...child(frame, 'off')?.attributes, ...child(frame, 'ext')?.attributes };
  return frame && { x: Number(x), y: Number(y), right: Number(x) + Number(cx), bottom: Number(y) + Number(cy) };
}

/** Shapes are saved from back to front. They are read title first, then from the top down. */
function shapesText(group: XmlElement | undefined, slide: Slide): string {
  const shapes = (group?.children ?? []).map((shape) => {
    const kind = placeholderOf(shape) ?? '';
    const box = boxOf(shape);
    const usualTop = kind === 'ftr' || kind === 'dt' ? slide.height : 0;
    return { shape, kind, box, top: /title$/i.test(kind) && kind !== 'subTitle' ? -1 / 0 : (box?.y ?? usualTop) };
  });
  shapes.sort((a, b) => (Math.abs(a.top - b.top) < SAME_ROW ? (a.box?.x ?? 0) - (b.box?.x ?? 0) : a.top - b.top));
  const texts = shapes.map(({ shape, kind, box, top }) => {
    if (kind === 'sldNum') return '';
    const fill = child(shape, 'spPr', 'solidFill');
    const text = render(shape, fill && slide.colours ? { ...slide, colours: onFill(slide.colours, fill) } : slide);
    // Inside a group, positions are the group's own.
    const isOff =
      group?.name === 'spTree' &&
      box &&
      (box.x >= slide.width || box.y >= slide.height || box.right < 0 || box.bottom < 0);
    if (isOff || isTrue(child(shape.children[0], 'cNvPr')?.attributes.hidden)) {
      return plain(text) ? slide.flow.unread(UNREAD.hidden) : '';
    }
    return top === -1 / 0 ? slide.flow.heading(text) : paragraph(text);
  });
  return texts.join('');
}

function render(element: XmlElement | undefined, slide: Slide): string {
  if (!element) return '';
  switch (element.name) {
    case 'grpSp':
      return shapesText(element, slide);
    case 'txBody':
      return bodyText(element, slide);
    case 'tbl':
      return table(
        childrenNamed(element, 'tr').map((row) => childrenNamed(row, 'tc').flatMap((cell) => cellOf(cell, slide))),
      );
    case 'r':
    case 'fld':
      return runText(element, slide);
    case 'br':
      return '\n';
    case 'oMath':
      return ` ${equationText(element)} `;
    case 'AlternateContent':
      return render(chosenForm(element), slide);
    default:
      return embeddedText(element, slide) ?? element.children.map((each) => render(each, slide)).join('');
  }
}

function cellOf(cell: XmlElement, slide: Slide): { text: string; columnSpan: number; rowSpan: number }[] {
  const { hMerge, vMerge, gridSpan = 1, rowSpan = 1 } = cell.attributes;
  if (isTrue(hMerge) || isTrue(vMerge)) return [];
  return [{ text: render(child(cell, 'txBody'), slide), columnSpan: Number(gridSpan), rowSpan: Number(rowSpan) }];
}

function bodyText(body: XmlElement, slide: Slide): string {
  const counts: number[] = [];
  const lines = childrenNamed(body, 'p').map((each) => {
    const text = render(each, slide);
    const depth = Math.min(Number(child(each, 'pPr')?.attributes.lvl) || 0, 8);
    const { type, startAt = 1 } = child(each, 'pPr', 'buAutoNum')?.attributes ?? {};
    if (!plain(text)) return text;
    counts.length = type ? depth + 1 : depth;
    if (!type) return line(text);
    counts[depth] = (counts[depth] ?? Number(startAt) - 1) + 1;
    const number = numeral(counts[depth], FIRST_ITEMS[type.slice(0, 7)]);
    return line(labelled(type.endsWith('Both') ? `(${number})` : number + (type.endsWith('R') ? ')' : '.'), text));
  });
  return lines.join('');
}

function runText(run: XmlElement, slide: Slide): string {
  const properties = child(run, 'rPr');
  const text = child(run, 't')?.text ?? '';
  const { strike = 'noStrike', baseline = '0' } = properties?.attributes ?? {};
  const isClear = child(properties, 'noFill') || setting(child(properties, 'solidFill')?.children[0], 'alpha') === '0';
  if ((isClear || blendsIn(slide.colours, child(properties, 'solidFill'))) && !child(properties, 'ln') && text.trim())
    return slide.flow.unread(UNREAD.hidden);
  const rise = Number.parseFloat(baseline);
  const shifted: TextStyle | undefined = rise === 0 ? undefined : rise > 0 ? 'raised' : 'lowered';
  return words(text, strike === 'noStrike' ? shifted : 'struck');
}
