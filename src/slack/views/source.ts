import type { ModalView } from '@slack/web-api';
import type { Case } from '../../cases/case.js';
import { draftOf } from '../../cases/case.js';
import { citationOf, describeSource, type Passage } from '../../domain/documents.js';
import { actions, button, DIVIDER, plain, smallPrint } from './blocks.js';
import { bold, line, rich, type Span } from './rich.js';
import { clip } from './text.js';

/** Characters of the page around the passage. Little goes before it, so that it shows without scrolling. */
const BEFORE = 300;
const AFTER = 1500;
const PASSAGE = 6000;
const BUTTONS_A_ROW = 25;

export interface OpenedSource {
  c: Case;
  index: number;
  passage: Passage;
  /** The page, in the version of the document that was cited. Null for a table. */
  pageText: string | null;
  status?: string;
}

/** A cited passage in its place on the page, with the way to the other sources. */
export function sourceModal({ c, index, passage, pageText, status }: OpenedSource): ModalView {
  const others = draftOf(c).evidence.cited.flatMap((other, position) =>
    position === index ? [] : button(clip(citationOf(other).slice(1, -1), 60), 'source', [c.id, position]),
  );
  const hasPicture = passage.page !== null && /\.pdf$/i.test(passage.doc);
  const spans = inContext(passage.text, pageText).map((span) => ({ ...span, text: reflowed(span.text) }));
  return {
    type: 'modal',
    title: plain(`Source ${index + 1} of ${others.length + 1}`),
    close: plain('Close'),
    blocks: [
      ...rich(line(bold(describeSource(passage)))),
      ...actions(hasPicture && button('Send me the page as a picture', 'picture', [c.id, index], 'primary')),
      ...smallPrint(
        status ??
          (spans.length > 1
            ? 'The passage that the answer drew on is in bold.'
            : 'This is the text that the answer drew on.'),
      ),
      ...rich({ shape: 'quote', spans }),
      ...(others.length > 0 ? [DIVIDER, ...smallPrint('Also cited:')] : []),
      ...others.flatMap((_, start) =>
        start % BUTTONS_A_ROW === 0 ? actions(...others.slice(start, start + BUTTONS_A_ROW)) : [],
      ),
    ],
  };
}

function inContext(passage: string, page: string | null): Span[] {
  const start = page?.indexOf(passage) ?? -1;
  if (page === null || start < 0 || page.trim() === passage.trim()) return [{ text: clip(passage, PASSAGE) }];
  const before = page.slice(Math.max(0, start - BEFORE), start);
  return [
    { text: start > BEFORE ? before.replace(/^\S*\s*/, '…') : before },
    bold(clip(passage, PASSAGE)),
    { text: clip(page.slice(start + passage.length), AFTER) },
  ];
}

/** A modal is narrower than a page, so a sentence's line breaks are taken out. A table's rows are kept. */
function reflowed(text: string): string {
  return text.replace(/^([^|\n]+)\n(?=\p{Ll}[^|\n]*$)/gmu, '$1 ');
}
