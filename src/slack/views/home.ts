import type { HomeView, KnownBlock } from '@slack/web-api';
import { awaitsReply, type Case, shortId } from '../../cases/case.js';
import { type Overview, TALLY_DAYS, type Tally } from '../../desk/overview.js';
import { PAUSE_MEANING } from '../../desk/pause.js';
import { type DocumentInfo, linkNote, statusNote } from '../../domain/documents.js';
import { approvals } from '../../domain/quorum.js';
import { STATE_LABELS } from './asker.js';
import { actions, button, context, DIVIDER, header, joined, link, type Markup, md, section, when } from './blocks.js';
import { spotCheckBlocks } from './checks.js';
import type { SlackLinks } from './links.js';
import { bold, bullet, line, rich } from './rich.js';
import { duration, excerpt, plural } from './text.js';

/** These keep a list within one message, and App Home within its 100 blocks. */
export const ROWS = 12;
const DOCUMENTS = 20;

export function homeView(own: Case[], overview: Overview | null, links: SlackLinks, now: Date): HomeView {
  const desk = overview ? [...deskBlocks(overview, links, now), DIVIDER] : [];
  const footer = context(md`Mention me or send me a direct message to ask. \`/countersign help\` lists the rest.`);
  return { type: 'home', blocks: [...desk, header('Your questions'), ...questionList(own, links), footer] };
}

/** A person's own questions. It shows where each stands, and never a word of a draft. */
export function questionList(own: Case[], links: SlackLinks): KnownBlock[] {
  if (own.length === 0) return [section(md`You have not asked anything yet.`)];
  return own.map((c) => {
    const standing = awaitsReply(c) ? '💬 Compliance is waiting for your reply' : STATE_LABELS[c.state];
    const question = c.amended ? `A question that you have ${c.amended}` : c.question;
    return row({ question }, [md`*${standing}*`, when(c.askedAt), link(links.threadUrl(c), 'Open the thread')]);
  });
}

export function queueList({ queue }: Overview, links: SlackLinks, now: Date): KnownBlock[] {
  if (queue.length === 0) return [section(md`Nothing is waiting for a decision.`)];
  const rows = queue.slice(0, ROWS).map((c) => {
    const { at = c.askedAt, tier = '', quorum = 1, shown, escalated } = c.hold ?? {};
    return row(c, [
      md`${escalated ? '🚨 ' : ''}*Waiting ${duration(now.getTime() - Date.parse(at))}*`,
      md`${c.asker.name}`,
      md`${tier}`,
      quorum > 1 && md`${approvals(c).length} of ${quorum} approvals`,
      shown && md`expires ${when(shown.expireAt)}`,
      link(links.cardUrl(c), 'Open the card'),
    ]);
  });
  return [...rows, ...more(queue.length - rows.length)];
}

export function documentList(documents: DocumentInfo[]): KnownBlock[] {
  const rows = documents.slice(0, DOCUMENTS).map((document) => {
    const size = document.kind === 'table' ? 'table' : plural(document.pages, 'page');
    const details = [excerpt(document.doc, 80), document.date, size, statusNote(document), linkNote(document)]
      .filter(Boolean)
      .join(' · ');
    return bullet(bold(excerpt(document.title, 80)), `  ${details}`);
  });
  const rest = documents.length - rows.length;
  const hint =
    rest > 0 ? [context(md`…and ${rest} more. Add a word to narrow the list: \`/countersign docs capital\``)] : [];
  return [...rich(line(`${plural(documents.length, 'document')} that I can read here:`), ...rows), ...hint];
}

function deskBlocks(overview: Overview, links: SlackLinks, now: Date): KnownBlock[] {
  const { queue, reviews, pause, team, own } = overview;
  const reviewRows = reviews.slice(0, ROWS).map((c) => {
    const causes = c.reviews.filter(({ closed }) => !closed).map(({ cause }) => cause.replace('_', ' '));
    return row(c, [
      md`*${[...new Set(causes)].join(', ')}*`,
      md`${c.asker.name}`,
      link(links.cardUrl(c), 'Open the card'),
      md`Case ${shortId(c)}`,
    ]);
  });
  return [
    ...(pause === 'off' ? [] : [section(md`⏸ *${PAUSE_MEANING[pause]}*`)]),
    header(`Waiting for a decision: ${queue.length}`),
    ...queueList(overview, links, now),
    ...(reviews.length > 0
      ? [
          header(`Released answers to look at: ${reviews.length}`),
          ...reviewRows,
          ...more(reviews.length - reviewRows.length),
        ]
      : []),
    DIVIDER,
    header(`The last ${TALLY_DAYS} days`),
    section(md`*The desk:* ${tallyLine(team)}\n*You:* ${tallyLine(own)}`),
    ...spotCheckBlocks(overview.spotChecks),
    DIVIDER,
    context(md`${PAUSE_MEANING[pause]}`),
    ...actions(
      pause !== 'off' && button('Resume', 'pause', ['off'], 'primary'),
      pause !== 'hold_all' && button('Hold everything', 'pause', ['hold_all']),
      pause !== 'answer_nothing' && button('Answer nothing', 'pause', ['answer_nothing'], 'danger'),
    ),
  ];
}

function tallyLine({ votes, approved, medianMs }: Tally): Markup {
  if (medianMs === null) return md`no decisions yet`;
  return joined([
    md`${plural(votes, 'decision')}`,
    md`approval rate ${Math.round((100 * approved) / votes)}%`,
    md`median time to decide ${duration(medianMs)}`,
  ]);
}

function row(c: Pick<Case, 'question'>, details: Parameters<typeof joined>[0]): KnownBlock {
  return section(md`${excerpt(c.question, 160)}\n${joined(details)}`);
}

function more(count: number): KnownBlock[] {
  return count > 0 ? [context(md`…and ${count} more.`)] : [];
}
