import { strToU8, zipSync } from 'fflate';
import mammoth from 'mammoth';
import { PlainError } from '../../domain/errors.js';
import { writeOutNumbers } from './docx-numbering.js';
import { isTitle } from './facts.js';
import { flatten, textOfMarkup } from './html.js';
import { officeParts } from './office.js';
import { amongst, pagesOf } from './page-text.js';
import type { Content } from './reading.js';

const BODY = /^word\/document\d*\.xml$/;

/** Lists are left as paragraphs, since their numbers are already written out. */
const STYLE_MAP = [
  "p[style-name='Title'] => h1:fresh",
  'p.Title => h1:fresh',
  ...[1, 2, 3, 4, 5, 6].flatMap((level) => [
    `p[style-name='Heading ${level}'] => h${level}:fresh`,
    `p.Heading${level} => h${level}:fresh`,
  ]),
  "br[type='page'] => hr.page-break",
  'strike => del',
];

export async function read(bytes: Uint8Array): Promise<Content> {
  const parts = officeParts(bytes);
  const [path, body] = [...parts].find(([name]) => BODY.test(name)) ?? [];
  if (!path || !body) throw new PlainError('The file is not a Word document: it has no body. Check its extension.');
  const numbered = writeOutNumbers(body, parts.get('word/numbering.xml') ?? '', parts.get('word/styles.xml') ?? '');
  // Word notes where its pages ended when it last saved, which is what the reader saw.
  parts.set(path, numbered.replace(/<w:lastRenderedPageBreak\s*\/>/g, '<w:br w:type="page"/>'));
  const files = Object.fromEntries([...parts].map(([name, xml]) => [name, strToU8(xml)]));
  const { value: html } = await mammoth.convertToHtml(
    { buffer: Buffer.from(zipSync(files, { level: 0 })) },
    {
      styleMap: STYLE_MAP,
      includeDefaultStyleMap: false,
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    },
  );
  const { text, headings } = flatten(html.replace(/<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, ''));
  const property = textOfMarkup(/<dc:title>([^<]*)/.exec(parts.get('docProps/core.xml') ?? '')?.[1] ?? '');
  // A template's title often lingers in the properties, so the page's own comes first.
  const opening = headings.find((heading) => text.startsWith(heading) && !/^\d/.test(heading));
  const title = [opening, property, text.split('\n', 1)[0]].find(
    (each) => each && isTitle(each) && !each.endsWith('.'),
  );
  return { title: title ?? null, pages: pagesOf(text, amongst(headings)) };
}
