import { decompressRTF } from '@kenjiuno/decompressrtf';
import library, { type FieldsData } from '@kenjiuno/msgreader';
import iconv from 'iconv-lite';
import { deEncapsulateSync } from 'rtf-stream-parser';
import { PlainError } from '../../../domain/errors.js';
import type { Grid } from '../../tables/sheet.js';
import { attachedGrids } from '../attachments.js';
import { asBuffer, containerOf, decodeText, markupOf, refuseWebPage } from '../bytes.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';
import { parseMime } from './eml.js';
import { type Message, readMessage } from './message.js';

const NOT_OUTLOOK = 'The file is not an Outlook message. Check its extension.';

export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  return readMessage(await parseOutlook(bytes, job), job);
}

export async function readGrids(bytes: Uint8Array, job: ReadJob): Promise<Grid[]> {
  return attachedGrids((await parseOutlook(bytes, job)).attachments, job);
}

async function parseOutlook(bytes: Uint8Array, job: ReadJob): Promise<Message> {
  refuseWebPage(bytes);
  if (markupOf(bytes) === 'mime') return parseMime(bytes);
  if (containerOf(bytes) !== 'compound') throw new PlainError(NOT_OUTLOOK);
  const open = (ansiEncoding: string) => {
    const reader = new library.default(new Uint8Array(bytes).buffer);
    reader.parserConfig = { ansiEncoding };
    return { reader, fields: reader.getFileData() };
  };
  // A message that is not in Unicode names its code page among its fields, so it is opened twice.
  const western = open('windows-1252');
  const own = encodingOf(western.fields.messageCodepage ?? western.fields.internetCodepage);
  const { reader, fields } = own && !/1252|65001|20127|28591/.test(own) ? open(own) : western;
  if (fields.error || (fields.messageClass ?? fields.subject ?? fields.body) === undefined) {
    throw new PlainError(NOT_OUTLOOK);
  }
  const people = (kind: string): string =>
    (fields.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === kind)
      .map(({ name, smtpAddress, email }) => person(name, smtpAddress ?? email))
      .join(', ');
  return {
    subject: fields.subject ?? '',
    from: person(fields.senderName, fields.senderSmtpAddress ?? fields.senderEmail),
    to: people('to'),
    cc: people('cc'),
    sent:
      /^date: *(.*)/im.exec(fields.headers ?? '')?.[1] ?? fields.clientSubmitTime ?? fields.messageDeliveryTime ?? '',
    text: fields.body ?? '',
    html: htmlOf(fields, job),
    attachments: (fields.attachments ?? []).map((each) => {
      const isHere = each.dataId !== undefined || each.innerMsgContent;
      const { fileName, content } = isHere ? reader.getAttachment(each) : { ...each, content: new Uint8Array() };
      return { name: fileName ?? each.name ?? '', bytes: content, address: `cid:${each.pidContentId}` };
    }),
  };
}

function encodingOf(codePage: number | undefined): string | undefined {
  return iconv.encodingExists(`cp${codePage}`) ? `cp${codePage}` : undefined;
}

function person(name = '', address = ''): string {
  return address.includes('@') && address !== name ? `${name} <${address}>`.trim() : name;
}

/** Outlook usually keeps a message's HTML wrapped in compressed RTF. */
function htmlOf({ bodyHtml, html, compressedRtf, internetCodepage, body }: FieldsData, job: ReadJob): string {
  if (bodyHtml) return bodyHtml;
  if (html) return decodeText(html, encodingOf(internetCodepage));
  if (!compressedRtf) return '';
  job.countUnpacked(asBuffer(compressedRtf).readUInt32LE(4));
  const rtf = Buffer.from(decompressRTF([...compressedRtf]));
  if (rtf.includes('\\fromhtml1')) return String(deEncapsulateSync(rtf, { decode: iconv.decode, warn() {} }).text);
  if (body === undefined) throw new PlainError('The message has its text only as RTF. Save it as .eml or PDF.');
  return '';
}
