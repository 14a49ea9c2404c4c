import { z } from 'zod';
import type { Shelf } from '../library/shelf.js';
import { showPassage } from '../models/markup.js';
import { defineTool } from './tool.js';

const DEFAULT_HITS = 5;
const MAX_HITS = 20;

export const searchDocumentsTool = defineTool({
  name: 'search_documents',
  description: "Search the firm's documents. Use it first for any question about a rule, policy, limit or fact.",
  schema: z.object({
    query: z.string().trim().min(1).describe('Words that the passage would contain'),
    k: z.int().min(1).optional().describe('How many pages'),
    doc: z.string().optional().describe('Omit, unless you know the file name'),
  }),
  async run({ query, k = DEFAULT_HITS, doc }, { shelf }) {
    const invented = doc !== undefined && isInvented(doc, shelf);
    const note = invented ? '\nNo document has that name, so all were searched.' : '';
    const hits = await shelf.search(query, { k: Math.min(k, MAX_HITS), doc: invented ? undefined : doc });
    if (hits.length === 0) return { text: `No matching passages.${note}` };
    // A table is found by a page that describes it, but is cited with no page.
    const passages = hits.map(({ score: _score, ...hit }) =>
      shelf.document(hit.doc).kind === 'table' ? { ...hit, page: null } : hit,
    );
    return { text: passages.map(showPassage).join('\n') + note, passages };
  },
});

/** Small models put a topic in `doc`, and repeat it when refused. A wrong file name is still an error. */
function isInvented(doc: string, shelf: Shelf): boolean {
  try {
    shelf.document(doc);
    return false;
  } catch {
    return !/\.\w{2,4}$/.test(doc);
  }
}
