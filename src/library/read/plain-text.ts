import { stripVTControlCharacters } from 'node:util';
import { isGarbage, textFile } from './bytes.js';
import { isTitle } from './facts.js';
import { pageOf, splitPages, withUnread } from './page-text.js';
import type { Content } from './reading.js';

const LONGEST_HEADING = 90;

export function read(bytes: Uint8Array): Content {
  const text = stripVTControlCharacters(textFile(bytes))
    .replace(/\r{0,2}\n|[\r\u0085\u2028]/g, '\n')
    .replace(/[^\P{Cc}\t\n\f]/gu, '');
  const pages = splitPages(text).map((page) =>
    isGarbage(page) ? withUnread(pageOf(''), ['text in an unknown encoding']) : pageOf(page, isHeading),
  );
  const opening = pages[0]?.text.split('\n', 1)[0]?.trim() ?? '';
  const titled = isTitle(opening) && opening.length <= LONGEST_HEADING && !/[.,;]$/.test(opening);
  return { title: titled ? opening : null, pages };
}

/** In capitals, or a few words after a section number. */
function isHeading(line: string): boolean {
  if (line.length > LONGEST_HEADING || /[.,;]$/.test(line)) return false;
  return /^[^a-z]*[A-Z]{4}[^a-z]*$/.test(line) || /^\d{1,2}(?:\.\d+)*\.?\s+\p{Lu}\S*(?: \S+){0,5}$/u.test(line);
}
