// An XFA form keeps its pages and answers as XML. The PDF's own page only asks for another viewer.
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { isTitle } from '../facts.js';
import { Flow, line, plain, words } from '../flow.js';
import { CELL_SEPARATOR, tickBox, UNREAD } from '../page-text.js';
import type { ReadJob } from '../read-file.js';
import type { Content } from '../reading.js';

/** pdf.js lays the form out as a tree of HTML elements. */
interface Node {
  name?: string;
  value?: string;
  attributes?: {
    class?: string[];
    style?: Record<string, string>;
    type?: string;
    value?: string;
    textContent?: string;
    checked?: boolean;
    selected?: boolean;
  };
  children?: (Node | null)[];
}

export async function readXfa(pdf: PDFDocumentProxy, job: ReadJob): Promise<Content> {
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const flow = new Flow();
    const root: Node = (await (await pdf.getPage(number)).getXfa()) ?? {};
    pages.push(await flow.toPage(textOf(root, flow), job));
  }
  const opening = pages[0]?.text.split('\n', 1)[0] ?? '';
  return { title: isTitle(opening) ? opening : null, pages };
}

function textOf(node: Node, flow: Flow): string {
  const { name, value = '', attributes = {} } = node;
  const { class: classes = [], style = {}, type = '' } = attributes;
  const children = inPageOrder((node.children ?? []).filter((child) => child !== null));
  if (style.display === 'none' || style.visibility === 'hidden' || name === 'button') return '';
  if (name === 'img') return flow.unread(UNREAD.picture);
  if (/^(?:checkbox|radio)$/.test(type)) return ` ${tickBox(attributes.checked === true)} `;
  if (name === 'input' || name === 'textarea')
    return ` ${words(String(attributes.value ?? attributes.textContent ?? ''))} `;
  const shown = name === 'select' ? children.filter((option) => option.attributes?.selected) : children;
  const parts = shown.map((child) => textOf(child, flow));
  if (classes.some((each) => /^xfa(?:Rl)?Row$/.test(each))) return line(parts.map(plain).join(CELL_SEPARATOR));
  const text = words(value, style.textDecoration?.includes('line-through') ? 'struck' : undefined) + parts.join('');
  if (classes.includes('xfaField')) return line(plain(text));
  return name === 'p' || name === 'br' || classes.includes('xfaDraw')
    ? line(text)
    : name === 'div'
      ? ` ${text} `
      : text;
}

/** Parts that are placed by their coordinates may be listed in any order. */
function inPageOrder(nodes: Node[]): Node[] {
  const place = (node: Node, side: string): number => Number.parseFloat(node.attributes?.style?.[side] ?? '');
  if (nodes.some((node) => Number.isNaN(place(node, 'top')))) return nodes;
  const rowOf = (node: Node): number => Math.round(place(node, 'top') / 8);
  return nodes.toSorted((a, b) => rowOf(a) - rowOf(b) || place(a, 'left') - place(b, 'left'));
}
