import { type Canvas, createCanvas, type Image, ImageData, loadImage } from '@napi-rs/canvas';
import { imageMeta } from 'image-meta';
import UTIF from 'utif2';
import { PlainError } from '../../domain/errors.js';
import { asBuffer, refuseWebPage } from './bytes.js';
import { isTitle } from './facts.js';
import { pageOf, UNREAD, withUnread } from './page-text.js';
import { textOf } from './pdf/layout.js';
import type { ReadJob } from './read-file.js';
import type { Content, ReadPage } from './reading.js';

const MAX_MEGAPIXELS = 60;
const MAX_TIFF_PAGES = 1000;
/** In pixels. Letters in a screenshot are too small for OCR as they are, and a photograph is larger than it needs. */
const SMALL_SIDE = 1000;
const LONGEST_SIDE = 3500;
/** An icon or a rule holds no words. */
const LEAST_AREA = 64 * 64;
const TYPES = new Set(['png', 'jpg', 'gif', 'webp', 'bmp', 'tiff']);

interface Frame {
  width: number;
  height: number;
  decode(): Promise<Image | Canvas>;
}

/** A scan, a photograph or a screenshot, by OCR. A TIFF may have many pages. */
export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  const frames = framesOf(bytes);
  job.checkPages(frames.length, MAX_TIFF_PAGES);
  const pages: ReadPage[] = [];
  for (const frame of frames) pages.push(await readFrame(frame, job));
  const opening = pages[0]?.text.split('\n', 1)[0] ?? '';
  return { title: isTitle(opening) && !/[.,;|]/.test(opening) ? opening : null, pages };
}

/** A picture inside a document is the right way up, and one that cannot be read does not cost the document. */
export async function readEmbeddedPicture(bytes: Uint8Array, job: ReadJob): Promise<ReadPage> {
  try {
    const [frame] = framesOf(bytes);
    if (!frame || frame.width * frame.height < LEAST_AREA) return pageOf('');
    return await readFrame(frame, job, [0]);
  } catch {
    return withUnread(pageOf(''), [UNREAD.picture]);
  }
}

/** The sizes come from the header, before anything is decoded. */
function framesOf(bytes: Uint8Array): Frame[] {
  const buffer = asBuffer(bytes);
  const isTiff = /^(?:II\*\0|MM\0\*)/.test(buffer.toString('latin1', 0, 4));
  const frames = isTiff ? UTIF.decode(buffer).map((page) => tiffFrame(buffer, page)) : [soleFrame(buffer)];
  if (frames.some(({ width, height }) => !(width * height <= MAX_MEGAPIXELS * 1e6))) {
    throw new PlainError(`The picture is too large: the limit is ${MAX_MEGAPIXELS} megapixels. Save a smaller copy.`);
  }
  return frames;
}

function soleFrame(buffer: Buffer): Frame {
  const refusal = new PlainError('The file is not a PNG, JPEG, GIF, WebP, BMP or TIFF picture. Check its extension.');
  try {
    const { type = '', width = 0, height = 0 } = imageMeta(buffer);
    if (TYPES.has(type)) return { width, height, decode: () => loadImage(buffer) };
  } catch {
    refuseWebPage(buffer);
  }
  throw refusal;
}

function tiffFrame(buffer: Buffer, entry: UTIF.IFD): Frame {
  const tag = (name: string): number => Number((entry[name] as number[] | undefined)?.[0] ?? 0);
  const [width, height] = [tag('t256'), tag('t257')];
  // A fax has half as many dots an inch down as across.
  const stretch = Math.round(tag('t282') / tag('t283')) === 2 ? 2 : 1;
  return {
    width,
    height: height * stretch,
    async decode() {
      const page = { ...entry };
      UTIF.decodeImage(buffer, page);
      const canvas = createCanvas(width, height);
      const pixels = new ImageData(new Uint8ClampedArray(UTIF.toRGBA8(page).buffer), width, height);
      canvas.getContext('2d').putImageData(pixels, 0, 0);
      return canvas;
    },
  };
}

async function readFrame(frame: Frame, job: ReadJob, turns?: number[]): Promise<ReadPage> {
  const ocr = await job.startOcr();
  if (!ocr) return withUnread(pageOf(''), [UNREAD.picture]);
  const image = await frame.decode();
  // A photograph is decoded the way up that its camera noted.
  const size = image.width === frame.width ? frame : image;
  const { lines, illegible } = await ocr.readPicture(async (turn) => drawn(image, size, turn), turns);
  if (lines.length === 0) return withUnread(pageOf(''), [UNREAD.picture]);
  return withUnread({ ...pageOf(textOf(lines)), ocr: true }, illegible ? [UNREAD.illegible] : []);
}

function drawn(image: Image | Canvas, size: { width: number; height: number }, turn: number): Canvas {
  const longest = Math.max(size.width, size.height);
  const scale = longest < SMALL_SIDE ? 2 : Math.min(1, LONGEST_SIDE / longest);
  const [width, height] = [Math.ceil(size.width * scale), Math.ceil(size.height * scale)];
  const canvas = turn % 180 === 0 ? createCanvas(width, height) : createCanvas(height, width);
  const context = canvas.getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.translate(canvas.width / 2, canvas.height / 2);
  context.rotate((turn * Math.PI) / 180);
  context.imageSmoothingQuality = 'high';
  context.drawImage(image, -width / 2, -height / 2, width, height);
  return canvas;
}
