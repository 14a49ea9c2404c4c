import type { KnownBlock } from '@slack/web-api';
import type { Case } from '../../cases/case.js';
import type { Step } from '../../domain/research.js';
import { smallPrint } from './blocks.js';
import { fromTableResult } from './markdown.js';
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
  const stands = c.state === 'released' && answer === 'delivered' && !c.amended;
  // If another text took the place of this run's draft, nobody has approved its working.
  const withWorking = stands && !c.draft?.edited && !c.draft?.standing && !c.draft?.from && !c.recovered;
  // Until the question is screened, it may yet turn out to be a private matter.
  const unscreened = c.delivery === null && !c.direct;
  const blocks = unscreened ? [] : steps.flatMap((step) => stepBlocks(step, withWorking));
  if (c.state === 'queued' || c.state === 'running') blocks.push(...smallPrint('⏳ Working on it…'));
  if (answer === 'withheld')
    blocks.push(...smallPrint('⏸ Compliance has paused Countersign. The answer follows when it resumes.'));
  if (blocks.length > 0) return blocks;
  return smallPrint(
    steps.length > 0 ? 'Stopped.' : c.draft?.standing ? '✓ Found a standing answer' : 'No tools were used.',
  );
}

const TABLE_ROWS_SHOWN = 8;

/** A line for the step, and with its working, the rows that it got from a table. */
export function stepBlocks(step: Step, withWorking: boolean): KnownBlock[] {
  const rows = withWorking && step.tool === 'analyse_table' && !step.isError ? step.result.match(/^.* \| .*$/gm) : null;
  return [
    ...smallPrint(describeStep(step, withWorking)),
    ...(rows ? fromTableResult(rows.join('\n'), TABLE_ROWS_SHOWN) : []),
  ];
}

export function describeStep(step: Step, withWorking: boolean): string {
  const { tool, isError, passages } = step;
  const doing = DOING.get(tool);
  if (!doing) return '✗ Asked for a tool that does not exist';
  if (isError) return `✗ ${doing} (${tool}): it did not work`;
  const found = tool === 'search_documents' && passages.length === 0 ? 'nothing found' : listPages(passages);
  const details = [withWorking && excerpt(describeWorking(step), 200), found].filter(Boolean).join(' → ');
  return `✓ ${doing} (${tool})${details && `: ${details}`}`;
}

/** The query or the sum. It comes from the model, so the asker sees it only after release. */
function describeWorking({ tool, calculation, result, arguments: input }: Step): string {
  if (calculation) return `${calculation.expression} = ${result}`;
  const { query, text, operation, aggregate, column, by, where } = Object(input);
  if (tool === 'analyse_table') {
    return [aggregate ?? operation, column && `of ${column}`, by && `by ${by}`, where && `where ${where}`]
      .filter(Boolean)
      .join(' ');
  }
  return typeof (query ?? text) === 'string' ? `“${query ?? text}”` : '';
}

function listPages(passages: Step['passages']): string {
  return [...new Set(passages.map(({ doc }) => doc))]
    .map((doc) => {
      const numbers = passages.flatMap((place) => (place.doc === doc && place.page !== null ? `p.${place.page}` : []));
      return `${doc} ${[...new Set(numbers)].join(', ')}`.trim();
    })
    .join('; ');
}
