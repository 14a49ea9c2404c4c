import { linkNote, listPages, type Passage } from '../domain/documents.js';
import { plural } from '../domain/plural.js';
import type { Step } from '../domain/research.js';
import type { Shelf } from '../library/shelf.js';

/** The asker will take the answer to be complete. */
const WANTS_ALL =
  /\b(?:summar(?:y|i[sz]e)|overview|outline|gist|tl;?dr|(?:key|main) (?:points|takeaways|provisions)|list|enumerate|every(?:thing|where)?|all (?:the|of|our|its)|(?:what|which) (?:are )?all|what(?:['’]s| has| have)? changed|differences?|compare)\b/i;
const WHOLE_DOCUMENT_TOOLS = ['summarise_section', 'find_in_document', 'outline_document', 'compare_documents'];
const MAX_DOCUMENTS = 5;

interface Answer {
  question: string;
  draft: string;
  steps: readonly Step[];
  shelf: Shelf;
}

/** Warns of each document behind an answer that another amends or seems to replace. */
export function describeLinks({ draft, steps }: Answer): string[] {
  const used = steps.flatMap(({ passages }) => passages).filter(({ doc }) => draft.includes(doc));
  const warnings = used.flatMap(({ doc, links = [] }) => {
    const note = linkNote({ doc, links: links.filter(({ older }) => older === doc) });
    return note ? [`Take care with ${doc}: ${note}.`] : [];
  });
  return [...new Set(warnings)];
}

/** How much of each document behind an answer was read, where it matters. Code writes it, since a model would guess. */
export function describeCoverage({ question, draft, steps: all, shelf }: Answer): string[] {
  const steps = all.filter((step) => !step.isError);
  const wantsAll = WANTS_ALL.test(question) || steps.some(({ tool }) => WHOLE_DOCUMENT_TOOLS.includes(tool));
  const read = steps
    .flatMap((step) => (step.tool === 'outline_document' ? [] : step.passages))
    .filter(({ page }) => page !== null);
  const shown = steps.flatMap((step) => step.passages).filter(({ page }) => page !== null);
  const documents = shelf.documents();
  const searched = new Set(
    steps.flatMap(({ tool, coverage }) => (tool === 'find_in_document' ? (coverage?.of ?? []) : [])),
  );
  const lines = documents.flatMap(({ doc, kind, pages, attached }) => {
    const used = shown.some((passage) => passage.doc === doc && draft.includes(doc)) || searched.has(doc);
    if (kind === 'table' || !(attached || (wantsAll && used))) return [];
    if (steps.some(({ tool, coverage }) => tool === 'compare_documents' && coverage?.of.includes(doc))) return [];
    const own = read.filter((passage) => passage.doc === doc);
    const whole = pagesOf(own.filter(({ page, text }) => shelf.page(doc, page ?? 1).text.trim() === text.trim()));
    if (whole.length === pages) return wantsAll ? [`I read all of ${doc} (${plural(pages, 'page')}).`] : [];
    const partly = pagesOf(own).filter((page) => !whole.includes(page));
    const amounts = [
      whole.length > 0 && `${listPages(whole)} in full`,
      partly.length > 0 && `parts of ${listPages(partly)}`,
    ];
    const search = searched.has(doc) ? ' I searched all of it for exact words.' : '';
    return [
      `Of the ${plural(pages, 'page')} of ${doc}, I read ${amounts.filter(Boolean).join(' and ') || 'none'}.${search}`,
    ];
  });
  const more = lines.length > MAX_DOCUMENTS ? [`And likewise for ${lines.length - MAX_DOCUMENTS} more.`] : [];
  const sentences = [...describeComparisons(steps), ...lines.slice(0, MAX_DOCUMENTS), ...more];
  return sentences.length > 0 ? [sentences.join(' ')] : [];
}

function describeComparisons(steps: readonly Step[]): string[] {
  const compared = steps.flatMap(({ tool, coverage }) => (tool === 'compare_documents' && coverage ? [coverage] : []));
  return [...new Set(compared.map(({ of }) => of.join(' with ')))].map((pair) => {
    const calls = compared.filter(({ of }) => of.join(' with ') === pair);
    const [total, seen] = [calls[0]?.differences ?? 0, new Set(calls.flatMap(({ shown = [] }) => shown)).size];
    const amount = seen === total ? `all ${plural(total, 'difference')}` : `${seen} of the ${total} differences`;
    return `I compared ${pair} and ${total === 0 ? 'found no difference' : `read ${amount}`}.`;
  });
}

function pagesOf(passages: readonly Passage[]): number[] {
  return [...new Set(passages.flatMap(({ page }) => page ?? []))];
}
