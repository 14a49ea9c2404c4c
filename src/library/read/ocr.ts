import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import Tesseract from 'tesseract.js';
import { struckOut } from './page-text.js';
import type { Fragment } from './pdf/fragment.js';
import { type Line, layOut, textOf } from './pdf/layout.js';
import { OCR_DPI } from './pdf/render.js';

/** Tesseract's confidence, out of 100. Below the first, a line is a smudge or a picture. */
const LEGIBLE = 45;
const UPRIGHT = 65;
/** A page with a smaller share of dark pixels is blank. */
const LEAST_INK = 0.0002;
const DARK = 180;
/** In pixels. A ruled line is longer than any stroke of a letter, and thinner than a headline's. */
const SHORTEST_RULE = 60;
const THICKEST_RULE = 6;

/** Four bytes a pixel: red, green, blue, alpha. */
export interface Pixels {
  width: number;
  height: number;
  data(): Buffer;
}

export interface Recognised {
  fragments: Fragment[];
  /** Some or all of the marks could not be made out. */
  illegible: boolean;
}

interface Grey {
  width: number;
  height: number;
  levels: Buffer;
}

/** Reads scans and pictures. The engine starts on the first that is not blank, and runs until `close`. */
export class Ocr {
  #worker: Promise<Tesseract.Worker> | undefined;

