import { extname } from 'node:path';
import type { Reader } from './reading.js';

export interface Format {
  /** Stored in library.db, since the same bytes can be read as text or as a table. */
  name: string;
  /** Each extension, with the media type that a web server or a mail gives it. */
  extensions: Record<string, string>;
  /** The largest file that is read. */
  megabytes: number;
  /** Each reader is loaded on first use: together they take seconds to start. */
  load(): Promise<Reader>;
}

const OFFICE = 'application/vnd.openxmlformats-officedocument';

/** Every format that is read. Any other file is refused. */
const FORMATS: Format[] = [
  {
    name: 'pdf',
    extensions: { '.pdf': 'application/pdf' },
    megabytes: 200,
    load: () => import('./pdf/read-pdf.js'),
  },
  {
    name: 'docx',
    extensions: { '.docx': `${OFFICE}.wordprocessingml.document` },
    megabytes: 200,
    load: () => import('./docx.js'),
  },
  {
    name: 'html',
    extensions: { '.html': 'text/html', '.htm': 'text/html', '.xhtml': 'application/xhtml+xml' },
    megabytes: 100,
    load: () => import('./html.js'),
  },
  {
    name: 'markdown',
    extensions: { '.md': 'text/markdown', '.markdown': 'text/markdown' },
    megabytes: 50,
    load: () => import('./markdown.js'),
  },
  {
    name: 'text',
    extensions: { '.txt': 'text/plain' },
    megabytes: 200,
    load: () => import('./plain-text.js'),
  },
  {
    name: 'delimited',
    extensions: { '.csv': 'text/csv', '.tsv': 'text/tab-separated-values' },
    megabytes: 50,
    load: () => import('../tables/delimited.js'),
  },
  {
    name: 'xlsx',
    extensions: { '.xlsx': `${OFFICE}.spreadsheetml.sheet` },
    megabytes: 50,
    load: () => import('../tables/workbook.js'),
  },
];

export const MAX_FILE_BYTES = Math.max(...FORMATS.map((format) => format.megabytes)) * 2 ** 20;
export const READABLE_EXTENSIONS = FORMATS.flatMap((format) => Object.keys(format.extensions));

export function formatOf(name: string): Format | undefined {
  const extension = extname(name).toLowerCase();
  return FORMATS.find((format) => Object.hasOwn(format.extensions, extension));
}

export function isReadable(name: string): boolean {
  return formatOf(name) !== undefined;
}

/** For a file that comes with a Content-Type and no telling name. Empty if that type is not read. */
export function extensionFor(contentType: string): string {
  const wanted = contentType.split(';')[0]?.trim().toLowerCase();
  return FORMATS.flatMap((format) => Object.entries(format.extensions)).find(([, type]) => type === wanted)?.[0] ?? '';
}
