import { openingOf, textFile } from '../bytes.js';
import { isTitle } from '../facts.js';
import { Flow } from '../flow.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';
import { HtmlPage } from './render.js';

export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  const flow = new Flow();
  const page = new HtmlPage(decodeHtml(bytes), flow);
  const pages = await flow.toPages(page.render(), job);
  return { title: [page.title(), ...flow.headings].find(isTitle) ?? null, pages };
}

export function decodeHtml(bytes: Uint8Array): string {
  return textFile(bytes, /<(?:meta[^>]+charset|\?xml[^>]+encoding)=["']?([\w-]+)/i.exec(openingOf(bytes))?.[1]);
}
