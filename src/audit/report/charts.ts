import { DateTime } from 'luxon';
import { type Html, html } from './html.js';
import { type Day, entryOf } from './tally.js';

export interface Column {
  label: string;
  /** Stacked from the bottom. `tone` is a colour class of report.css. */
  parts: { tone: string; name: string; value: number }[];
}

const WIDTH = 900;
const HEIGHT = 190;
const MARGIN = { left: 52, right: 8, top: 10, bottom: 24 };
const TICKS = 4;

export function columnChart(title: string, columns: readonly Column[], format: (value: number) => string): Html {
  const totals = columns.map(({ parts }) => parts.reduce((sum, { value }) => sum + value, 0));
  const step = tickStep(Math.max(...totals), totals.every(Number.isInteger));
  const scale = (HEIGHT - MARGIN.top - MARGIN.bottom) / (step * TICKS);
  const y = (value: number): string => (HEIGHT - MARGIN.bottom - value * scale).toFixed(1);
  const slot = (WIDTH - MARGIN.left - MARGIN.right) / columns.length;
  const bar = Math.min(slot * 0.72, 56);
  const labelEvery = Math.ceil(56 / slot);

  const grid = Array.from({ length: TICKS + 1 }, (_, tick) => tick * step).map(
    (value) => html`<line x1="${MARGIN.left}" x2="${WIDTH - MARGIN.right}" y1="${y(value)}" y2="${y(value)}"/>
      <text x="${MARGIN.left - 8}" y="${y(value)}" dy="4" text-anchor="end">${format(value)}</text>`,
  );
  const stacks = columns.map(({ label, parts }, index) => {
    const middle = MARGIN.left + slot * (index + 0.5);
    let top = 0;
    const bars = parts.map(({ tone, name, value }) => {
      top += value;
      return html`<rect class="${tone}" x="${(middle - bar / 2).toFixed(1)}" y="${y(top)}" width="${bar.toFixed(1)}"
        height="${(value * scale).toFixed(1)}"><title>${label}, ${name}: ${format(value)}</title></rect>`;
    });
    const caption = html`<text x="${middle.toFixed(1)}" y="${HEIGHT - 6}" text-anchor="middle">${label}</text>`;
    return [bars, index % labelEvery === 0 && caption];
  });
  const series = columns[0]?.parts ?? [];
  const legend = series.length > 1 && series.map(({ tone, name }) => html`<span><i class="${tone}"></i>${name}</span>`);
  return html`<figure><figcaption><b>${title}</b>${legend}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">${grid}${stacks}</svg></figure>`;
}

/** A round step, four of which cover the tallest column. */
function tickStep(tallest: number, whole: boolean): number {
  const least = Math.max(tallest / TICKS, whole ? 1 : 0.0001);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  return magnitude * ([1, 2, 3, 4, 5, 6, 8].find((factor) => factor * magnitude >= least) ?? 10);
}

export function shareBar(part: number, whole: number, tone: string): Html {
  const width = whole === 0 ? 0 : (100 * part) / whole;
  return html`<span class="bar"><i class="${tone}" style="width:${width.toFixed(1)}%"></i></span>`;
}

/** Days gathered into a readable number of columns, quiet ones included. */
export function overTime(days: ReadonlyMap<string, Day>): { unit: string; spans: (Day & { label: string })[] } {
  const dates = [...days.keys()].sort().map((day) => DateTime.fromISO(day, { zone: 'UTC', locale: 'en-US' }));
  const [first, last] = [dates[0], dates.at(-1)];
  if (!first || !last) return { unit: 'day', spans: [] };
  const length = last.diff(first, 'days').days;
  const unit = length <= 62 ? 'day' : length <= 370 ? 'week' : 'month';

  const spans = new Map<number, Day & { label: string }>();
  for (let date = first; date <= last; date = date.plus({ days: 1 })) {
    const start = date.startOf(unit);
    const label = start.toFormat(unit === 'month' ? 'MMM yyyy' : 'd MMM');
    const span = entryOf(spans, start.toMillis(), () => ({ label, routine: 0, held: 0, other: 0, costUsd: 0 }));
    const day = days.get(date.toFormat('yyyy-MM-dd'));
    for (const figure of ['routine', 'held', 'other', 'costUsd'] as const) span[figure] += day?.[figure] ?? 0;
  }
  return { unit, spans: [...spans.values()] };
}
