import type { PDFPageProxy } from 'pdfjs-dist';
import type { Attachment } from '../attachments.js';
import { LONGEST_STAMP, UNREAD } from '../page-text.js';
import { type Overlay, withEntries } from './annotations.js';
import type { Fragment } from './fragment.js';
import { type Box, boxOf, contains, DOWNWARDS, heightOf, turned, widthOf } from './geometry.js';
import { type Block, type Line, layOut } from './layout.js';
import { type Painting, paintingOf } from './painting.js';
import type { Glyph } from './pen.js';
import { ruledTables } from './ruled-tables.js';
import { markStruck, sortBySight } from './seen.js';
import type { RunningTable } from './sparse-rows.js';
import { taggedTables } from './tagged-tables.js';
import { fragmentsOf } from './words.js';

/** Letters turned into outlines make many more shapes than a border does. */
const FEWEST_OUTLINES = 15;
/** The share of a page's height, at its head and at its foot, that holds a letterhead, a header or a footer. */
const MARGIN = 0.09;
const LETTERHEAD = 0.2;
/** In points. A smaller picture is an icon, a signature or a logo. */
const SMALLEST_PICTURE = { side: 20, area: 6000 };
const NO_LETTER = /[\ufffd\ue000-\uf8ff]/g;

/** A page's text in one direction of writing, turned so that it is upright. */
export interface Layer {
  degrees: number;
  fragments: Fragment[];
  blocks: Block[];
}

export interface PdfPage {
  lines: Line[];
  /** The text of its header and footer. */
  margins: string[];
  /** OCR is worth trying on the whole page. */
  isScan: boolean;
  /** Some or all of its text comes from OCR, ours or the scanner's. */
  ocr: boolean;
  /** Those that may hold words, and the layers to lay out again if they do. */
  pictures: Box[];
  layers: Layer[];
  attachments: Attachment[];
  unread: string[];
}

/**
 * Each direction of writing is laid out apart, the fullest first.
 * So a sideways table reads like any other, and a slanted watermark does not cut into the lines beneath it.
 */
export async function readPage(
  page: PDFPageProxy,
  overlay: Overlay,
  isLayerShown: (layer: unknown) => boolean,
  running: RunningTable,
): Promise<PdfPage> {
  const painting = await paintingOf(page, isLayerShown);
  const hasOcrText = isRecognisedScan(painting);
  const unread = [...overlay.unread];
  const layers: Layer[] = [];
  let [legible, garbled] = [0, 0];
  for (const [degrees, glyphs] of byDirection(painting.glyphs, page.rotate)) {
    const isSquare = degrees % 90 === 0;
    const turn = <T extends Box>(boxes: T[]): T[] => (isSquare ? boxes.map((box) => turned(box, degrees)) : []);
    const rules = turn(painting.rules);
    const { seen, hidden } = sortBySight(
      glyphs,
      isSquare ? turn([...painting.areas, ...overlay.covers]) : null,
      hasOcrText,
    );
    if (hidden.some(({ text }) => /[\p{L}\p{N}]/u.test(text))) unread.push(UNREAD.hidden);
    markStruck(seen, [...rules, ...turn(overlay.strikes)]);
    const all = fragmentsOf(seen, rules);
    const printed = withoutGarbledFonts(all);
    legible += lengthOf(printed);
    garbled += lengthOf(all) - lengthOf(printed);
    const isMain = layers.length === 0;
    const fragments = isMain && isSquare ? withEntries(printed, overlay.entries, degrees) : printed;
    const tagged = isMain ? await taggedTables(page, fragments) : [];
    const ruled = ruledTables(outside(tagged, fragments), rules);
    layers.push({ degrees, fragments: outside([...tagged, ...ruled], fragments), blocks: [...tagged, ...ruled] });
  }
  if (garbled > 0) unread.push(UNREAD.garbled);
  const sheet = boxOf(page.view, DOWNWARDS);
  const isScan = garbled > 0.4 * legible || (legible <= LONGEST_STAMP && looksScanned(painting, sheet, legible));
  const pictures = isScan || hasOcrText ? [] : picturesOf(painting, sheet, layers[0]);
  return {
    lines: linesOf(layers, running),
    margins: marginsOf(layers[0], sheet),
    isScan,
    ocr: hasOcrText,
    pictures,
    layers: pictures.length > 0 ? layers : [],
    attachments: overlay.attachments,
    unread,
  };
}

