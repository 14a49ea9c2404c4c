// The files that a mail or a PDF carries. Their pages follow its own, and their tables are its sheets.
import type { Grid } from '../tables/sheet.js';
import { pageOf, withUnread } from './page-text.js';
import type { ReadJob } from './read-file.js';
import type { Content } from './reading.js';

export interface Attachment {
  name: string;
  bytes: Uint8Array;
}

export async function withAttachments(content: Content, attachments: Attachment[], job: ReadJob): Promise<Content> {
  const pages = [...content.pages];
  const sheets = [];
  const unread: string[] = [];
  for (const attachment of named(attachments)) {
    const { name, bytes } = attachment;
    const reading = await job.readInside(name, bytes);
    if ('problem' in reading) unread.push(`the attachment ${name} (${reading.problem})`);
    else {
      // The status is the attachment's alone, so each of its pages carries it.
      const label = `[attachment: ${name}${reading.status ? `, ${reading.status.toUpperCase()}` : ''}]`;
      for (const page of reading.pages) pages.push({ ...page, text: page.text && `${label}\n\n${page.text}` });
      sheets.push(...reading.sheets.map((sheet) => ({ ...sheet, name: `${name}: ${sheet.name}` })));
      job.checkPages(pages.length);
    }
  }
  const [first = pageOf(''), ...rest] = pages;
  return { ...content, sheets, pages: [withUnread(first, unread), ...rest] };
}

export async function attachedGrids(attachments: Attachment[], job: ReadJob): Promise<Grid[]> {
  const grids: Grid[] = [];
  for (const { name, bytes } of named(attachments)) {
    const found = await job.inside(bytes, () => job.readGrids(name, bytes));
    if ('problem' in found) continue;
    for (const grid of found) grid.file = `${name}: ${grid.file ?? ''}`;
    grids.push(...found);
  }
  return grids;
}

/** Each under a name of its own that fits on a line. */
function named(attachments: Attachment[]): Attachment[] {
  const seen = new Map<string, number>();
  return attachments.map(({ name, bytes }) => {
    const short = name.replace(/^.*[\\/]|[\p{Cc}\p{Cf}[\]|]/gu, '').slice(-100) || 'unnamed';
    const copy = (seen.get(short) ?? 0) + 1;
    seen.set(short, copy);
    return { name: copy === 1 ? short : short.replace(/(?=\.\w+$)|$/, ` (${copy})`), bytes };
  });
}
