import { strToU8, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { Exact } from '../../domain/numbers.js';
import { officeParts } from '../read/office.js';
import type { Grid } from './sheet.js';

/** All that Excel itself shows: the digits beyond are binary noise, as in 0.30000000000000004. */
const SIGNIFICANT_DIGITS = 15;

export async function readXlsx(bytes: Uint8Array): Promise<Grid[]> {
  // Packed again from the parts, so that the limit on unpacked size holds for the parser too.
  const files = Object.fromEntries([...officeParts(bytes)].map(([name, xml]) => [name, strToU8(xml)]));
  const sheets = await readWorkbook(Buffer.from(zipSync(files, { level: 0 })));
  return sheets.map(({ sheet, data }) => ({
    name: sheet,
    rows: data.map((cells, index) => ({ line: index + 1, cells: cells.map(textOf) })),
    decimalMark: data.some((cells) => cells.some(isFraction)) ? 'point' : 'likely point',
  }));
}

function isFraction(value: unknown): boolean {
  return typeof value === 'number' && !Number.isInteger(value);
}

function textOf(value: unknown): string {
  if (value instanceof Date)
    return value
      .toISOString()
      .replace(/T00:00:00.000Z|\.\d+Z/, '')
      .replace('T', ' ');
  const text = String(value ?? '').trim();
  if (typeof value !== 'number' || (text.length <= SIGNIFICANT_DIGITS && !text.includes('e'))) return text;
  return Number.isInteger(value) ? new Exact(value).toFixed() : new Exact(value).toSD(SIGNIFICANT_DIGITS).toFixed();
}
