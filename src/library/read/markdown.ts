import { Marked } from 'marked';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { textFile } from './bytes.js';
import { dateOf, isTitle, statusOf } from './facts.js';
import { flatten } from './html.js';
import { amongst, pagesOf } from './page-text.js';
import type { Content } from './reading.js';

const FRONT_MATTER = /^\s*---[ \t]*\n(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s;
const Stated = z.string().catch('');
const FrontMatter = z.object({ title: Stated, date: Stated, status: Stated });

/** Anything else in angle brackets, such as <customer name>, is text. */
const OPENS_NO_TAG =
  /<(?!!--|\/?(?:a|b|blockquote|br|center|code|del|details|div|em|h[1-6r]|i|img|li|ol|p|pre|script|span|strong|style|su[bp]|summary|table|tbody|thead|t[dhr]|u|ul)[\s/>])/gi;

const marked = new Marked({
  breaks: true,
  // A single tilde means "about" far more often than it strikes text out.
  tokenizer: { del: (source) => (source.startsWith('~~') ? false : undefined) },
  renderer: { html: ({ text }) => text.replace(OPENS_NO_TAG, '&lt;') },
});

export function read(bytes: Uint8Array): Content {
  const source = textFile(bytes).replaceAll('\0', '').replace(/\r\n?/g, '\n');
  const [block = '', yaml = ''] = FRONT_MATTER.exec(source) ?? [];
  const front = parseDocument(yaml);
  const stated = front.errors.length === 0 ? FrontMatter.safeParse(front.toJS()).data : undefined;
  const pages = source
    .slice(stated ? block.length : 0)
    .split('\f')
    .map((page) => flatten(marked.parse(page, { async: false })));
  const headings = pages.flatMap((page) => page.headings);
  return {
    title: stated?.title || (headings.find(isTitle) ?? null),
    date: dateOf([`Date: ${stated?.date.replace(/T\d.*/, '') ?? ''}`]),
    status: statusOf(null, `Status: ${stated?.status ?? ''}`),
    pages: pagesOf(pages.map((page) => page.text).join('\f'), amongst(headings)),
  };
}
