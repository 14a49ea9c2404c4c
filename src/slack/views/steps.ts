import type { KnownBlock } from '@slack/web-api';
import type { Case, StepOutline } from '../../cases/case.js';
import { goesPrivately } from '../../cases/letters.js';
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
export function progressView(c: Case, answer: AnswerDelivery): KnownBlock[] {
  const withWorking = c.state === 'released' && answer === 'delivered' && c.release !== 'edited' && !goesPrivately(c);
  const lines = c.steps.map((step) => describeStep(step, withWorking));
  if (c.state === 'queued' || c.state === 'running') lines.push('⏳ Working on it…');
  if (answer === 'withheld') lines.push('⏸ Compliance has paused Countersign. The answer follows when it resumes.');
  return (lines.length > 0 ? lines : ['No tools were used.']).flatMap(smallPrint);
}

export function describeStep({ tool, isError, pages, working }: StepOutline, withWorking: boolean): string {
  const doing = DOING.get(tool);
  if (!doing) return '✗ Asked for a tool that does not exist';
  if (isError) return `✗ ${doing} (${tool}): it did not work`;
  const found = tool === 'search_documents' && pages.length === 0 ? 'nothing found' : pageList(pages);
  const details = [withWorking && working && excerpt(working, 600), found].filter(Boolean).join(' → ');
  return `✓ ${doing} (${tool})${details && `: ${details}`}`;
}

function pageList(pages: StepOutline['pages']): string {
  return [...new Set(pages.map(({ doc }) => doc))]
    .map((doc) => {
      const numbers = pages.flatMap((place) => (place.doc === doc && place.page !== null ? `p.${place.page}` : []));
      return `${doc} ${numbers.join(', ')}`.trim();
    })
    .join('; ');
}
