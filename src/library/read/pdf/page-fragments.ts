import type { PDFPageProxy } from 'pdfjs-dist';
import { z } from 'zod';
import type { Fragment } from './fragment.js';

/** Text as pdf.js places it: `transform` is its matrix in the page's own space, where y grows upwards. */
interface Placed {
  str: string;
  transform: number[];
  width: number;
  fontName: string;
}

const Field = z.object({
  fieldType: z.enum(['Tx', 'Ch', 'Btn']),
  fieldValue: z.union([z.string(), z.array(z.string())]).nullish(),
  rect: z.tuple([z.number(), z.number(), z.number(), z.number()]),
  hidden: z.literal(false).optional(),
  pushButton: z.literal(false).optional(),
  exportValue: z.string().nullish(),
  buttonValue: z.string().nullish(),
  options: z.array(z.object({ exportValue: z.string(), displayValue: z.string() })).default([]),
});

const FIELD_FONT_SIZE = 10;

/** Rupee fonts draw ₹ in the place of a backtick, and Wingdings gives private codes for its boxes and ticks. */
const SYMBOLS = new Map(
  Object.entries({
    '`': '₹',
    '\uf0a8': '☐',
    '\uf078': '☒',
    '\uf0fd': '☒',
    '\uf0fe': '☑',
    '\uf0fc': '✓',
    '\uf0fb': '✗',
  }),
);

/**
 * A page's text, in one layer for each direction of writing, the fullest first.
 * So a sideways table reads like any other, and a slanted watermark does not cut into the lines beneath it.
 */
export async function layersOf(page: PDFPageProxy, hasForm: boolean): Promise<Fragment[][]> {
  const { items } = await page.getTextContent();
  const printed: Placed[] = items.filter((item) => 'str' in item).filter((item) => item.str.trim() !== '');
  const placed = hasForm ? besideLabels(printed, await fieldValues(page)) : printed;
  const layers = new Map<number, Fragment[]>();
  for (const [order, item] of placed.entries()) {
    const text = clean(item.str);
    if (!text) continue;
    const [a = 1, b = 0] = item.transform;
    const degrees = (Math.round((Math.atan2(b, a) * 18) / Math.PI) * 10 + 360) % 360;
    const layer = layers.get(degrees) ?? [];
    layer.push(upright(item, degrees, text, order));
    layers.set(degrees, layer);
  }
  return [...layers.values()].sort((a, b) => lengthOf(b) - lengthOf(a));
}

function lengthOf(fragments: Fragment[]): number {
  return fragments.reduce((sum, fragment) => sum + fragment.text.length, 0);
}

function upright({ transform, width, fontName }: Placed, degrees: number, text: string, order: number): Fragment {
  const [, , c = 0, d = 1, x = 0, y = 0] = transform;
  const cos = Math.cos((degrees * Math.PI) / 180);
  const sin = Math.sin((degrees * Math.PI) / 180);
  const left = x * cos + y * sin;
  const size = Math.abs(d * cos - c * sin) || 1;
  return { text, left, right: left + width, y: x * sin - y * cos, size, font: fontName, order };
}

/** A lone private code is an icon. Longer runs are left for `isGarbled` to find. */
function clean(text: string): string {
  const symbol = SYMBOLS.get(text);
  if (symbol) return symbol;
  return text
    .replace(/^[\uf06c-\uf076\uf0a7\uf0b7\uf0d8]/, '•')
    .replace(/^\p{Co}$/u, '')
    .replace(/\s+/g, ' ')
    .replace(/\p{Cc}/gu, '\ufffd')
    .trim();
}

/** Puts each field into the order of drawing, after the text that ends nearest to it. */
function besideLabels(printed: Placed[], fields: Placed[]): Placed[] {
  const placed = [...printed];
  for (const field of fields) {
    const [, , , , x = 0, y = 0] = field.transform;
    const distances = placed.map(({ transform: [, , , , left = 0, baseline = 0], width }) =>
      Math.hypot(left + width - x, 10 * (baseline - y)),
    );
    placed.splice(distances.indexOf(Math.min(...distances)) + 1, 0, field);
  }
  return placed;
}

/** What was typed or ticked in a form is kept apart from the page's text. */
async function fieldValues(page: PDFPageProxy): Promise<Placed[]> {
  return (await page.getAnnotations()).flatMap((annotation) => {
    const field = Field.safeParse(annotation).data;
    if (!field) return [];
    const [left, bottom, right, top] = field.rect;
    const baseline = Math.max(top - 1.5 * FIELD_FONT_SIZE, (top + bottom) / 2 - 0.35 * FIELD_FONT_SIZE);
    const transform = [FIELD_FONT_SIZE, 0, 0, FIELD_FONT_SIZE, left + 2, baseline];
    return [{ str: shownValue(field), transform, width: right - left - 4, fontName: 'field' }];
  });
}

function shownValue({ fieldType, fieldValue, exportValue, buttonValue, options }: z.output<typeof Field>): string {
  if (fieldType === 'Btn') return fieldValue && fieldValue === (exportValue ?? buttonValue) ? '☒' : '☐';
  return [fieldValue ?? []]
    .flat()
    .map((value) => options.find((option) => option.exportValue === value)?.displayValue ?? value)
    .join(', ');
}
