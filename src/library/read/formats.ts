import { extname } from 'node:path';
import type { Reader } from './reading.js';

export interface Format {
  /** Stored in library.db, since the same bytes can be read as text or as a table. */
  name: string;
  /** Each extension, with the media type that a web server or a mail gives it. */
  extensions: Record<string, string>;
  /** The largest file that is read. */
  megabytes: number;
  /** Many such files are not documents, so one that is met in a folder and cannot be read is skipped, not a failure. */
  incidental?: true;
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
    extensions: {
      '.docx': `${OFFICE}.wordprocessingml.document`,
      '.docm': 'application/vnd.ms-word.document.macroenabled.12',
    },
    megabytes: 200,
    load: () => import('./office/word.js'),
  },
  {
    name: 'html',
    extensions: { '.html': 'text/html', '.htm': 'text/html', '.xhtml': 'application/xhtml+xml' },
    megabytes: 100,
    load: () => import('./html/read-html.js'),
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
    extensions: {
      '.xlsx': `${OFFICE}.spreadsheetml.sheet`,
      '.xlsm': 'application/vnd.ms-excel.sheet.macroenabled.12',
      '.xlsb': 'application/vnd.ms-excel.sheet.binary.macroenabled.12',
      '.xls': 'application/vnd.ms-excel',
      '.ods': 'application/vnd.oasis.opendocument.spreadsheet',
    },
    megabytes: 50,
    load: () => import('../tables/workbook.js'),
  },
  {
    name: 'doc',
    extensions: { '.doc': 'application/msword' },
    megabytes: 100,
    incidental: true,
    load: () => import('./office/saved-as-word.js'),
  },
  {
    name: 'pptx',
    extensions: { '.pptx': `${OFFICE}.presentationml.presentation` },
    megabytes: 200,
    load: () => import('./office/slides.js'),
  },
  {
    name: 'eml',
    extensions: { '.eml': 'message/rfc822', '.mht': 'multipart/related', '.mhtml': 'multipart/related' },
    megabytes: 100,
    load: () => import('./mail/eml.js'),
  },
  {
    name: 'msg',
    extensions: { '.msg': 'application/vnd.ms-outlook' },
    megabytes: 100,
    load: () => import('./mail/msg.js'),
  },
  {
    name: 'picture',
    extensions: {
      '.png': 'image/png',
      '.jpg': 'image/jpeg',
      '.jpeg': 'image/jpeg',
      '.gif': 'image/gif',
      '.webp': 'image/webp',
      '.bmp': 'image/bmp',
      '.tif': 'image/tiff',
      '.tiff': 'image/tiff',
    },
    megabytes: 100,
    incidental: true,
    load: () => import('./picture.js'),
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
