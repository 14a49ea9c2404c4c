import { Marked } from 'marked';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { textFile } from './bytes.js';
import { dateOf, isTitle, statusOf } from './facts.js';
import { Flow } from './flow.js';
import { HtmlPage } from './html/render.js';
import type { ReadJob } from './read-file.js';
import type { Content, ReadPage } from './reading.js';

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
const Stated = z.string().catch('');
const FrontMatter = z.object({ title: Stated, date: Stated, status: Stated });

/** Anything else in angle brackets, such as <customer name>, is text. */
const OPENS_NO_TAG =
  /<(?!!--|\/?(?:a|b|blockquote|br|center|code|del|details|div|em|h[1-6r]|i|img|input|li|s|strike|ol|p|pre|script|span|strong|style|su[bp]|summary|table|tbody|thead|t[dhr]|u|ul)[\s/>])/gi;

const marked = new Marked({
  breaks: true,
  // A single tilde means "about" far more often than it strikes text out.
  tokenizer: { del: (source) => (source.startsWith('~~') ? false : undefined) },
  renderer: { html: ({ text }) => text.replace(OPENS_NO_TAG, '&lt;') },
});

export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  const source = textFile(bytes).replaceAll('\0', '').replace(/\r\n?/g, '\n');
  const [block = '', yaml = ''] = FRONT_MATTER.exec(source) ?? [];
  const front = parseDocument(yaml);
  const stated = front.errors.length === 0 ? FrontMatter.safeParse(front.toJS()).data : undefined;
  const parts = source
    .slice(stated ? block.length : 0)
    .replace(/\f\s*$/, '')
    .split('\f');
  const pages: ReadPage[] = [];
  for (const part of parts) {
    const flow = new Flow();
    pages.push(...(await flow.toPages(new HtmlPage(marked.parse(part, { async: false }), flow).render(), job)));
  }
  const headings = pages.flatMap((page) => page.headings);
  return {
    title: stated?.title || (headings.find(isTitle) ?? null),
    date: dateOf([`Date: ${stated?.date.replace(/T\d.*/, '') ?? ''}`]),
    status: statusOf(null, `Status: ${stated?.status ?? ''}`),
    pages,
  };
}
