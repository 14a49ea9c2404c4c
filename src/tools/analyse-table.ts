import { z } from 'zod';
import { referenceTo, unreadOn } from '../domain/documents.js';
import { PlainError } from '../domain/errors.js';
import { queryOffThread } from '../library/read/off-thread.js';
import { TableQuery } from '../library/tables/query.js';
import { defineTool } from './tool.js';

export const analyseTable = defineTool({
  name: 'analyse_table',
  description:
    'Compute over a CSV or a workbook, or list its rows. list_documents gives its columns. Cite the result as [doc].',
  schema: z.object({ doc: z.string().trim().min(1).describe('File name'), ...TableQuery.shape }),
  async run({ doc: name, ...query }, { shelf }) {
    const document = shelf.document(name);
    if (document.sheets.length === 0) {
      throw new PlainError(`${document.doc} is not a table. Use search_documents or read_page for it.`);
    }
    const text = await queryOffThread(document, () => shelf.original(document.doc), query);
    const source = { ...referenceTo(document), ...unreadOn(document, null) };
    return { text, passages: [{ ...source, page: null, printedPage: null, section: null, ocr: false, text }] };
  },
});
