// What Word and PowerPoint both embed: pictures, charts, diagrams and other files.
import { posix } from 'node:path';
import { type Flow, line, paragraph, table, words } from '../flow.js';
import { isReadable } from '../formats.js';
import { UNREAD } from '../page-text.js';
import { child, descendants, setting, type XmlElement } from '../xml.js';
import { shownNumber } from './number-format.js';
import type { OfficePackage } from './package.js';

const MAX_POINTS = 5000;

/** One part of a package, which is being written into a flow. */
export interface Part {
  file: OfficePackage;
  path: string;
  flow: Flow;
}

/** Undefined for an element that is none of these. */
export function embeddedText(element: XmlElement, { file, path, flow }: Part): string | undefined {
  const { ref, embed, dm } = element.attributes;
  const target = (id: string | undefined): string | undefined => file.links(path).get(id)?.path;
  switch (element.name) {
    case 'blip':
    case 'imagedata':
      return flow.picture(file.bytes(target(embed ?? ref)));
    case 'chart':
      return chartText(file.xml(target(ref))) || flow.unread(UNREAD.chart);
    case 'relIds': {
      const lines = descendants(file.xml(target(dm)), 'p').map((each) => line(textIn(each)));
      return lines.length > 0 ? paragraph(lines.join('')) : flow.unread('a diagram');
    }
    case 'altChunk':
    case 'OLEObject':
    case 'oleObj': {
      const name = posix.basename(target(ref) ?? '');
      const bytes = file.bytes(target(ref));
      return bytes && isReadable(name) ? flow.embedded(name, bytes) : flow.unread(UNREAD.object);
    }
    case 'videoFile':
    case 'audioFile':
    case 'contentPart':
    case 'subDoc':
      return flow.unread(UNREAD.object);
    default:
      return undefined;
  }
}

/** Of content that is saved in several forms, the newest, so that it is read once. */
export function chosenForm(alternatives: XmlElement): XmlElement | undefined {
  return alternatives.children.find((form) => form.children.length > 0);
}

function textIn(element: XmlElement | undefined): string {
  const runs = [...descendants(element, 't'), ...descendants(element, 'v')];
  return words(runs.map((run) => run.text).join(''));
}

/** A chart as a table of the values that were saved with it. Empty if there are none. */
function chartText(space: XmlElement | undefined): string {
  const chart = child(space, 'chart');
  const series = descendants(chart, 'ser').map((each, index) => ({
    name: textIn(child(each, 'tx')) || `Series ${index + 1}`,
    labels: pointsOf(child(each, 'cat') ?? child(each, 'xVal')),
    values: pointsOf(child(each, 'val') ?? child(each, 'yVal')),
  }));
  if (series.every(({ values }) => values.size === 0)) return '';
  // Series that have labels of their own, as in a scatter chart, cannot share rows.
  const groups = new Map<string, typeof series>();
  for (const each of series) {
    const key = [...each.labels].join();
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  const tables = [...groups.values()].map((group) => {
    const places = [...new Set(group.flatMap(({ values }) => [...values.keys()]))].sort((a, b) => a - b);
    const rows = places.map((at) => [
      group[0]?.labels.get(at) ?? String(at + 1),
      ...group.map(({ values }) => values.get(at) ?? ''),
    ]);
    return table([['', ...group.map(({ name }) => name)], ...rows].map((row) => row.map((text) => ({ text }))));
  });
  const titles = descendants(chart, 'title').map(textIn).filter(Boolean);
  const unit = setting(descendants(chart, 'dispUnits')[0], 'builtInUnit');
  const scale = unit ? ` (values in full; its axis shows ${unit})` : '';
  return paragraph(`Chart${titles.length > 0 ? `: ${titles.join('; ')}` : ''}${scale}`) + tables.join('');
}

/** By their place on the axis. An outer level of labels, such as the year over its quarters, runs on to the next. */
function pointsOf(data: XmlElement | undefined): Map<number, string> {
  const format = descendants(data, 'formatCode')[0]?.text;
  const [inner = data, ...outer] = descendants(data, 'lvl');
  const pointsIn = (level: XmlElement | undefined): [number, string][] =>
    descendants(level, 'pt')
      .slice(0, MAX_POINTS)
      .map((point) => [Number(point.attributes.idx), textIn(point)]);
  const levels = outer.map(pointsIn).reverse();
  return new Map(
    pointsIn(inner).map(([at, text]) => {
      const above = levels.map((level) => level.findLast(([start]) => start <= at)?.[1] ?? '');
      const isNumber = format !== undefined && text !== '' && Number.isFinite(Number(text));
      return [at, [...above, isNumber ? shownNumber(Number(text), format) : text].join(' ')];
    }),
  );
}
