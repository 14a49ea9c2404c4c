// Word stores no paragraph numbers, only the rules for counting them. People cite by them.
import { numeral } from '../numerals.js';
import { child, childrenNamed, setting, type XmlElement } from '../xml.js';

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

const FIRST_ITEMS: Record<string, string> = {
  decimalZero: '01',
  lowerLetter: 'a',
  upperLetter: 'A',
  lowerRoman: 'i',
  upperRoman: 'I',
};

export class Numbering {
  private readonly lists = new Map<string | undefined, List>();

  constructor(numbering: XmlElement | undefined) {
    const definitions = new Map<string | undefined, List>();
    for (const definition of childrenNamed(numbering, 'abstractNum')) {
      const levels = childrenNamed(definition, 'lvl').map(levelOf);
      definitions.set(definition.attributes.abstractNumId, { levels, counts: [] });
    }
    for (const list of childrenNamed(numbering, 'num')) {
      const definition = definitions.get(setting(list, 'abstractNumId'));
      if (!definition) continue;
      const overrides = childrenNamed(list, 'lvlOverride');
      const levels = definition.levels.map((level, depth) => {
        const override = overrides.find(({ attributes }) => attributes.ilvl === String(depth));
        const redefined = child(override, 'lvl');
        const own = redefined ? levelOf(redefined) : level;
        return { ...own, start: Number(setting(override, 'startOverride') ?? own.start) };
      });
      const restarts = overrides.some((override) => child(override, 'startOverride'));
      this.lists.set(list.attributes.numId, { levels, counts: restarts ? [] : definition.counts });
    }
  }

  /** Counts a paragraph, and gives its number or bullet. */
  nextLabel(listId: string | undefined, depth: number): string | undefined {
    const { levels = [], counts = [] } = this.lists.get(listId) ?? {};
    const level = levels[depth];
    if (!level) return undefined;
    if (level.format === 'bullet') return '•';
    counts[depth] = (counts[depth] ?? level.start - 1) + 1;
    counts.length = depth + 1;
    return level.pattern.replace(/%(\d)/g, (_, position) => {
      const { start, format } = levels[position - 1] ?? level;
      counts[position - 1] ??= start;
      return format === 'none' ? '' : numeral(counts[position - 1] ?? start, FIRST_ITEMS[format]);
    });
  }
}

function levelOf(level: XmlElement): Level {
  return {
    start: Number(setting(level, 'start') ?? 1),
    format: setting(level, 'numFmt') ?? 'decimal',
    pattern: setting(level, 'lvlText') ?? '',
  };
}
