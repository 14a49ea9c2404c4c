import { Parser } from 'htmlparser2';
import { PlainError } from '../../domain/errors.js';
import { decodeText } from './bytes.js';

export const MAX_NESTING = 400;
/** A tree takes about ten times the size of its text. */
const MAX_TREE_MEGABYTES = 100;

/** Names have no prefix, since programs choose their own. A prefixed `id`, which points elsewhere, is named `ref`. */
export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
  /** The text directly inside it. */
  text: string;
}

export interface XmlEvents {
  open(name: string, attributes: XmlElement['attributes']): void;
  text?(text: string): void;
  close?(name: string): void;
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new PlainError(`The markup is nested more than ${MAX_NESTING} levels deep.`);
}

/** Streams the XML. Entities that it defines for itself are never expanded. */
export function scanXml(bytes: Uint8Array, events: XmlEvents): void {
  let depth = 0;
  const handler = {
    onopentag(name: string, attributes: Record<string, string>) {
      checkNesting(++depth);
      events.open(localName(name), withoutPrefixes(attributes));
    },
    ontext: (text: string) => events.text?.(text),
    onclosetag(name: string, implied: boolean) {
      depth--;
      if (implied && ended) throw new PlainError('The file is damaged: its XML stops in the middle.');
      events.close?.(localName(name));
    },
  };
  let ended = false;
  const parser = new Parser(handler, { xmlMode: true });
  parser.write(decodeText(bytes));
  ended = true;
  parser.end();
}

/** The root element. */
export function parseXml(bytes: Uint8Array): XmlElement | undefined {
  if (bytes.length > MAX_TREE_MEGABYTES * 2 ** 20) {
    throw new PlainError(`The file is too large: a part of it holds over ${MAX_TREE_MEGABYTES} MB of XML. Split it.`);
  }
  const top: XmlElement = { name: '', attributes: {}, children: [], text: '' };
  const open = [top];
  scanXml(bytes, {
    open(name, attributes) {
      const element = { name, attributes, children: [], text: '' };
      open.at(-1)?.children.push(element);
      open.push(element);
    },
    text(text) {
      (open.at(-1) ?? top).text += text;
    },
    close: () => open.pop(),
  });
  return top.children[0];
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

function withoutPrefixes(attributes: Record<string, string>): XmlElement['attributes'] {
  const local: XmlElement['attributes'] = {};
  for (const name in attributes) local[name.endsWith(':id') ? 'ref' : localName(name)] = attributes[name];
  return local;
}

/** The first element down a path of names. */
export function child(parent: XmlElement | undefined, ...path: string[]): XmlElement | undefined {
  return path.reduce((element, name) => element?.children.find((each) => each.name === name), parent);
}

export function childrenNamed(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.filter((each) => each.name === name) ?? [];
}

/** At any depth, but not inside one another. */
export function descendants(parent: XmlElement | undefined, name: string): XmlElement[] {
  return parent?.children.flatMap((each) => (each.name === name ? [each] : descendants(each, name))) ?? [];
}

/** Office writes most settings as `<name val="…"/>`. */
export function setting(parent: XmlElement | undefined, ...path: string[]): string | undefined {
  return child(parent, ...path)?.attributes.val;
}

/** A switch is on when it is there with no value. */
export function isOn(element: XmlElement | undefined): boolean {
  return element !== undefined && !/^(?:0|false|off|none)$/.test(element.attributes.val ?? '');
}
