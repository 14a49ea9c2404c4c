import { z } from 'zod';
import { type DocumentInfo, referenceTo } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import type { Shelf } from '../library/shelf.js';
import { analyse } from '../library/tables/analyse.js';
import { TableQuery } from '../library/tables/query.js';
import { readTable, type Table } from '../library/tables/read-table.js';
import { defineTool } from './tool.js';

const MAX_CACHED_CELLS = 3_000_000;
const MAX_CACHED_TABLES = 16;

/** By the file's hash, the least recently used first. */
const cache = new Map<string, Table>();

export const analyseTable = defineTool({
  name: 'analyse_table',
  description: 'Compute over a CSV, TSV or XLSX table. list_documents gives its columns. Cite the result as [doc].',
  schema: z.object({ doc: z.string().trim().min(1).describe('File name'), ...TableQuery.shape }),
  async run({ doc: name, ...query }, { shelf }) {
    const document = shelf.document(name);
    if (document.kind !== 'table') {
      throw new PlainError(`${document.doc} is not a table. Use search_documents or read_page for it.`);
    }
    const text = analyse(await tableOf(document, shelf), query);
    const source = referenceTo(document);
    return { text, passages: [{ ...source, page: null, printedPage: null, section: null, ocr: false, text }] };
  },
});

async function tableOf({ doc, sha256 }: DocumentInfo, shelf: Shelf): Promise<Table> {
  const table = cache.get(sha256) ?? (await readTable(doc, await shelf.original(doc)));
  cache.delete(sha256);
  cache.set(sha256, table);
  for (const oldest of cache.keys()) {
    if (oldest === sha256 || (cache.size <= MAX_CACHED_TABLES && cachedCells() <= MAX_CACHED_CELLS)) break;
    cache.delete(oldest);
  }
  return table;
}

function cachedCells(): number {
  const sheets = [...cache.values()].flatMap((table) => table.sheets);
  return sheets.reduce((sum, sheet) => sum + sheet.rows.length * sheet.columns.length, 0);
}
