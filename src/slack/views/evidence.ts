import type { KnownBlock } from '@slack/web-api';
import { type Case, draftOf, shortId, withNames } from '../../cases/case.js';
import { describeSource } from '../../domain/documents.js';
import { figuresFrom, type TracedFigure } from '../../domain/findings.js';
import { plural } from '../../domain/plural.js';
import type { Step } from '../../domain/research.js';
import { context, joined, link, md, section, smallPrint, when } from './blocks.js';
import { claimBlocks } from './checks.js';
import type { SlackLinks } from './links.js';
import { bold, italic, line, type Paragraph, quote, rich, titled } from './rich.js';
import { stepBlocks } from './steps.js';
import { excerpt } from './text.js';

const FIGURES_SHOWN = 20;

/** Who asked what, for officers. */
export function questionBlocks(c: Case, links: SlackLinks): KnownBlock[] {
  const where = c.direct ? 'a direct message' : `#${c.channelName}`;
  return [
    ...rich(
      line(bold(c.asker.name), ` asked in ${where}${c.resubmits ? ', again after an expiry' : ''}`),
      quote(withNames(c)),
    ),
    context(joined([when(c.askedAt), link(links.threadUrl(c), 'Open the thread'), md`Case ${shortId(c)}`])),
  ];
}

const MESSAGES_SHOWN = 6;

/** What the model was given besides the question. An officer may not be able to open the thread. */
export function contextBlocks({ context: given }: Case): KnownBlock[] {
  const { files = [], messages = [] } = given ?? {};
  const rest = messages.length - MESSAGES_SHOWN;
  return [
    ...titled('Said in the thread, unverified', [
      ...(rest > 0 ? [line(`${plural(rest, 'earlier message')}, and then:`)] : []),
      ...messages.slice(-MESSAGES_SHOWN).map(({ author, text }) => quote(bold(`${author}: `), excerpt(text, 300))),
    ]),
    ...(files.length > 0
      ? smallPrint(`📎 Attached, and not the firm’s: ${files.map(({ doc }) => doc).join(', ')}`)
      : []),
  ];
}

/** What has become of an answer since it was released. */
export function afterReleaseBlocks({ retraction, flags, reviews }: Case): KnownBlock[] {
  if (retraction) {
    return [
      section(md`❌ *Retracted* by ${retraction.by.name}, ${when(retraction.at)}`),
      ...rich(quote(retraction.reason)),
    ];
  }
  const recall = reviews.find(({ cause, closed }) => cause === 'recall' && !closed);
  return [
    ...flags.map(({ by, at, notice }) =>
      section(md`⚠️ *Flagged in its thread* by ${by.name}, ${when(at)}: ${excerpt(notice, 300)}`),
    ),
    ...(recall ? [section(md`📚 *Under recall:* ${excerpt(recall.detail, 300)}`)] : []),
  ];
}

/** Each claim and figure beside its source, then the sources and the working. */
export function evidenceBlocks(c: Case, steps: readonly Step[]): KnownBlock[] {
  const { figures, cited } = draftOf(c).evidence;
  return [
    ...claimBlocks(draftOf(c)),
    ...titled('Figures', figureLines(figures)),
    ...cited.flatMap((passage) => smallPrint(`📄 Source: ${describeSource(passage)}`)),
    ...steps.flatMap((step) => stepBlocks(step, true)),
  ];
}

/** The doubtful ones come first, and only traced ones are ever left off. */
function figureLines(figures: TracedFigure[]): Paragraph[] {
  const doubtful = (origin: TracedFigure['origin'], mark: string, meaning: string): Paragraph[] => {
    const listed = figuresFrom(figures, origin);
    return listed.length > 0 ? [line(mark, bold(listed.join('; ')), meaning)] : [];
  };
  const traced = figures.filter(
    (each) => (each.origin === 'page' || each.origin === 'tool') && !numbersParagraph(each),
  );
  const rest = traced.length - FIGURES_SHOWN;
  return [
    ...doubtful('none', '❌ ', '  not found in any source'),
    ...doubtful('asker', '⚠️ ', '  unverified: supplied only by the asker'),
    ...traced.slice(0, FIGURES_SHOWN).map(tracedLine),
    ...(rest > 0 ? [line(`…and ${rest} more, each traced to a source.`)] : []),
  ];
}

/** The "2.1" that opens a quoted paragraph is checked like any figure, but is no use to an officer. */
function numbersParagraph({ figure, context: around }: TracedFigure): boolean {
  return /^\d+(\.\d+)+$/.test(figure) && around.startsWith(figure) && /^ \p{Lu}/u.test(around.slice(figure.length));
}

function tracedLine({ figure, origin, source, context: around }: TracedFigure): Paragraph {
  const words = origin === 'page' && around ? [italic(`  “${excerpt(around, 160)}”`)] : [];
  return line('✅ ', bold(figure), `  ${origin === 'tool' ? 'from ' : ''}${excerpt(source, 200)}`, ...words);
}
