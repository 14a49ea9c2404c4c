/** A line of a page, and where it stands in the page's text. */
export interface Line {
  text: string;
  start: number;
  end: number;
  /** A blank line comes before it. */
  opensParagraph: boolean;
}

/** A running header or footer is looked for in this many lines at each end of a page. */
const MARGIN_LINES = 3;
const PAGE_NUMBER = /^\W*(?:page )?#(?: of #)?\W*$/;

export function linesOf(text: string): Line[] {
  return [...text.matchAll(/^.*\S.*$/gm)].map(({ 0: line, index }) => ({
    text: line,
    start: index,
    end: index + line.length,
    opensParagraph: index < 2 || text[index - 2] === '\n',
  }));
}

export function isRow({ text }: Pick<Line, 'text'>): boolean {
  return text.includes(' | ') || text.startsWith('| ');
}

/** A page without its running header, footer and page number, which the pages near it share. Footnotes come apart. */
export function splitPage(text: string, nearby: readonly string[]): { body: Line[]; footnotes: Line[] } {
  const margins = nearby.map((other) => {
    const lines = linesOf(other);
    return new Set([...lines.slice(0, MARGIN_LINES), ...lines.slice(-MARGIN_LINES)].map(shapeOf));
  });
  const isRunning = (line: Line | undefined): boolean => {
    if (!line) return false;
    const shape = shapeOf(line);
    return (
      PAGE_NUMBER.test(shape) || margins.filter((margin) => margin.has(shape)).length >= Math.max(2, margins.length / 2)
    );
  };
  const lines = linesOf(text);
  for (let count = 0; count < MARGIN_LINES && isRunning(lines[0]); count++) lines.shift();
  for (let count = 0; count < MARGIN_LINES && isRunning(lines.at(-1)); count++) lines.pop();
  const notes = lines.findIndex(({ text: line, start }) => {
    const mark = /^(\[\^[^\]]+\]) ?[^[\s]/.exec(line)?.[1];
    return mark !== undefined && text.indexOf(mark) < start;
  });
  return notes === -1 ? { body: lines, footnotes: [] } : { body: lines.slice(0, notes), footnotes: lines.slice(notes) };
}

export function splitPages(texts: readonly string[]): ReturnType<typeof splitPage>[] {
  return texts.map((text, index) =>
    splitPage(
      text,
      nearbyPages(index + 1, texts.length).map((page) => texts[page - 1] ?? ''),
    ),
  );
}

/** The two pages on each side, since odd and even pages may have different headers. */
export function nearbyPages(page: number, pages: number): number[] {
  return [page - 2, page - 1, page + 1, page + 2].filter((other) => other >= 1 && other <= pages);
}

/** A line with its page number masked. */
function shapeOf({ text }: Line): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/^\d+(?= \| |\W*$)|(?<=(?:page|\||^\W+) ?)\d+(?=\W*$| of \d)|(?<=page \d+ of )\d+/g, '#');
}
