import type { SpotCheckCount } from '../../cases/spot-checks.js';
import { median } from '../../domain/median.js';
import { OUTCOME_NAMES, type Outcome } from '../outcome.js';
import { columnChart, overTime, shareBar } from './charts.js';
import { count, dollars, duration, likelyRange, percent, quantile } from './figures.js';
import { type Content, type Html, html, table } from './html.js';
import { QUICK_SECONDS, type Tally } from './tally.js';

const TONES: Record<Outcome, string> = {
  unreviewed: 'blue',
  approved: 'green',
  edited: 'green',
  standing: 'green',
  recovered: 'amber',
  terminal: 'grey',
  rejected: 'amber',
  dismissed: 'grey',
  retracted: 'red',
  expired: 'red',
  withdrawn: 'grey',
  declined: 'grey',
  failed: 'red',
  open: 'amber',
};

export function toneOf(outcome: Outcome): string {
  return TONES[outcome];
}

const tile = (value: string, label: string): Html => html`<div class="tile"><b>${value}</b><span>${label}</span></div>`;
const tiles = (...items: Content[]): Html => html`<div class="tiles">${items}</div>`;

/** `dormant` cases were open throughout with no event in the period: they count here, but are not in the export. */
export function volumes({ volumes, days }: Tally, dormant: number): Html {
  const { asked, closed } = volumes;
  const [atStart, atEnd] = [volumes.openAtStart + dormant, volumes.openAtEnd + dormant];
  const sign = (text: string): Html => html`<span class="sign">${text}</span>`;
  const reconciles = atStart + asked - closed === atEnd;
  const { unit, spans } = overTime(days);
  const columns = spans.map(({ label, routine, held, other }) => ({
    label,
    parts: [
      { tone: 'blue', name: 'answered at once', value: routine },
      { tone: 'amber', name: 'held for review', value: held },
      { tone: 'grey', name: 'no answer drafted', value: other },
    ],
  }));
  return html`${tiles(
    tile(count(atStart), 'open at the start'),
    sign('+'),
    tile(count(asked), 'asked'),
    sign('−'),
    tile(count(closed), 'closed'),
    sign(reconciles ? '=' : '≠'),
    tile(count(atEnd), 'open at the end'),
  )}
  <p class="note">${reconciles ? 'The volumes reconcile.' : html`<strong>The volumes do not reconcile.</strong>`}
    ${dormant > 0 && `Open throughout with no event in the period, and so not among the cases below: ${count(dormant)}.`}</p>
  ${asked > 0 && columnChart(`Questions asked, by ${unit}`, columns, count)}`;
}

export function outcomes({ outcomes, volumes: { closed } }: Tally): Html {
  const rows = (Object.keys(OUTCOME_NAMES) as Outcome[]).flatMap((outcome): Content[][] => {
    const n = outcomes.get(outcome) ?? 0;
    const rare = ['open', 'terminal', 'dismissed', 'recovered'].includes(outcome);
    if (closed === 0 || (n === 0 && rare)) return [];
    return [[OUTCOME_NAMES[outcome], shareBar(n, closed, TONES[outcome]), count(n), percent(n, closed)]];
  });
  if (closed > 0) rows.push([html`<b>All closed</b>`, '', html`<b>${count(closed)}</b>`, '']);
  return html`<p class="note">The cases that closed in the period, as they stood when this report was made.</p>
    ${table(['Outcome', '', '#Cases', '#Share'], rows, 'No case closed in the period.')}`;
}

const WAITS: [label: string, under: number][] = [
  ['under 1 min', 60],
  ['1–5 min', 300],
  ['5–15 min', 900],
  ['15–60 min', 3600],
  ['1–4 h', 4 * 3600],
  ['4–24 h', 86_400],
  ['over a day', Infinity],
];

export function timeToDecide({ secondsToDecide: seconds }: Tally): Html {
  if (seconds.length === 0) return html`<p class="none">Compliance decided no case in the period.</p>`;
  const columns = WAITS.map(([label, under], index) => {
    const value = seconds.filter((wait) => wait < under && wait >= (WAITS[index - 1]?.[1] ?? 0)).length;
    return { label, parts: [{ tone: 'blue', name: 'decisions', value }] };
  });
  return html`<p class="note">Clock time from the card reaching compliance to the deciding vote, nights and weekends included.</p>
    ${tiles(
      tile(count(seconds.length), 'decisions'),
      tile(duration(median(seconds)), 'median'),
      tile(duration(quantile(seconds, 0.9)), '90th percentile'),
      tile(duration(quantile(seconds, 1)), 'longest'),
    )}
    ${columnChart('Decisions, by time taken', columns, count)}`;
}

export function officers(tally: Tally): Html {
  const rows = [...tally.officers.values()]
    .sort((a, b) => b.seconds.length - a.seconds.length)
    .map(({ id, name, approvals, rejections, edits, seconds, quickApprovals }) => [
      html`${name} <small>${id}</small>`,
      count(approvals),
      count(rejections),
      count(edits),
      html`${shareBar(approvals, seconds.length, 'green')} <span class="rate">${percent(approvals, seconds.length)}</span>`,
      duration(median(seconds)),
      count(quickApprovals),
    ]);
  const headings = [
    'Officer',
    '#Approvals',
    '#Rejections',
    '#Edits',
    '#Approval rate',
    '#Median time',
    '#Quick approvals',
  ];
  return html`<p class="note">Every vote counts, a lapsed one too. A quick approval came under ${QUICK_SECONDS} seconds after
    the card. Many of those, with a rate near 100%, can mean that drafts are approved unread.</p>
    ${table(headings, rows, 'No officer voted in the period.')}`;
}

export function spotChecks({ spotChecks: { cleared, standing, others } }: Tally): Html {
  if ([cleared, standing, others].every(({ done, waiting }) => done + waiting === 0))
    return html`<p class="none">No answer was spot-checked in the period.</p>`;
  return html`<p class="note">Officers read a random sample of the answers released without review. A miss is any verdict
    but “fine”.</p>
    ${missRate('Routine answers', others)}
    ${missRate('Answers that the classifier doubted and both models cleared', cleared)}
    ${missRate('Uses of standing answers', standing)}`;
}

function missRate(title: string, { waiting, done, missed }: SpotCheckCount): Html | false {
  if (done + waiting === 0) return false;
  return html`<h3>${title}</h3>
    ${done > 0 && html`<p class="note">From this sample, the true rate is likely to be ${likelyRange(missed, done)} (95% interval).</p>`}
    ${tiles(tile(percent(missed, done), 'miss rate'), tile(count(done), 'checked'), tile(count(missed), 'missed'), tile(count(waiting), 'still waiting'))}`;
}

export function cost({ cost, days, volumes: { asked } }: Tally): Html {
  const { unit, spans } = overTime(days);
  const columns = spans.map(({ label, costUsd }) => ({
    label,
    parts: [{ tone: 'blue', name: 'cost', value: costUsd }],
  }));
  const unpriced =
    cost.unpriced > 0 && `Calls with no known price are left out: ${count(cost.unpriced)} of ${count(cost.calls)}.`;
  return html`<p class="note">An estimate from token counts and list prices, in US dollars. ${unpriced}</p>
    ${tiles(
      tile(dollars(cost.usd), 'in all'),
      tile(asked > 0 ? dollars(cost.usd / asked) : '–', 'a question'),
      tile(count(cost.inputTokens), 'tokens sent'),
      tile(count(cost.outputTokens), 'tokens received'),
    )}
    ${cost.usd > 0 && columnChart(`Cost, by ${unit}`, columns, dollars)}`;
}
