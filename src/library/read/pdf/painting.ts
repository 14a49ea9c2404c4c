// Follows a page's drawing operators. pdf.js's own text has no colours, lines or places of single letters,
// so it cannot tell what is struck out, unseen or drawn twice.
import type { PDFPageProxy } from 'pdfjs-dist';
import {
  around,
  type Box,
  boxOf,
  DOWNWARDS,
  heightOf,
  intersect,
  isEmpty,
  type Matrix,
  multiply,
  widthOf,
} from './geometry.js';
import { isRectangle, type Outline, outlinesOf } from './paths.js';
import { pdfjs } from './pdfjs.js';
import { type Font, type Glyph, type Ink, Pen, type Shown } from './pen.js';

const { OPS } = pdfjs;
export const WHITE = '#ffffff';
/** In points. Anything thicker is an area. */
const THICKEST_RULE = 3;
const SMALLEST_PICTURE = 8;
const FAINTEST = 0.04;
const FILLS_AND_STROKES = [OPS.fillStroke, OPS.eoFillStroke, OPS.closeFillStroke, OPS.closeEOFillStroke];
const FILLS = new Set([OPS.fill, OPS.eoFill, ...FILLS_AND_STROKES]);
const STROKES = new Set([OPS.stroke, OPS.closeStroke, ...FILLS_AND_STROKES]);

/** Something that text may lie on or under. */
export interface Area extends Box {
  /** Null unless it fills its whole box with one opaque colour. */
  colour: string | null;
  order: number;
}

export interface Painting {
  glyphs: Glyph[];
  areas: Area[];
  /** Level and upright lines. */
  rules: Box[];
  pictures: Box[];
  /** How many shapes have curves, as letters do once they are turned into outlines. */
  curves: number;
}

/** What `save` keeps and `restore` brings back. A colour is null for a pattern. */
interface State {
  matrix: Matrix;
  clip: Box;
  clipIsRectangle: boolean;
  fill: string | null;
  stroke: string | null;
  lineWidth: number;
  textMode: number;
  /** By their names in a PDF: the opacity of fills and strokes, the blend mode and the soft mask. */
  settings: { ca: number; CA: number; BM: string; SMask: boolean };
  inTranslucentGroup: boolean;
}

/** pdf.js leaves an operator's arguments untyped. Each handler below names its own. */
type Handler = (...args: never[]) => unknown;

export async function paintingOf(page: PDFPageProxy, isLayerShown: (layer: unknown) => boolean): Promise<Painting> {
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: pdfjs.AnnotationMode.DISABLE });
  const fonts = new Map<string, Font>();
  for (const [at, operator] of fnArray.entries()) {
    const name = operator === OPS.dependency ? argsArray[at][0] : '';
    if (/^g_\w+_f\d+$/.test(name) && !fonts.has(name)) {
      fonts.set(name, await new Promise((resolve) => page.commonObjs.get(name, resolve)));
    }
  }
  const painter = new Painter(boxOf(page.view, DOWNWARDS), fonts, isLayerShown);
  for (const [at, operator] of fnArray.entries()) painter.follow(operator, argsArray[at] ?? []);
  painter.follow(OPS.restore, []);
  return painter.painting;
}

class Painter {
  readonly painting: Painting = { glyphs: [], areas: [], rules: [], pictures: [], curves: 0 };
  private readonly pen = new Pen(this.painting.glyphs);
  private state: State;
  private readonly saved: [State, Pen['style']][] = [];
  private readonly marks: { tag: number | undefined; isHidden: boolean }[] = [];
  private order = 0;
  private clipsNext = false;
  /** Nothing has been painted since the matrix last changed. */
  private isMatrixUnused = false;

  constructor(
    page: Box,
    private readonly fonts: Map<string, Font>,
    private readonly isLayerShown: (layer: unknown) => boolean,
  ) {
    this.state = {
      matrix: DOWNWARDS,
      clip: page,
      clipIsRectangle: true,
      fill: '#000000',
      stroke: '#000000',
      lineWidth: 1,
      textMode: 0,
      settings: { ca: 1, CA: 1, BM: 'source-over', SMask: false },
      inTranslucentGroup: false,
    };
  }

  follow(operator: number, args: never[]): void {
    this.order++;
    this.handlers[operator]?.(...args);
  }

