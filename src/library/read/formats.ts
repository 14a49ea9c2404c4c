import { extname } from 'node:path';

export type Format = 'pdf' | 'docx' | 'html' | 'markdown' | 'text' | 'delimited' | 'xlsx';

export const MAX_FILE_BYTES = 200 * 2 ** 20;
export const MAX_PDF_PAGES = 10_000;

const FORMATS = new Map<string, Format>([
  ['.pdf', 'pdf'],
  ['.docx', 'docx'],
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.md', 'markdown'],
  ['.markdown', 'markdown'],
  ['.txt', 'text'],
  ['.csv', 'delimited'],
  ['.tsv', 'delimited'],
  ['.xlsx', 'xlsx'],
]);

export const READABLE_EXTENSIONS = [...FORMATS.keys()];

export function formatOf(name: string): Format | undefined {
  return FORMATS.get(extname(name).toLowerCase());
}

export function isReadable(name: string): boolean {
  return formatOf(name) !== undefined;
}
