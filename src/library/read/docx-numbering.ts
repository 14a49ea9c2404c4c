// Word stores no paragraph numbers, only the rules for counting them, and mammoth drops those. People cite by them.

interface Level {
  start: number;
  format: string;
  /** Such as "%1.%2" or "(%3)". */
  pattern: string;
}

interface List {
  levels: Level[];
  /** Shared by the lists that continue each other's numbering. */
  counts: (number | undefined)[];
}

const PARAGRAPH_PROPERTIES = /<w:pPr>(?:(?!<\/?w:p[ >]).)*<\/w:pPr>/gs;
const ROMAN = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };

/** The document's XML, with each automatic number or bullet written at the start of its paragraph. */
export function writeOutNumbers(body: string, numbering: string, styles: string): string {
  const lists = listsOf(numbering);
  const styleById = elements(styles, 'style', 'styleId');
  return body.replace(PARAGRAPH_PROPERTIES, (properties) => {
    // A tracked change keeps the paragraph's former properties, and a tracked deletion the paragraph.
    const current = properties.split('<w:pPrChange')[0] ?? '';
    if (current.includes('<w:del ')) return properties;
    const style = styleById.get(settingOf(current, 'pStyle') ?? '') ?? '';
    const parent = styleById.get(settingOf(style, 'basedOn') ?? '') ?? '';
    const inherited = current + style + parent;
    const list = lists.get(settingOf(inherited, 'numId') ?? '');
    const label = list && nextLabel(list, Number(settingOf(inherited, 'ilvl') ?? 0));
    return label ? `${properties}<w:r><w:t xml:space="preserve">${label} </w:t></w:r>` : properties;
  });
}

function listsOf(numbering: string): Map<string, List> {
  const definitions = new Map<string, List>();
  for (const [id, xml] of elements(numbering, 'abstractNum', 'abstractNumId')) {
    definitions.set(id, { levels: [...elements(xml, 'lvl', 'ilvl').values()].map(levelOf), counts: [] });
  }
  const lists = new Map<string, List>();
  for (const [id, xml] of elements(numbering, 'num', 'numId')) {
    const definition = definitions.get(settingOf(xml, 'abstractNumId') ?? '');
    if (!definition) continue;
    const overrides = elements(xml, 'lvlOverride', 'ilvl');
    const levels = definition.levels.map((level, depth) => {
      const override = overrides.get(String(depth)) ?? '';
      const own = override.includes('<w:lvl ') ? levelOf(override) : level;
      return { ...own, start: Number(settingOf(override, 'startOverride') ?? own.start) };
    });
    lists.set(id, { levels, counts: xml.includes('startOverride') ? [] : definition.counts });
  }
  return lists;
}

function levelOf(xml: string): Level {
  return {
    start: Number(settingOf(xml, 'start') ?? 1),
    format: settingOf(xml, 'numFmt') ?? 'decimal',
    pattern: settingOf(xml, 'lvlText') ?? '',
  };
}

function nextLabel({ levels, counts }: List, depth: number): string | undefined {
  const level = levels[depth];
  if (!level) return undefined;
  if (level.format === 'bullet') return '•';
  counts[depth] = (counts[depth] ?? level.start - 1) + 1;
  counts.length = depth + 1;
  return level.pattern.replace(/%(\d)/g, (_, position) => {
    const { start, format } = levels[position - 1] ?? level;
    counts[position - 1] ??= start;
    return numeral(counts[position - 1] ?? start, format);
  });
}

function numeral(count: number, format: string): string {
  if (format === 'none') return '';
  if (format === 'decimalZero') return String(count).padStart(2, '0');
  if (count < 1 || count > 3999 || !/Letter|Roman/.test(format)) return String(count);
  const letters = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  const lower = format.endsWith('Roman') ? roman(count) : letters;
  return format.startsWith('upper') ? lower.toUpperCase() : lower;
}

function roman(count: number): string {
  const [letters, value] = Object.entries(ROMAN).find(([, each]) => each <= count) ?? [];
  return letters && value ? letters + roman(count - value) : '';
}

/** The contents of each `<w:name>`, by one of its attributes. */
function elements(xml: string, name: string, key: string): Map<string, string> {
  const pattern = new RegExp(`<w:${name} [^>]*?w:${key}="([^"]*)"[^>]*(?<!/)>(.*?)</w:${name}>`, 'gs');
  return new Map([...xml.matchAll(pattern)].map(([, id = '', content = '']) => [id, content]));
}

function settingOf(xml: string, name: string): string | undefined {
  return new RegExp(`<w:${name} w:val="([^"]*)"`).exec(xml)?.[1];
}