  private readonly handlers: Record<number, Handler> = {
    [OPS.save]: () => this.save(),
    [OPS.restore]: () => this.restore(),
    [OPS.transform]: (...matrix: Matrix) => this.transform(matrix),
    [OPS.paintFormXObjectBegin]: (matrix: Matrix | null, box: number[] | null) => this.beginForm(matrix, box),
    [OPS.paintFormXObjectEnd]: () => this.restore(),
    [OPS.setGState]: (entries: [string, never][]) => this.set(entries),
    [OPS.setLineWidth]: (lineWidth: number) => this.change({ lineWidth }),
    [OPS.setFillRGBColor]: (fill: string) => this.change({ fill }),
    [OPS.setStrokeRGBColor]: (stroke: string) => this.change({ stroke }),
    [OPS.setFillColorN]: () => this.change({ fill: null }),
    [OPS.setStrokeColorN]: () => this.change({ stroke: null }),
    [OPS.clip]: () => this.clipToNextPath(),
    [OPS.eoClip]: () => this.clipToNextPath(),
    [OPS.constructPath]: (how: number, [path]: [number[] | null]) => this.paintPath(how, path ?? []),
    [OPS.shadingFill]: () => this.addArea(this.state.clip, null),
    [OPS.beginMarkedContent]: () => this.beginMark('', null),
    [OPS.beginMarkedContentProps]: (name: string, value: unknown) => this.beginMark(name, value),
    [OPS.endMarkedContent]: () => this.marks.pop(),
    [OPS.setTextRenderingMode]: (textMode: number) => this.change({ textMode }),
    [OPS.beginText]: () => this.pen.beginText(),
    [OPS.setTextMatrix]: (matrix: Matrix) => this.pen.beginText(matrix),
    [OPS.moveText]: (x: number, y: number) => this.pen.move(x, y),
    [OPS.nextLine]: () => this.pen.move(0, -this.pen.style.leading),
    [OPS.setLeadingMoveText]: (x: number, y: number) => this.pen.set({ leading: -y }).move(x, y),
    [OPS.setLeading]: (leading: number) => this.pen.set({ leading }),
    [OPS.setCharSpacing]: (letterSpacing: number) => this.pen.set({ letterSpacing }),
    [OPS.setWordSpacing]: (wordSpacing: number) => this.pen.set({ wordSpacing }),
    [OPS.setHScale]: (percent: number) => this.pen.set({ stretch: percent / 100 }),
    [OPS.setTextRise]: (rise: number) => this.pen.set({ rise }),
    [OPS.setFont]: (name: string, size: number) => this.setFont(name, size),
    [OPS.showText]: (shown: Shown) => this.showText(shown),
  };

  private change(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
  }

  private save(): void {
    this.saved.push([this.state, this.pen.style]);
  }

  /** pdf.js leaves out a picture that it does not unpack. What remains is a matrix of its size, with nothing painted. */
  private restore(): void {
    if (this.isMatrixUnused) {
      const box = intersect(boxOf([0, 0, 1, 1], this.state.matrix), this.state.clip);
      if (Math.min(widthOf(box), heightOf(box)) >= SMALLEST_PICTURE && !this.marks.at(-1)?.isHidden) {
        this.painting.pictures.push(box);
        this.addArea(box, null);
      }
    }
    this.isMatrixUnused = false;
    [this.state, this.pen.style] = this.saved.pop() ?? [this.state, this.pen.style];
  }

  private transform(matrix: Matrix): void {
    this.change({ matrix: multiply(this.state.matrix, matrix) });
    this.isMatrixUnused = true;
  }

  private beginForm(matrix: Matrix | null, box: number[] | null): void {
    this.save();
    if (matrix) this.transform(matrix);
    const clip = box ? intersect(this.state.clip, boxOf(box, this.state.matrix)) : this.state.clip;
    this.change({ clip, inTranslucentGroup: !this.isOpaque('ca') });
  }

  private set(entries: [string, never][]): void {
    for (const [name, value] of entries) {
      if (name === 'Font') this.setFont(value[0], value[1]);
      else if (name === 'LW') this.change({ lineWidth: value });
      else if (name in this.state.settings) this.change({ settings: { ...this.state.settings, [name]: value } });
    }
  }

