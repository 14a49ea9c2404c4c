// Not read-excel-file: it takes seconds on 100,000 rows, gives 8.2% as 0.082, and gives #DIV/0! as an empty cell.

import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';
import { officeParts } from '../read/office.js';
import type { Content } from '../read/reading.js';
import { outline } from './outline.js';
import type { Grid, Row } from './sheet.js';

/** All that Excel itself shows: the digits beyond are binary noise, as in 0.30000000000000004. */
const SIGNIFICANT_DIGITS = 15;
const LAST_COLUMN = 16_384;
const MAX_CELLS = 20_000_000;
const DAY_MILLISECONDS = 86_400_000;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** A row's opening tag, or a cell: its column, its other attributes, and its plain value or else all its content. */
const ROW_OR_CELL =
  /<row\b([^<>]*)>|<c\b(?: r="([A-Z]+)\d+")?([^<>]*?)(?:\/>|><v>([^<]*)<\/v><\/c>|>(.*?)(?:<\/c>|$))/gs;

type NumberStyle = 'plain' | 'percent' | 'date';

interface Workbook {
  strings: string[];
  styles: NumberStyle[];
  /** Day 0 of its dates, in milliseconds. */
  epoch: number;
}

export function read(bytes: Uint8Array): Content {
  return outline(readGrids(bytes));
}

