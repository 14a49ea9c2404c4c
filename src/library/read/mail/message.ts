import { type Attachment, withAttachments } from '../attachments.js';
import { statusOf } from '../facts.js';
import { Flow, line, paragraph, words } from '../flow.js';
import { HtmlPage } from '../html/render.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';

/** A mail, however it was saved. */
export interface Message {
  subject: string;
  from: string;
  to: string;
  cc: string;
  /** As its header gives it, in the sender's own time zone. */
  sent: string;
  text: string;
  html: string;
  /** `address` is how the HTML refers to a picture that shows inside it. */
  attachments: (Attachment & { address?: string })[];
}

export async function readMessage(message: Message, job: ReadJob): Promise<Content> {
  const { subject, from, to, cc, sent, text, html } = message;
  const flow = new Flow();
  const shown = new Set<Attachment | undefined>();
  const picture = (address: string): Uint8Array | undefined => {
    const found = message.attachments.find((each) => each.address === address);
    shown.add(found);
    return found?.bytes;
  };
  // The HTML is what the reader saw: only it has tables and struck-out text.
  const body = html ? new HtmlPage(html, flow, picture).render() : words(text.replace(/\r\n?/g, '\n'));
  const attachments = message.attachments.filter((each) => !shown.has(each));
  const names = attachments.map(({ name }) => name).join(', ');
  const headers = Object.entries({ Subject: subject, From: from, To: to, Cc: cc, Sent: sent, Attachments: names })
    .filter(([, value]) => value)
    .map(([name, value]) => line(words(`${name}: ${value.replace(/\s+/g, ' ')}`)));
  const pages = await flow.toPages(paragraph(headers.join('')) + body, job);
  const title = subject.replace(/\s+/g, ' ').trim().slice(0, 300) || null;
  return withAttachments({ title, date: dayOf(sent), status: statusOf(title, ''), pages }, attachments, job);
}

function dayOf(sent: string): string | null {
  const day = /\d{1,2} [a-z]{3} \d{4}/i.exec(sent)?.[0];
  return day ? (new Date(`${day} UTC`).toJSON()?.slice(0, 10) ?? null) : null;
}