  private setFont(name: string, size: number): void {
    this.pen.set({ font: this.fonts.get(name) ?? {}, size });
  }

  private beginMark(name: string, value: unknown): void {
    const outer = this.marks.at(-1);
    const isHidden = outer?.isHidden === true || (name === 'OC' && !this.isLayerShown(value));
    this.marks.push({ tag: typeof value === 'number' ? value : outer?.tag, isHidden });
  }

  private clipToNextPath(): void {
    this.clipsNext = true;
  }

  private isOpaque(opacity: 'ca' | 'CA'): boolean {
    const { settings, inTranslucentGroup } = this.state;
    return settings[opacity] > 0.95 && settings.BM === 'source-over' && !settings.SMask && !inTranslucentGroup;
  }

  private showText(shown: Shown): void {
    const { textMode, fill, stroke, settings, matrix, clip } = this.state;
    const fills = textMode % 2 === 0 && settings.ca > FAINTEST;
    const strokes = [1, 2].includes(textMode % 4) && settings.CA > FAINTEST;
    const mark = this.marks.at(-1);
    const ink: Ink = {
      // Mode 7 paints nothing itself, but cuts the letters out of what is painted next.
      colours: [...(fills ? [fill] : []), ...(strokes ? [stroke] : []), ...(textMode === 7 ? [null] : [])],
      clip: mark?.isHidden ? null : clip,
      tag: mark?.tag,
      order: this.order,
    };
    this.pen.write(shown, matrix, ink);
    this.isMatrixUnused = false;
  }

  private paintPath(how: number, path: ArrayLike<number>): void {
    const outlines = outlinesOf(path, this.state.matrix);
    if (how !== OPS.endPath) this.isMatrixUnused = false;
    if (!this.marks.at(-1)?.isHidden) {
      if (FILLS.has(how) && this.state.settings.ca > FAINTEST) this.fill(outlines);
      if (STROKES.has(how) && this.state.settings.CA > FAINTEST) this.stroke(outlines);
    }
    // A curve bulges past the points that its box is made from, so only straight outlines narrow the clip.
    if (this.clipsNext && outlines.length > 0) {
      const isStraight = outlines.every(({ isIrregular }) => !isIrregular);
      this.change({
        clip: isStraight ? intersect(this.state.clip, around(outlines)) : this.state.clip,
        clipIsRectangle: this.state.clipIsRectangle && outlines.length === 1 && outlines.every(isRectangle),
      });
    }
    this.clipsNext = false;
  }

  private fill(outlines: Outline[]): void {
    const { fill, clipIsRectangle } = this.state;
    const whole = around(outlines);
    const holdsRest = (box: Box): boolean => widthOf(box) >= widthOf(whole) && heightOf(box) >= heightOf(whole);
    const isFrame = outlines.length > 1 && outlines.some(holdsRest);
    for (const outline of outlines) {
      if (outline.isIrregular) this.painting.curves++;
      if (Math.min(widthOf(outline), heightOf(outline)) <= THICKEST_RULE) this.addRule(outline, fill);
      else {
        if (isFrame && isRectangle(outline)) for (const edge of outline.edges) this.addRule(edge, fill);
        const isFlat = isRectangle(outline) && !isFrame && clipIsRectangle && this.isOpaque('ca');
        this.addArea(outline, isFlat ? fill : null);
      }
    }
  }

  private stroke(outlines: Outline[]): void {
    const { stroke, lineWidth, matrix } = this.state;
    const reach = (lineWidth * Math.hypot(matrix[0], matrix[1])) / 2;
    for (const edge of outlines.flatMap(({ edges }) => edges)) {
      const { left, top, right, bottom } = edge;
      if (2 * reach <= THICKEST_RULE) this.addRule(edge, stroke);
      else this.addArea({ left: left - reach, top: top - reach, right: right + reach, bottom: bottom + reach }, null);
    }
  }

  private addRule(box: Box, colour: string | null): void {
    const seen = intersect(box, this.state.clip);
    if (colour !== WHITE && !isEmpty(seen)) this.painting.rules.push(seen);
  }

  private addArea(box: Box, colour: string | null): void {
    const seen = intersect(box, this.state.clip);
    if (!isEmpty(seen)) this.painting.areas.push({ ...seen, colour, order: this.order });
    this.isMatrixUnused = false;
  }
}