  /** What makes no sense is drawn again at each further turn, in degrees. */
  async read(draw: (turn: number) => Promise<Pixels>, turns = [0, 90, 270, 180]): Promise<Recognised> {
    for (const turn of turns) {
      const image = greyImage(await draw(turn));
      if (!image) return { fragments: [], illegible: false };
      const rules = eraseRules(image);
      this.#worker ??= startWorker();
      // A PGM file, unlike a PNG, costs nothing to encode.
      const file = Buffer.concat([Buffer.from(`P5\n${image.width} ${image.height}\n255\n`), image.levels]);
      const { data } = await (await this.#worker).recognize(file, { rotateAuto: true }, { blocks: true });
      const lines = (data.blocks ?? []).flatMap((block) => block.paragraphs).flatMap((paragraph) => paragraph.lines);
      if (lines.length === 0) break;
      if (data.confidence < UPRIGHT && !isPoorButUpright(lines)) continue;
      const legible = lines.filter((line) => line.confidence >= LEGIBLE);
      const illegible = lines.some((line) => line.confidence < LEGIBLE && line.text.trim().length > 3);
      // Once the page has been straightened, the words are no longer where the rules were.
      const isStraight = Math.abs(data.rotateRadians ?? 0) < 0.002;
      return { fragments: fragmentsOf(legible, isStraight ? rules : []), illegible };
    }
    return { fragments: [], illegible: true };
  }

  /** A picture, unlike a scan, may hold no words at all, and OCR finds a few letters in any photograph. */
  async readPicture(
    draw: (turn: number) => Promise<Pixels>,
    turns?: number[],
  ): Promise<{ lines: Line[]; illegible: boolean }> {
    const { fragments, illegible } = await this.read(draw, turns);
    const lines = layOut(fragments);
    return { lines: /[\p{L}\d][\p{L}\d.,]{2}/u.test(textOf(lines)) ? lines : [], illegible };
  }

  async close(): Promise<void> {
    await this.#worker?.then((worker) => worker.terminate());
  }
}

async function startWorker(): Promise<Tesseract.Worker> {
  const data = dirname(createRequire(import.meta.url).resolve('@tesseract.js-data/eng'));
  const worker = await Tesseract.createWorker('eng', Tesseract.OEM.LSTM_ONLY, {
    langPath: join(data, '4.0.0_best_int'),
    cacheMethod: 'none',
    // Without a handler, a failed job is thrown where nothing can catch it, as well as rejected.
    errorHandler: () => undefined,
  });
  await worker.setParameters({
    // Tesseract's own layout analysis drops paragraph numbers and lone cells, so it is asked only for lines.
    tessedit_pageseg_mode: Tesseract.PSM.SINGLE_BLOCK,
    tessedit_do_invert: '0',
    user_defined_dpi: String(OCR_DPI),
    debug_file: '/dev/null',
  });
  return worker;
}

/** Null for a blank page. Light text on a dark ground is turned into dark on light. */
function greyImage(canvas: Pixels): Grey | null {
  const { width, height } = canvas;
  const pixels = canvas.data();
  const levels = Buffer.alloc(width * height);
  let [dark, black] = [0, 0];
  for (let at = 0; at < levels.length; at++) {
    const level = ((pixels[4 * at] ?? 0) + 2 * (pixels[4 * at + 1] ?? 0) + (pixels[4 * at + 2] ?? 0)) >> 2;
    levels[at] = level;
    if (level < DARK) dark++;
    if (level < 100) black++;
  }
  if (dark < LEAST_INK * levels.length) return null;
  if (black > 0.6 * levels.length) for (let at = 0; at < levels.length; at++) levels[at] = 255 - (levels[at] ?? 0);
  return { width, height, levels };
}

/** A run of dark pixels along one row or column of an image. */
interface Rule {
  track: number;
  from: number;
  to: number;
}

/** Tesseract takes a table's ruled lines for letters, and loses the rows between them. Gives the level ones. */
function eraseRules({ width, height, levels }: Grey): Rule[] {
  const directions = [
    { tracks: height, length: width, across: width, along: 1 },
    { tracks: width, length: height, across: 1, along: width },
  ];
  const before = Buffer.from(levels);
  const isDark = (at: number): boolean => (before[at] ?? 255) < DARK;
  const [level = []] = directions.map(({ tracks, length, across, along }) => {
    const rules: Rule[] = [];
    for (let track = 0; track < tracks; track++) {
      for (let from = 0, to = 0; from < length; from = ++to) {
        while (to < length && isDark(track * across + to * along)) to++;
        if (to - from < SHORTEST_RULE) continue;
        const run = Array.from({ length: to - from }, (_, step) => track * across + (from + step) * along);
        const thick = run.filter((at) => isDark(at - THICKEST_RULE * across) || isDark(at + THICKEST_RULE * across));
        if (thick.length > 0.6 * run.length) continue;
        rules.push({ track, from, to });
        for (const at of run) {
          // Where a letter crosses a level line, its stroke is kept.
          if (along === 1 && isDark(at - 4 * across) && isDark(at + 4 * across)) continue;
          for (const side of [-1, 0, 1]) levels[at + side * across] = 255;
        }
      }
    }
    return rules;
  });
  return level;
}

/** Stamps, handwriting or another script drag the average down, yet some real words are read with confidence. */
function isPoorButUpright(lines: Tesseract.Line[]): boolean {
  const words = lines.flatMap((line) => line.words);
  return words.filter((word) => word.confidence > 85 && word.text.length > 3).length > 0.15 * words.length;
}

function fragmentsOf(lines: Tesseract.Line[], rules: Rule[]): Fragment[] {
  const points = 72 / OCR_DPI;
  // Measured heights waver from line to line, which would pass for changes of font.
  const heights = lines.map(({ bbox }) => bbox.y1 - bbox.y0).sort((a, b) => a - b);
  const size = 1.2 * (heights[heights.length >> 1] ?? 0) * points;
  return lines
    .flatMap(({ words, baseline }) =>
      words.map(({ text, bbox }) => ({
        text: rules.some((rule) => strikes(rule, bbox)) && /\w/.test(text) ? struckOut(text) : text,
        left: bbox.x0 * points,
        // Cut short, so that words never touch.
        right: bbox.x1 * points - 0.1 * size,
        y: ((baseline.y0 + baseline.y1) / 2) * points,
      })),
    )
    .map((word, order) => ({ ...word, size, font: 'scan', order }));
}

function strikes({ track, from, to }: Rule, { x0, x1, y0, y1 }: Tesseract.Bbox): boolean {
  const depth = (track - y0) / (y1 - y0);
  return depth > 0.3 && depth < 0.7 && Math.min(to, x1) - Math.max(from, x0) > 0.8 * (x1 - x0);
}
