import type { KnownBlock } from '@slack/web-api';
import type { Case } from '../../cases/case.js';
import type { Step } from '../../domain/research.js';
import { smallPrint } from './blocks.js';
import { excerpt } from './text.js';

/** A tool's name comes from the model, so only names on this list are ever put into words. */
const DOING = new Map([
  ['search_documents', 'Searched the documents'],
  ['read_page', 'Read a page'],
  ['summarise_section', 'Summarised a page'],
  ['find_in_document', 'Looked for exact words'],
  ['outline_document', 'Read a document’s headings'],
  ['compare_documents', 'Compared two documents'],
  ['list_documents', 'Listed the documents'],
  ['calculate_ratio', 'Calculated a ratio'],
  ['calculate', 'Used the calculator'],
  ['analyse_table', 'Analysed a table'],
]);

export type AnswerDelivery = 'delivered' | 'withheld' | 'pending';

/** The steps in the asker's thread. Until the answer stands beside them, they show only what code knows. */
export function progressView(c: Case, steps: readonly Step[], answer: AnswerDelivery): KnownBlock[] {
  // The working can repeat the question's words, which the asker may since have taken back.
  const withWorking = c.state === 'released' && answer === 'delivered' && c.release !== 'edited' && !c.amended;
  // Until the question is screened, it may yet turn out to be a private matter.
  const unscreened = c.delivery === null && !c.direct;
  const lines = unscreened ? [] : steps.map((step) => describeStep(step, withWorking));
  if (c.state === 'queued' || c.state === 'running') lines.push('⏳ Working on it…');
  if (answer === 'withheld') lines.push('⏸ Compliance has paused Countersign. The answer follows when it resumes.');
  return (lines.length > 0 ? lines : [steps.length > 0 ? 'Stopped.' : 'No tools were used.']).flatMap(smallPrint);
}

export function describeStep(step: Step, withWorking: boolean): string {
  const { tool, isError, passages } = step;
  const doing = DOING.get(tool);
  if (!doing) return '✗ Asked for a tool that does not exist';
  if (isError) return `✗ ${doing} (${tool}): it did not work`;
  const found = tool === 'search_documents' && passages.length === 0 ? 'nothing found' : listPages(passages);
  const details = [withWorking && excerpt(describeWorking(step), 600), found].filter(Boolean).join(' → ');
  return `✓ ${doing} (${tool})${details && `: ${details}`}`;
}

/** The query, sum or table result. It comes from the model, so the asker sees it only after release. */
function describeWorking({ tool, calculation, result, arguments: input }: Step): string {
  if (calculation) return `${calculation.expression} = ${result}`;
  if (tool === 'analyse_table') return result;
  const query = typeof input === 'object' && input !== null && 'query' in input ? input.query : null;
  return typeof query === 'string' ? `“${query}”` : '';
}

function listPages(passages: Step['passages']): string {
  return [...new Set(passages.map(({ doc }) => doc))]
    .map((doc) => {
      const numbers = passages.flatMap((place) => (place.doc === doc && place.page !== null ? `p.${place.page}` : []));
      return `${doc} ${[...new Set(numbers)].join(', ')}`.trim();
    })
    .join('; ');
}