/** Every visible sheet, with each formula as its last saved result. */
export function readGrids(bytes: Uint8Array): Grid[] {
  const parts = officeParts(bytes);
  const part = (path: string) => withoutPrefixes(parts.get(path) ?? '');
  const index = part('xl/workbook.xml');
  if (!index) throw new PlainError('The file is not an Excel workbook: it has no sheets. Check its extension.');
  const workbook = {
    strings: [...part('xl/sharedStrings.xml').matchAll(/<si\s*\/>|<si>.*?(?:<\/si>|$)/gs)].map(([item]) =>
      textIn(item),
    ),
    styles: stylesOf(part('xl/styles.xml')),
    epoch: /date1904=["'](1|true)/.test(index) ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30),
  };
  const links = tags(part('xl/_rels/workbook.xml.rels'), 'Relationship');
  return tags(index, 'sheet')
    .filter((sheet) => !/hidden/i.test(attribute(sheet, 'state') ?? ''))
    .map((sheet) => {
      const link = links.find((each) => attribute(each, 'Id') === attribute(sheet, '\\w+:id'));
      const target = attribute(link ?? '', 'Target') ?? '';
      const xml = part(target.startsWith('/') ? target.slice(1) : `xl/${target}`);
      return { name: unescaped(attribute(sheet, 'name') ?? ''), ...cellsOf(xml, workbook) };
    });
}

function cellsOf(xml: string, workbook: Workbook): Omit<Grid, 'name'> {
  const rows: Row[] = [];
  const readers = new Map<string, (value: string) => string>();
  let [width, hasFractions] = [0, false];
  for (const [, rowTag, letters, attributes = '', plain, content = ''] of xml.matchAll(ROW_OR_CELL)) {
    const row = rows.at(-1);
    if (rowTag !== undefined)
      rows.push({ line: Number(/ r="(\d+)/.exec(rowTag)?.[1] ?? (row?.line ?? 0) + 1), cells: [] });
    else if (row && (plain || content)) {
      const read = readers.get(attributes) ?? readerOf(attributes, workbook);
      readers.set(attributes, read);
      const column = columnOf(letters ?? attribute(attributes, 'r')) ?? row.cells.length;
      width = Math.max(width, column + 1);
      if (column >= LAST_COLUMN || width * rows.length > MAX_CELLS) {
        throw new PlainError(`The sheet spans more than ${MAX_CELLS} cells. Delete stray cells, or split it.`);
      }
      while (row.cells.length < column) row.cells.push('');
      const value = plain ?? /<v\b[^<>]*>([^<]*)/.exec(content)?.[1];
      row.cells[column] = value ? read(value) : withoutValue(attributes, content);
      hasFractions ||= !attributes.includes('t="s') && (value?.includes('.') ?? false);
    }
  }
  // A sheet has no ragged rows: a value under no heading is a column without a name.
  for (const { cells } of rows) while (cells.length < width) cells.push('');
  return { rows, decimalMark: hasFractions ? 'point' : 'likely point' };
}

/** Text held in the cell itself, or a formula that was saved before anything worked it out. */
function withoutValue(attributes: string, content: string): string {
  return /<f\b/.test(content) && attribute(attributes, 't') !== 'str' ? '#UNCALCULATED' : textIn(content);
}

function readerOf(attributes: string, { strings, styles, epoch }: Workbook): (value: string) => string {
  const type = attribute(attributes, 't') ?? 'n';
  if (type === 's') return (value) => strings[Number(value)] ?? '';
  if (type === 'b') return (value) => (value === '0' ? 'FALSE' : 'TRUE');
  if (type !== 'n') return (value) => unescaped(value).trim();
  const style = styles[Number(attribute(attributes, 's') ?? 0)];
  if (style === 'percent') return (value) => `${tidy(value).times(100).toFixed()}%`;
  if (style === 'date') return (value) => dateOf(Number(value), epoch) ?? value;
  return (value) =>
    /^-?\d+$/.test(value) || (value.length <= SIGNIFICANT_DIGITS && !/e/i.test(value)) ? value : tidy(value).toFixed();
}

function tidy(value: string): Decimal {
  return new Exact(Number(value)).toSignificantDigits(SIGNIFICANT_DIGITS);
}

function dateOf(days: number, epoch: number): string | undefined {
  const date = new Date(epoch + Math.round((days * DAY_MILLISECONDS) / 1000) * 1000);
  const [day, time] = date.toJSON()?.slice(0, 19).split('T') ?? [];
  if (!day || days < 1) return time;
  return time === '00:00:00' ? day : `${day} ${time}`;
}

function stylesOf(xml: string): NumberStyle[] {
  const codes = new Map(tags(xml, 'numFmt').map((tag) => [attribute(tag, 'numFmtId'), attribute(tag, 'formatCode')]));
  return tags(/<cellXfs.*<\/cellXfs>/s.exec(xml)?.[0] ?? '', 'xf').map((tag) => {
    const id = attribute(tag, 'numFmtId') ?? '0';
    const code = unescaped(codes.get(id) ?? '').replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, '');
    // Formats below 50 are built in, and the file does not spell them out.
    if (code.includes('%') || /^(9|10)$/.test(id)) return 'percent';
    return /[dmyhs]/i.test(code) || /^(1[4-9]|2[0-2]|4[5-7])$/.test(id) ? 'date' : 'plain';
  });
}

/** A is 0, and AA is 26. */
function columnOf(reference: string | undefined): number | undefined {
  if (!reference) return undefined;
  let column = 0;
  for (const letter of reference) if (letter >= 'A') column = column * 26 + letter.charCodeAt(0) - 64;
  return column - 1;
}

/** Some libraries write <x:row> for <row>. */
function withoutPrefixes(xml: string): string {
  return /^(?:<\?[^>]*>)?\s*<\w+:/.test(xml) ? xml.replace(/<(\/?)\w+:/g, '<$1') : xml;
}

function tags(xml: string, name: string): string[] {
  return xml.match(new RegExp(`<${name}\\s[^<>]*>`, 'g')) ?? [];
}

function attribute(tag: string, name: string): string | undefined {
  return new RegExp(`\\s${name}=(["'])(.*?)\\1`).exec(tag)?.[2];
}

/** The runs of a string, less any guide to its pronunciation. */
function textIn(xml: string): string {
  const runs = [...xml.replace(/<rPh\b.*<\/rPh>/s, '').matchAll(/<t(?:\s[^<>]*)?>([^<]*)/g)];
  return unescaped(runs.map(([, text]) => text).join('')).trim();
}

function unescaped(xml: string): string {
  return xml.replace(/&(\w+);|&#(x?[\da-f]+);|_x([\da-f]{4})_/gi, (whole, name, code, unit) => {
    if (name) return ENTITIES[name] ?? whole;
    return String.fromCodePoint(Number(unit ? `0x${unit}` : `0${code}`));
  });
}
