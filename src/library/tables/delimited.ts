import { PlainError } from '../../domain/errors.js';
import { refuseWebPage, textFile } from '../read/bytes.js';
import type { Content } from '../read/reading.js';
import { outline } from './outline.js';
import { Grid } from './sheet.js';

/** In order of preference: a comma also turns up inside numbers. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE_LINES = 200;
const LINE_END = /\r{0,2}\n|\r/;
/** More than a row may have, so that one endless line is refused before it is all cut up. */
const MOST_CELLS = 10_000;

export function read(bytes: Uint8Array): Content {
  return outline(readGrids(bytes));
}

export function readGrids(bytes: Uint8Array): Grid[] {
  return [readDelimited(bytes)];
}

export function readDelimited(bytes: Uint8Array): Grid {
  refuseWebPage(bytes);
  const text = textFile(bytes).replace(/[^\P{Cc}\t\r\n]/gu, '');
  const opening = text.slice(0, 1_000_000).split(LINE_END, SAMPLE_LINES);
  const declared = /^"?sep=(.)"?\s*$/i.exec(opening[0] ?? '')?.[1];
  const delimiter = declared ?? likeliestDelimiter(opening);
  const grid = new Grid('Sheet1');
  // Spreadsheets write semicolons where the comma is the decimal mark, but other programs write them anywhere.
  if (delimiter === ';') grid.decimalMark = 'unknown';
  const lines = new Lines(text);
  if (declared) lines.next();
  // Not csv-parse: it refuses a stray quote mark and mixed line ends, and is several times slower.
  for (let line = lines.next(); line !== undefined; line = lines.next()) {
    const { number } = lines;
    const cells = line.includes('"') ? splitQuoted(line, delimiter, lines) : line.split(delimiter, MOST_CELLS);
    grid.add(
      number,
      cells.map((cell) => cell.trim()),
    );
  }
  return grid;
}

/** A text's lines, one at a time: all at once they would take several times its size. */
class Lines {
  /** Of the last line given, from 1. */
  number = 0;
  private start = 0;
  private readonly end = new RegExp(LINE_END, 'g');

  constructor(private readonly text: string) {}

  next(): string | undefined {
    if (this.start > this.text.length) return undefined;
    const found = this.end.exec(this.text);
    const line = this.text.slice(this.start, found?.index);
    this.start = found ? this.end.lastIndex : Number.POSITIVE_INFINITY;
    this.number++;
    return line;
  }
}

/** The one that cuts the most lines into the same number of cells. */
function likeliestDelimiter(lines: string[]): string {
  const sample = lines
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

/** Takes further lines while a quotation is open. A quote mark in the middle of a cell is text. */
function splitQuoted(firstLine: string, delimiter: string, lines: Lines): string[] {
  const line = lines.number;
  const cells: string[] = [];
  let text = firstLine;
  for (let at = 0; at <= text.length && cells.length < MOST_CELLS; at++) {
    let cell = '';
    while (text[at] === ' ') at++;
    // Spreadsheets write ="007" to keep leading zeros.
    if (text.startsWith('="', at)) at++;
    while (text[at] === '"') {
      let close = text.indexOf('"', ++at);
      while (close === -1) {
        const more = lines.next();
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
    if (lines.number > line && cell.includes('\n') && rest.trim() !== '') {
      throw new PlainError(`Line ${line} opens a quotation that never closes.`);
    }
    cells.push(cell + rest);
    at = end;
  }
  return cells;
}
