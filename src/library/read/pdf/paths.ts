import { type Box, heightOf, type Matrix, widthOf } from './geometry.js';

/** pdf.js's codes in a path. Any other closes it. */
const [MOVE, LINE, CURVE] = [0, 1, 2];
/** In points: how far a line may slope and still count as level or upright. */
const SLOPE = 1;

/** One unbroken part of a path, with the box around it. */
export interface Outline extends Box {
  /** Its level and upright lines. */
  edges: Box[];
  /** It has a curve or a slanted line. */
  isIrregular: boolean;
}

export function outlinesOf(path: ArrayLike<number>, [a, b, c, d, e, f]: Matrix): Outline[] {
  const outlines: Outline[] = [];
  let [x, y, startX, startY] = [0, 0, 0, 0];
  for (let at = 0; at < path.length; ) {
    const code = path[at++];
    const closes = code !== MOVE && code !== LINE && code !== CURVE;
    if (!closes) at += code === CURVE ? 6 : 2;
    const [u, v] = [path[at - 2] ?? 0, path[at - 1] ?? 0];
    const [toX, toY] = closes ? [startX, startY] : [a * u + c * v + e, b * u + d * v + f];
    const outline = outlines.at(-1);
    if (code === MOVE || !outline) {
      outlines.push({ left: toX, right: toX, top: toY, bottom: toY, edges: [], isIrregular: false });
      [startX, startY] = [toX, toY];
    } else {
      const step = { left: Math.min(x, toX), right: Math.max(x, toX), top: Math.min(y, toY), bottom: Math.max(y, toY) };
      if (code !== CURVE && Math.min(widthOf(step), heightOf(step)) <= SLOPE) outline.edges.push(step);
      else outline.isIrregular = true;
      outline.left = Math.min(outline.left, toX);
      outline.right = Math.max(outline.right, toX);
      outline.top = Math.min(outline.top, toY);
      outline.bottom = Math.max(outline.bottom, toY);
    }
    [x, y] = [toX, toY];
  }
  return outlines.filter(({ edges, isIrregular }) => isIrregular || edges.length > 0);
}

export function isRectangle({ edges, isIrregular }: Outline): boolean {
  return !isIrregular && edges.length >= 3 && edges.length <= 5;
}
