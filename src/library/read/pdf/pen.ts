import { type Box, IDENTITY, type Matrix, multiply, uprightAt } from './geometry.js';

/** The part of pdf.js's font that places its letters. */
export interface Font {
  loadedName?: string;
  fontMatrix?: number[];
  bbox?: number[];
  vertical?: boolean;
  isType3Font?: boolean;
}

/** The letters of one operator. A number moves the next one back, in thousandths of the font size. */
export type Shown = (number | { unicode: string; width: number; isSpace: boolean; vmetric?: number[] })[];

/** How some text was painted. */
export interface Ink {
  /** Of its fill and its outline; null for a pattern. Invisible text has none. */
  colours: (string | null)[];
  /** Null on a layer that is switched off. */
  clip: Box | null;
  /** Its number in a tagged PDF's structure. */
  tag: number | undefined;
  order: number;
}

/** What the letters of one operator share. */
export interface Run {
  ink: Ink;
  /** The direction of writing, to the nearest ten. */
  degrees: number;
  size: number;
  font: string;
  /** In points. */
  letterSpacing: number;
}

/** One letter, on the page turned so that it is upright. */
export interface Glyph {
  text: string;
  left: number;
  right: number;
  y: number;
  /** A space was drawn before it. Many producers draw none, and only leave a gap. */
  followsSpace: boolean;
  isStruck: boolean;
  run: Run;
}

interface TextStyle {
  font: Font;
  size: number;
  letterSpacing: number;
  wordSpacing: number;
  stretch: number;
  leading: number;
  rise: number;
}

const SPACE = /^\s/;
const FORMAT_MARK = /^(?!\u00ad)\p{Cf}$/u;
const ACCENT = /^\p{Mn}/u;

/** Keeps the place at which text is written, and notes where each letter falls. */
export class Pen {
  style: TextStyle = { font: {}, size: 0, letterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, rise: 0 };
  private line: Matrix = IDENTITY;
  /** How far it has come from the start of the line. */
  private travelled = 0;
  private followsSpace = false;

  constructor(private readonly glyphs: Glyph[]) {}

  set(changes: Partial<TextStyle>): this {
    this.style = { ...this.style, ...changes };
    return this;
  }

  beginText(matrix: Matrix = IDENTITY): void {
    this.line = matrix;
    this.travelled = 0;
  }

  move(x: number, y: number): void {
    this.beginText(multiply(this.line, [1, 0, 0, 1, x, y]));
  }

  write(shown: Shown, page: Matrix, ink: Ink): void {
    const { font, size, letterSpacing, wordSpacing, stretch, rise } = this.style;
    const { vertical, fontMatrix, loadedName = '' } = font;
    // Vertical writing is taken as a line that runs down the page.
    const along: Matrix = vertical ? [0, -1, 1, 0, 0, 0] : [1, 0, 0, 1, 0, rise];
    const placed = multiply(page, multiply(this.line, along));
    const sign = size * stretch < 0 ? -1 : 1;
    const degrees = (Math.round((Math.atan2(-sign * placed[1], sign * placed[0]) * 18) / Math.PI) * 10 + 360) % 360;
    const [across, slope, , height, left, y] = degrees === 0 ? placed : multiply(uprightAt(degrees), placed);
    const run = {
      ink,
      degrees,
      size: Math.abs(height * size * scaleOfDrawnFont(font, size)),
      font: loadedName,
      letterSpacing: letterSpacing * stretch * across,
    };
    const scale = size * (fontMatrix?.[0] ?? 0.001);
    for (const letter of shown) {
      if (typeof letter === 'number') {
        this.travelled += ((vertical ? letter : -letter) * size * stretch) / 1000;
        continue;
      }
      const { unicode: text, vmetric } = letter;
      const start = this.travelled;
      const width = (vertical && vmetric ? -(vmetric[0] ?? 0) : letter.width) * scale * stretch;
      this.travelled += width + (letterSpacing + (letter.isSpace ? wordSpacing : 0)) * stretch;
      const isPlain = text > ' ' && text < '\x7f';
      if (!isPlain && SPACE.test(text)) this.followsSpace = true;
      else if (isPlain || !FORMAT_MARK.test(text)) {
        const last = this.glyphs.at(-1);
        if (!isPlain && last && ACCENT.test(text)) last.text += text;
        else {
          const from = left + start * across;
          const { followsSpace } = this;
          this.glyphs.push({
            text,
            left: from,
            right: from + width * across,
            y: y + start * slope,
            followsSpace,
            isStruck: false,
            run,
          });
          this.followsSpace = false;
        }
      }
    }
  }
}

/** A font that is drawn in the PDF itself may be set at size 1, and have its true size in its own matrix. */
function scaleOfDrawnFont(font: Font, size: number): number {
  if (!font.isType3Font || Math.abs(size) > 1) return 1;
  const [, bottom = 0, , top = 0] = font.bbox ?? [];
  return (top - bottom) * (font.fontMatrix?.[3] ?? 0) || 10;
}
