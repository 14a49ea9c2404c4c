import { type AddressObject, simpleParser } from 'mailparser';
import { PlainError } from '../../../domain/errors.js';
import type { Grid } from '../../tables/sheet.js';
import { attachedGrids } from '../attachments.js';
import { asBuffer, decodeText, markupOf, openingOf, refuseWebPage } from '../bytes.js';
import { extensionFor, isReadable } from '../formats.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';
import { type Message, readMessage } from './message.js';

export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  return readMessage(await parseMime(bytes), job);
}

export async function readGrids(bytes: Uint8Array, job: ReadJob): Promise<Grid[]> {
  return attachedGrids((await parseMime(bytes)).attachments, job);
}

/** A mail, or a web page that was saved as one file. */
export async function parseMime(bytes: Uint8Array): Promise<Message> {
  refuseWebPage(bytes);
  if (markupOf(bytes) !== 'mime')
    throw new PlainError('The file is not a mail: it has no headers. Check its extension.');
  // A mail that went through an editor may have a byte-order mark, or be in UTF-16.
  const wasEdited = !asBuffer(bytes).toString('latin1', 0, 4).startsWith(openingOf(bytes).slice(0, 4));
  const source = wasEdited ? Buffer.from(decodeText(bytes).trimStart()) : asBuffer(bytes);
  // Plain parts are turned into HTML too, or a mail with parts of both kinds would lose them.
  const options = { skipHtmlToText: true, skipImageLinks: true, skipTextLinks: true };
  const mail = await simpleParser(source, { ...options, keepCidLinks: true });
  const people = (list: AddressObject | AddressObject[] = []): string =>
    [list]
      .flat()
      .map(({ text }) => text)
      .join(', ');
  return {
    subject: mail.subject ?? '',
    from: people(mail.from),
    to: people(mail.to),
    cc: people(mail.cc),
    sent: mail.headerLines.find(({ key }) => key === 'date')?.line.replace(/^date:\s*/i, '') ?? '',
    text: mail.text ?? '',
    html: mail.html || '',
    attachments: mail.attachments
      .filter(({ contentType }) => !/signature$/.test(contentType))
      .map(({ filename = 'unnamed', contentType, content, cid, headers }) => ({
        name: isReadable(filename) || /\.\w{2,4}$/.test(filename) ? filename : filename + extensionFor(contentType),
        bytes: content,
        address: cid ? `cid:${cid}` : headers.get('content-location')?.toString(),
      })),
  };
}
