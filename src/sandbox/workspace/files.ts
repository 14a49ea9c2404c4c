import { extname } from 'node:path';
import type { FileInfo } from './content.js';
import { newId } from './ids.js';

export const MAX_FILE_BYTES = 256 * 1024 * 1024;

const MIME_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.pdf': 'application/pdf',
  '.zip': 'application/zip',
  '.csv': 'text/csv',
  '.txt': 'text/plain',
  '.html': 'text/html',
};

export interface StoredFile extends FileInfo {
  bytes: Buffer;
}

export function newFile(name: string, bytes: Buffer, id = newId('F'), title = name): StoredFile {
  const mimetype = MIME_TYPES[extname(name).toLowerCase()] ?? 'application/octet-stream';
  return { id, name, title, mimetype, size: bytes.length, bytes };
}

export function infoOf({ bytes: _bytes, ...info }: StoredFile): FileInfo {
  return info;
}
