import { z } from 'zod';
import { PlainError } from '../domain/errors.js';
import type { Hit, Shelf } from '../library/shelf.js';
import { showPassage } from '../models/markup.js';
import { withSurroundings } from './reading/surroundings.js';
import { defineTool } from './tool.js';

const DEFAULT_HITS = 5;
const MAX_HITS = 20;
const MAX_LINKED = 3;

export const searchDocumentsTool = defineTool({
  name: 'search_documents',
  description: "Search the firm's documents. Use it first for any question about a rule, policy, limit or fact.",
  schema: z.object({
    query: z.string().trim().min(1).describe('Words that the passage would contain'),
    k: z.int().min(1).optional().describe('How many pages'),
    doc: z.string().optional().describe('Omit, unless you know the file name'),
  }),
  async run({ query, k = DEFAULT_HITS, doc }, { shelf }) {
    const problem = doc === undefined ? null : unknownName(doc, shelf);
    let note = problem === null ? '' : `\n${problem} All documents were searched instead.`;
    const found = await shelf.search(query, { k: Math.min(k, MAX_HITS), doc: problem === null ? doc : undefined });
    const linked = await searchLinked(query, found, shelf);
    if (linked.length > 0)
      note += '\nThe last hits are from documents that replace or amend those found, or that they amend.';
    const hits = [...found, ...linked];
    if (hits.length === 0) return { text: `No matching passages.${note}` };
    // A table is found by a page that describes it, but is cited with no page.
    const passages = hits.map(({ score: _score, ...hit }) =>
      shelf.document(hit.doc).kind === 'table' ? { ...hit, page: null } : withSurroundings(hit, shelf),
    );
    return { text: passages.map(showPassage).join('\n') + note, passages };
  },
});

/**
 * A rule read without its amendment or its successor is wrong, and an amendment means little alone. So each document
 * that is linked to a hit's, and has no hit of its own, adds its best page.
 */
async function searchLinked(query: string, hits: readonly Hit[], shelf: Shelf): Promise<Hit[]> {
  const linked = hits.flatMap(({ doc, supersededBy, links = [] }) => [
    ...(supersededBy ? [supersededBy] : []),
    ...links.flatMap(({ newer, relation, older }) => (doc === older ? newer : relation === 'amends' ? older : [])),
  ]);
  const unseen = [...new Set(linked)].filter((doc) => hits.every((hit) => hit.doc !== doc) && !unknownName(doc, shelf));
  const best = await Promise.all(unseen.slice(0, MAX_HITS).map((doc) => shelf.search(query, { k: 1, doc })));
  return best
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, MAX_LINKED);
}

/** Small models make up a name for `doc`, and repeat it when refused, so a refusal would cost the whole question. */
function unknownName(doc: string, shelf: Shelf): string | null {
  try {
    shelf.document(doc);
    return null;
  } catch (error) {
    if (error instanceof PlainError) return error.message;
    throw error;
  }
}
