import { PlainError } from '../../domain/errors.js';
import { FAILED_DOWNLOAD, markupOf, refuseSignInPage } from '../read/bytes.js';
import { Flow, linesIn, placeCells, plain, table } from '../read/flow.js';
import { decodeHtml } from '../read/html/read-html.js';
import { HtmlPage } from '../read/html/render.js';
import { checkWidth, Grid } from './sheet.js';

/** A web page's tables as a spreadsheet opens them: one under another in a single sheet. */
export async function htmlGrids(bytes: Uint8Array): Promise<Grid[]> {
  refuseSignInPage(bytes);
  const isArchive = markupOf(bytes) === 'mime';
  const html = isArchive ? (await (await import('../read/mail/eml.js')).parseMime(bytes)).html : decodeHtml(bytes);
  const page = new HtmlPage(html, new Flow());
  const lines = linesIn(page.render());
  if (!page.tables.some(({ rows }) => rows.length > 1)) throw new PlainError(FAILED_DOWNLOAD);
  const grid = new Grid('Sheet1');
  let line = 0;
  const inTables = new Set(page.tables.flatMap(({ rows }) => linesIn(table(rows))));
  const captions = new Set(page.tables.map(({ caption }) => caption));
  for (const text of lines) if (!inTables.has(text) && !captions.has(text)) grid.prose.push(text);
  for (const { caption, rows } of page.tables) {
    if (caption) grid.add(++line, [caption]);
    for (const row of placeCells(rows)) {
      line++;
      checkWidth(row.length);
      for (const [column, cell] of row.entries()) if (cell) grid.merge(line, column, cell.columnSpan, cell.repeated);
      grid.add(
        line,
        row.map((cell) => plain(cell?.text ?? '')),
      );
    }
    line++;
  }
  return [grid];
}
