import type { KnownBlock } from '@slack/web-api';
import { type Case, shortId } from '../../cases/case.js';
import { draftOf } from '../../cases/transition.js';
import { describeSource } from '../../domain/documents.js';
import type { TracedFigure } from '../../domain/findings.js';
import { context, joined, link, md, when } from './blocks.js';
import { bold, bullet, italic, line, type Paragraph, quote, rich, titled } from './rich.js';
import type { Scene } from './scene.js';
import { describeStep } from './steps.js';
import { excerpt } from './text.js';

const FIGURES_SHOWN = 20;
const DOUBT: Record<TracedFigure['origin'], number> = { none: 0, asker: 1, tool: 2, page: 2 };

/** Who asked what, for officers. */
export function questionBlocks(c: Case, scene: Scene): KnownBlock[] {
  const where = c.direct ? 'a direct message' : `#${c.channelName}`;
  return [
    ...rich(
      line(bold(c.asker.name), ` asked in ${where}${c.resubmits ? ', again after an expiry' : ''}`),
      quote(c.question),
    ),
    context(joined([when(c.askedAt), link(scene.threadUrl(c), 'Open the thread'), md`Case ${shortId(c)}`])),
  ];
}

/** Each figure beside its source, the doubtful ones first; then the sources and the working. */
export function evidenceBlocks(c: Case): KnownBlock[] {
  const { figures, cited } = draftOf(c).evidence;
  const distinct = new Map(figures.map((traced) => [`${traced.figure} ${traced.origin} ${traced.source}`, traced]));
  const sorted = [...distinct.values()].sort((a, b) => DOUBT[a.origin] - DOUBT[b.origin]);
  // Only figures that were traced are ever left off the list.
  const shown = sorted.filter(({ origin }, index) => index < FIGURES_SHOWN || DOUBT[origin] < DOUBT.tool);
  const rest = sorted.length - shown.length;
  return [
    ...titled('Figures', [
      ...shown.map(figureLine),
      ...(rest > 0 ? [line(`…and ${rest} more, each traced to a source.`)] : []),
    ]),
    ...titled(
      'Sources',
      cited.map((passage) => bullet(describeSource(passage))),
    ),
    ...titled(
      'Working',
      c.steps.map((step) => line(describeStep(step, true))),
    ),
  ];
}

function figureLine({ figure, origin, source, context: around }: TracedFigure): Paragraph {
  if (origin === 'none') return line('❌ ', bold(figure), '  not found in any source');
  if (origin === 'asker') return line('⚠️ ', bold(figure), '  unverified: only the asker supplied it');
  const words = origin === 'page' && around ? [italic(`  “${excerpt(around, 160)}”`)] : [];
  return line('✅ ', bold(figure), `  ${origin === 'tool' ? 'from ' : ''}${excerpt(source, 200)}`, ...words);
}
