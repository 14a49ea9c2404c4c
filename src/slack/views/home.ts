import type { Button, HomeView, KnownBlock } from '@slack/web-api';
import { awaitsReply, type Case, holdOf, shortId } from '../../cases/case.js';
import type { Queue, QueueFilter } from '../../desk/overview.js';
import { type Overview, ROWS, TALLY_DAYS, type Tally } from '../../desk/overview.js';
import { PAUSE_MEANING } from '../../desk/pause.js';
import { type DocumentInfo, linkNote, statusNote } from '../../domain/documents.js';
import { plural } from '../../domain/plural.js';
import { approvals } from '../../domain/quorum.js';
import { STATE_LABELS } from './asker.js';
import { actions, button, context, DIVIDER, header, joined, link, type Markup, md, section, when } from './blocks.js';
import { spotCheckBlocks } from './checks.js';
import type { SlackLinks } from './links.js';
import { bold, bullet, line, rich } from './rich.js';
import { duration, excerpt } from './text.js';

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
    const question = c.erased
      ? 'A question that compliance has erased'
      : c.amended
        ? `A question that you have ${c.amended}`
        : c.question;
    return row({ question }, [md`*${standing}*`, when(c.askedAt), link(links.threadUrl(c), 'Open the thread')]);
  });
}

export function queueList(
  { cards, filter, matching, waiting, pages }: Queue,
  links: SlackLinks,
  now: Date,
): KnownBlock[] {
  if (matching === 0)
    return [
      section(
        waiting === 0 ? md`Nothing is waiting for a decision.` : md`None of the ${waiting} waiting matches that.`,
      ),
    ];
  const rows = cards.flatMap(([c, ...others]) => {
    if (!c) return [];
    const { at, tier, quorum, shown, escalated, assignee, askBacks } = holdOf(c);
    const details = [
      md`${escalated ? '🚨 ' : ''}*Waiting ${duration(now.getTime() - Date.parse(at))}*`,
      md`${c.asker.name}${others.length > 0 ? ` and ${others.length} more` : ''}`,
      md`${tier}`,
      quorum > 1 && md`${approvals(c).length} of ${quorum} approvals`,
      askBacks.length > 0 && (awaitsReply(c) ? md`asked back` : md`💬 *replied*`),
      assignee && md`claimed by ${assignee.name}`,
      shown && md`expires ${when(shown.expireAt)}`,
      link(links.cardUrl(c), 'Open the card'),
    ];
    return row(c, details, assignee ? button('Hand on', 'hand_on', [c.id]) : button('Claim', 'claim', [c.id]));
  });
  return [
    ...rows,
    ...(pages > 1 || matching < waiting
      ? [context(md`Page ${filter.page} of ${pages}  ·  ${matching} of ${waiting} waiting`)]
      : []),
  ];
}

const TIER_BUTTONS = 10;

/** Each button carries the whole filter that it leads to. A filter that is on is highlighted, and a click turns it off. */
function filterButtons({ queue: { filter, pages }, tiers }: Overview): { filters: KnownBlock[]; paging: KnownBlock[] } {
  const to = (label: string, change: Partial<QueueFilter>, isOn = false): Button => {
    const { tier, olderThanHours, mine, replied, page } = { ...filter, page: 1, ...change };
    const ids = [encodeURIComponent(tier ?? ''), olderThanHours, Number(mine), Number(replied), page];
    return button(label, 'queue', ids, isOn ? 'primary' : undefined);
  };
  const age = (label: string, hours: number): Button =>
    to(label, { olderThanHours: filter.olderThanHours === hours ? 0 : hours }, filter.olderThanHours === hours);
  const byTier = tiers
    .slice(0, TIER_BUTTONS)
    .map((tier) => to(tier, { tier: filter.tier === tier ? null : tier }, filter.tier === tier));
  return {
    filters: actions(
      to('Mine', { mine: !filter.mine }, filter.mine),
      to('Replied', { replied: !filter.replied }, filter.replied),
      age('Over 4 hours', 4),
      age('Over a day', 24),
      ...(tiers.length > 1 ? byTier : []),
    ),
    paging: actions(
      filter.page > 1 && to('Previous', { page: filter.page - 1 }),
      filter.page < pages && to('Next', { page: filter.page + 1 }),
    ),
  };
}

export function filterOfButton([tier = '', hours, mine, replied, page]: readonly string[]): QueueFilter {
  return {
    tier: decodeURIComponent(tier) || null,
    olderThanHours: Number(hours) || 0,
    mine: mine === '1',
    replied: replied === '1',
    page: Number(page) || 1,
  };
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
  const { queue, reviews, pause, away, team, own } = overview;
  const { filters, paging } = filterButtons(overview);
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
    header(`Waiting for a decision: ${queue.waiting}`),
    ...(queue.waiting > 0 ? filters : []),
    ...queueList(queue, links, now),
    ...paging,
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
    context(md`${PAUSE_MEANING[pause]}${away ? ' You are marked away.' : ''}`),
    ...actions(
      button(away ? 'I am back' : 'I am away', 'away', [Number(!away)]),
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

function row(c: Pick<Case, 'question'>, details: Parameters<typeof joined>[0], accessory?: Button): KnownBlock {
  return section(md`${excerpt(c.question, 160)}\n${joined(details)}`, accessory);
}

function more(count: number): KnownBlock[] {
  return count > 0 ? [context(md`…and ${count} more.`)] : [];
}
