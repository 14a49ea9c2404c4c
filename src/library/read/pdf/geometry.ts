/** In points, with y growing down the page. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
/** From a PDF's own space, where y grows upwards. */
export const DOWNWARDS: Matrix = [1, 0, 0, -1, 0, 0];

/** Applies `inner`, then `outer`. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  const [a, b, c, d] = [outer[0], outer[1], outer[2], outer[3]];
  return [
    a * inner[0] + c * inner[1],
    b * inner[0] + d * inner[1],
    a * inner[2] + c * inner[3],
    b * inner[2] + d * inner[3],
    a * inner[4] + c * inner[5] + outer[4],
    b * inner[4] + d * inner[5] + outer[5],
  ];
}

/** Turns the page so that text written at this angle is upright. */
export function uprightAt(degrees: number): Matrix {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return [cos, sin, -sin, cos, 0, 0];
}

/** The box around a rectangle, given by two opposite corners, once the matrix has moved it. */
export function boxOf([x0 = 0, y0 = 0, x1 = 0, y1 = 0]: Iterable<number>, [a, b, c, d, e, f]: Matrix): Box {
  return {
    left: Math.min(a * x0, a * x1) + Math.min(c * y0, c * y1) + e,
    right: Math.max(a * x0, a * x1) + Math.max(c * y0, c * y1) + e,
    top: Math.min(b * x0, b * x1) + Math.min(d * y0, d * y1) + f,
    bottom: Math.max(b * x0, b * x1) + Math.max(d * y0, d * y1) + f,
  };
}

export function turned<T extends Box>(box: T, degrees: number): T {
  return degrees === 0 ? box : { ...box, ...boxOf([box.left, box.top, box.right, box.bottom], uprightAt(degrees)) };
}

export function widthOf({ left, right }: Pick<Box, 'left' | 'right'>): number {
  return right - left;
}

export function heightOf({ top, bottom }: Box): number {
  return bottom - top;
}

/** Its width or height is negative where they do not meet. */
export function intersect(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

export function around(boxes: readonly Box[]): Box {
  const whole = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { left, top, right, bottom } of boxes) {
    whole.left = Math.min(whole.left, left);
    whole.top = Math.min(whole.top, top);
    whole.right = Math.max(whole.right, right);
    whole.bottom = Math.max(whole.bottom, bottom);
  }
  return whole;
}

export function isEmpty(box: Box): boolean {
  return widthOf(box) < 0 || heightOf(box) < 0;
}

export function contains(box: Box, x: number, y: number): boolean {
  return x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
}

const BAND = 12;
/** The longest side that a PDF's page may have. */
const TALLEST = 14_400;
const NONE: never[] = [];

/** Finds the boxes at a height without going through all on the page. They keep their order. */
export class Bands<T extends Box> {
  private readonly bands = new Map<number, T[]>();

  constructor(boxes: readonly T[], margin = 0) {
    for (const box of boxes) {
      const last = Math.min(box.bottom + margin, box.top + TALLEST) / BAND;
      for (let band = Math.floor((box.top - margin) / BAND); band <= last; band++) {
        if (!this.bands.get(band)?.push(box)) this.bands.set(band, [box]);
      }
    }
  }

  near(y: number): readonly T[] {
    return this.bands.get(Math.floor(y / BAND)) ?? NONE;
  }
}