export function linesOf(layers: Layer[], running?: RunningTable): Line[] {
  return layers.flatMap(({ fragments, blocks }) => layOut(fragments, blocks, running));
}

function byDirection(glyphs: Glyph[], rotation: number): [number, Glyph[]][] {
  const layers = new Map<number, Glyph[]>([[rotation, []]]);
  for (const glyph of glyphs) if (!layers.get(glyph.run.degrees)?.push(glyph)) layers.set(glyph.run.degrees, [glyph]);
  return [...layers].sort((a, b) => b[1].length - a[1].length);
}

function lengthOf(fragments: Fragment[]): number {
  return fragments.reduce((sum, { text }) => sum + text.length, 0);
}

function outside(blocks: Block[], fragments: Fragment[]): Fragment[] {
  const taken = new Set(blocks.flatMap((block) => block.fragments));
  return taken.size === 0 ? fragments : fragments.filter((fragment) => !taken.has(fragment));
}

/** A scanner lays the words that it recognised over the picture, unseen. Other unseen text is only hidden. */
function isRecognisedScan({ glyphs, pictures, curves }: Painting): boolean {
  if (pictures.length === 0 && curves < FEWEST_OUTLINES) return false;
  return glyphs.filter(({ run }) => run.ink.colours.length === 0).length > glyphs.length / 2;
}

/** A font with no map from its glyphs to letters gives control codes and private ones, and wrong letters between. */
function withoutGarbledFonts(fragments: Fragment[]): Fragment[] {
  const suspects = new Set(fragments.filter(({ text }) => text.search(NO_LETTER) !== -1).map(({ font }) => font));
  const garbled = [...suspects].filter((font) => {
    const texts = fragments.filter((fragment) => fragment.font === font).map(({ text }) => text);
    const whole = texts.join('');
    return texts.some((text) => text.length > 3) && (whole.match(NO_LETTER)?.length ?? 0) > 0.08 * whole.length;
  });
  return garbled.length === 0 ? fragments : fragments.filter(({ font }) => !garbled.includes(font));
}

function areaOf(box: Box): number {
  return widthOf(box) * heightOf(box);
}

/** It has marks but no text, or only a stamp on pictures that cover most of it. */
function looksScanned({ pictures, curves }: Painting, sheet: Box, characters: number): boolean {
  if (characters === 0) return pictures.length > 0 || curves > FEWEST_OUTLINES;
  return pictures.reduce((sum, picture) => sum + areaOf(picture), 0) > 0.5 * areaOf(sheet);
}

/** Not icons, a letterhead, or what only lies behind the text. */
function picturesOf({ pictures }: Painting, sheet: Box, { degrees, fragments, blocks }: Layer = NO_LAYER): Box[] {
  const page = turned(sheet, degrees);
  const text = [...fragments, ...blocks.flatMap((block) => block.fragments)];
  return joinStrips(pictures).filter((picture) => {
    const box = turned(picture, degrees);
    if (Math.min(widthOf(box), heightOf(box)) < SMALLEST_PICTURE.side || areaOf(box) < SMALLEST_PICTURE.area)
      return false;
    const opensPage = !text.some(({ y }) => y < box.top) && box.bottom < page.top + LETTERHEAD * heightOf(page);
    if (opensPage || box.top > page.bottom - MARGIN * heightOf(page)) return false;
    return !text.some(({ left, right, y, size }) => contains(box, (left + right) / 2, y - size / 3));
  });
}

const NO_LAYER: Layer = { degrees: 0, fragments: [], blocks: [] };

/** Printer drivers cut one picture into strips. */
function joinStrips(pictures: Box[]): Box[] {
  const joined: Box[] = [];
  for (const picture of pictures) {
    const last = joined.at(-1);
    const isBelow = last && Math.abs(last.left - picture.left) + Math.abs(last.bottom - picture.top) < 1;
    if (isBelow && Math.abs(last.right - picture.right) < 1) last.bottom = picture.bottom;
    else joined.push({ ...picture });
  }
  return joined;
}

function marginsOf({ degrees, fragments }: Layer = NO_LAYER, sheet: Box): string[] {
  const page = turned(sheet, degrees);
  const depth = MARGIN * heightOf(page);
  return fragments.filter(({ y }) => y < page.top + depth || y > page.bottom - depth).map(({ text }) => text);
}
