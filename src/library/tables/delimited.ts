import { PlainError } from '../../domain/errors.js';
import { refuseWebPage, textFile } from '../read/bytes.js';
import type { Content } from '../read/reading.js';
import { outline } from './outline.js';
import type { Grid, Row } from './sheet.js';

/** In order of preference: a comma also turns up inside numbers. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_LINES = 200;

export function read(bytes: Uint8Array): Content {
  return outline(readGrids(bytes));
}

export function readGrids(bytes: Uint8Array): Grid[] {
  return [readDelimited(bytes)];
}

export function readDelimited(bytes: Uint8Array): Grid {
  refuseWebPage(bytes);
  const lines = textFile(bytes)
    .replace(/[^\P{Cc}\t\r\n]/gu, '')
    .split(/\r{0,2}\n|\r/);
  const declared = /^"?sep=(.)"?\s*$/i.exec(lines[0] ?? '')?.[1];
  if (declared) lines[0] = '';
  const delimiter = declared ?? likeliestDelimiter(lines);
  // Spreadsheets write semicolons where the comma is the decimal mark, but other programs write them anywhere.
  return {
    name: 'Sheet1',
    rows: rowsOf(lines, delimiter),
    decimalMark: delimiter === ';' ? 'unknown' : 'likely point',
  };
}

/** The one that cuts the most lines into the same number of cells. */
function likeliestDelimiter(lines: string[]): string {
  const sample = lines
    .slice(0, SAMPLE_LINES)
    .join('\n')
    .replace(/"[^"]*"/g, '')
    .split('\n');
  const scores = DELIMITERS.map((delimiter) => {
    const linesOfWidth = new Map<number, number>();
    for (const width of sample.map((line) => line.split(delimiter).length)) {
      if (width > 1) linesOfWidth.set(width, (linesOfWidth.get(width) ?? 0) + 1);
    }
    return Math.max(0, ...linesOfWidth.values());
  });
  const best = Math.max(...scores);
  return best === 0 ? ',' : (DELIMITERS[scores.indexOf(best)] ?? ',');
}

/** Not csv-parse: splitting whole lines is several times quicker, and a question waits on it. */
function rowsOf(lines: string[], delimiter: string): Row[] {
  const rows: Row[] = [];
  const queue = { lines, next: 0 };
  while (queue.next < lines.length) {
    const text = lines[queue.next++] ?? '';
    const line = queue.next;
    const cells = text.includes('"') ? splitQuoted(text, delimiter, queue) : text.split(delimiter);
    rows.push({ line, cells: cells.map((cell) => cell.trim()) });
  }
  return rows;
}

/** Takes further lines from `queue` while a quotation is open. A quote mark in the middle of a cell is text. */
function splitQuoted(firstLine: string, delimiter: string, queue: { lines: string[]; next: number }): string[] {
  const line = queue.next;
  const cells: string[] = [];
  let text = firstLine;
  for (let at = 0; at <= text.length; at++) {
    let cell = '';
    while (text[at] === ' ') at++;
    // Spreadsheets write ="007" to keep leading zeros.
    if (text.startsWith('="', at)) at++;
    while (text[at] === '"') {
      let close = text.indexOf('"', ++at);
      while (close === -1) {
        const more = queue.lines[queue.next++];
        if (more === undefined) throw new PlainError(`Line ${line} opens a quotation that never closes.`);
        cell += `${text.slice(at)}\n`;
        [text, at, close] = [more, 0, more.indexOf('"')];
      }
      // A doubled quote mark gives one, and the quotation goes on.
      cell += text.slice(at, text[close + 1] === '"' ? close + 1 : close);
      at = close + 1;
    }
    const found = text.indexOf(delimiter, at);
    const end = found === -1 ? text.length : found;
    const rest = text.slice(at, end);
    if (queue.next > line && cell.includes('\n') && rest.trim() !== '') {
      throw new PlainError(`Line ${line} opens a quotation that never closes.`);
    }
    cells.push(cell + rest);
    at = end;
  }
  return cells;
}
