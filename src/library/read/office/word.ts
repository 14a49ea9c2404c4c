import { PlainError } from '../../../domain/errors.js';
import { isTitle } from '../facts.js';
import { atStart, Flow, linesIn, plain } from '../flow.js';
import { statusInMargins } from '../page-text.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';
import { child, childrenNamed, descendants, isOn, type XmlElement } from '../xml.js';
import type { Part } from './drawing.js';
import { OfficePackage } from './package.js';
import { WordBody } from './word-body.js';

export async function read(bytes: Uint8Array, job: ReadJob): Promise<Content> {
  const file = new OfficePackage(bytes, job);
  const part = { file, path: file.mainPath('word/document.xml'), flow: new Flow() };
  const document = file.xml(part.path);
  if (!document || !child(document, 'body')) {
    throw new PlainError('The file is not a Word document: it has no body. Check its extension.');
  }
  const body = new WordBody(part, document);
  const text = body.render(child(document, 'body'));
  const margins = marginsOf(document, body, part);
  // They are on every page, and are given once, at the foot of the first.
  const notes = margins.map(({ kind, text }) => part.flow.footnote(`[page ${kind}: ${text}]`)).join('');
  const pages = await part.flow.toPages(atStart(notes, text), job);
  const opening = pages[0]?.text ?? '';
  // A template's title often lingers in the properties, so the page's own comes first.
  const heading = part.flow.headings.find((each) => opening.startsWith(each) && !/^\d/.test(each));
  const title = [heading, file.titleProperty(), opening.split('\n', 1)[0]].find(
    (each) => each && isTitle(each) && !each.endsWith('.'),
  );
  return { title: title ?? null, status: statusInMargins(margins.flatMap(({ lines }) => lines)), pages };
}

/** The page headers and footers that say more than a page number. A watermark is part of a header. */
function marginsOf(
  document: XmlElement,
  body: WordBody,
  { file, path }: Part,
): { kind: string; text: string; lines: string[] }[] {
  // Word keeps a first page's or an even page's header after it has been switched off.
  const hasEven = isOn(child(file.xml(file.linked(path, 'settings')[0]), 'evenAndOddHeaders'));
  const isShown = ({ attributes: { type } }: XmlElement, section: XmlElement): boolean =>
    type === 'first' ? isOn(child(section, 'titlePg')) : type !== 'even' || hasEven;
  const margins = ['header', 'footer'].flatMap((kind) =>
    descendants(document, 'sectPr')
      .flatMap((section) => childrenNamed(section, `${kind}Reference`).filter((each) => isShown(each, section)))
      .map(({ attributes }) => {
        const target = file.links(path).get(attributes.ref)?.path;
        const flowed = body.render(file.xml(target), target);
        return { kind, text: plain(flowed), lines: linesIn(flowed) };
      }),
  );
  const telling = margins.filter(({ text }) => /\p{L}/u.test(text.replace(/\b(?:page|of)\b/gi, '')));
  return [...new Map(telling.map((margin) => [margin.text, margin])).values()];
}
