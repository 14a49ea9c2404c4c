import { compile } from 'css-select';
import type { Document, Element } from 'domhandler';
import { DomUtils } from 'htmlparser2';
import type { AnyNode } from 'postcss';
import parseCss from 'postcss-safe-parser';
import type { TextStyle } from '../flow.js';
import { SYMBOL_FONT } from '../symbols.js';

/** The properties that change what a reader takes the text to say. */
const TELLING =
  /^(?:display|visibility|opacity|color|background(?:-color|-image)?|font-size|text-decoration(?:-line)?|vertical-align|position|top|bottom|left|text-indent|white-space|mso-hide|(?:max-)?height|overflow(?:-y)?|content|font(?:-family)?|list-style(?:-type)?|flex-direction|grid-template-columns|(?:page-)?break-(?:before|after))$/;
const MAX_RULES = 5000;
const WHITE = '#ffffff';
/** Raised further than a footnote mark ever is, text has only been moved. */
const LONGEST_MARK = 10;

export type Declared = Record<string, string | undefined>;

interface Rule {
  matches(element: Element): boolean;
  weight: number;
  normal: Declared;
  important: Declared;
}

/** What an element hands down to the text inside it. */
export interface Look {
  style?: TextStyle;
  visible: boolean;
  tiny: boolean;
  colour?: string;
  /** Undefined where a picture or a style sheet that is not in the file may be behind the text. */
  background?: string;
  keepsLines: boolean;
  symbolFont?: string;
  /** How many of its own children stand in a row, if a style lays them out. */
  columns?: number;
}

/** A page's own style sheets and `style` attributes. Nothing is fetched. */
export class Styles {
  readonly rootLook: Look;
  private readonly rules: Rule[];
  private readonly inline = new Map<string, Pick<Rule, 'normal' | 'important'>>();

  constructor(document: Document) {
    const sheets = DomUtils.getElementsByTagName('style', document).filter(({ attribs }) => isOnScreen(attribs.media));
    const css = sheets.map((sheet) => DomUtils.textContent(sheet).replace(/<!--|-->/g, ''));
    this.rules = css.flatMap((text) => rulesIn(parseCss(text).nodes, true)).slice(0, MAX_RULES);
    this.rules.sort((a, b) => a.weight - b.weight);
    const linked = DomUtils.getElementsByTagName('link', document).some(({ attribs }) => attribs.rel === 'stylesheet');
    this.rootLook = { visible: true, tiny: false, keepsLines: false, background: linked ? undefined : WHITE };
  }

  declaredFor(element: Element): Declared {
    const { style = '', color, bgcolor, background, face } = element.attribs;
    const own = this.inline.get(style) ?? declarationsIn(parseCss(style).nodes);
    this.inline.set(style, own);
    const rules = [...this.rules.filter((rule) => rule.matches(element)), own];
    const attributes = { color, background: background ? 'url()' : bgcolor, 'font-family': face };
    return Object.assign(attributes, ...rules.map((rule) => rule.normal), ...rules.map((rule) => rule.important));
  }
}

function isOnScreen(media = 'all'): boolean {
  return media.split(',').some((query) => /^(?:only )?(?:all|screen|)$/i.test(query.trim()));
}

/** Rules for paper or for other widths of screen count only for their page breaks. */
function rulesIn(nodes: AnyNode[], onScreen: boolean): Rule[] {
  return nodes.flatMap((node): Rule[] => {
    if (node.type === 'atrule') {
      return rulesIn(node.nodes ?? [], onScreen && (node.name !== 'media' || isOnScreen(node.params)));
    }
    if (node.type !== 'rule') return [];
    const nodes = node.nodes.filter((each) => onScreen || (each.type === 'decl' && each.prop.includes('break')));
    const declared = declarationsIn(nodes);
    if (Object.keys({ ...declared.normal, ...declared.important }).length === 0) return [];
    return node.selectors.flatMap((selector) => {
      const [, owner = selector, side] = /^(.+?)::?(before|after)$/.exec(selector) ?? [];
      const all = { ...declared.normal, ...declared.important };
      if (side && all.content === undefined && !hides(all)) return [];
      const standsOff = nodes.some((each) => each.type === 'decl' && /^(?:margin|padding|position)/.test(each.prop));
      const content = hides(all) ? '' : textIn(all.content ?? '');
      const own = side
        ? { normal: { [side]: standsOff && content ? ` ${content} ` : content }, important: {} }
        : declared;
      try {
        return [{ ...own, matches: compile<Element, Element>(owner), weight: specificity(selector) }];
      } catch {
        // A browser ignores a selector that it does not know.
        return [];
      }
    });
  });
}

/** The words of a `content` property, which may be a minus sign or a tick. An icon font's codes are none. */
function textIn(content: string): string {
  const quoted = /^(["'])((?:(?!\1).)*)\1$/.exec(content)?.[2] ?? '';
  return quoted
    .replace(/\\([\da-f]{1,5}) ?/gi, (_, code: string) => String.fromCodePoint(Number.parseInt(code, 16)))
    .replace(/\p{Co}/gu, '');
}

function hides({ display, visibility = '', opacity, 'font-size': size, color }: Declared): boolean {
  return (
    display === 'none' ||
    /hidden|collapse/.test(visibility) ||
    isZero(opacity) ||
    isZero(size) ||
    color === 'transparent'
  );
}

function specificity(selector: string): number {
  const count = (pattern: RegExp): number => selector.match(pattern)?.length ?? 0;
  return 10_000 * count(/#/g) + 100 * count(/[.[:]/g) + count(/(?:^|[\s>+~])[a-z]/gi);
}

function declarationsIn(nodes: AnyNode[]): Pick<Rule, 'normal' | 'important'> {
  const found: Pick<Rule, 'normal' | 'important'> = { normal: {}, important: {} };
  for (const node of nodes) {
    if (node.type !== 'decl' || !TELLING.test(node.prop.toLowerCase())) continue;
    const name = node.prop.toLowerCase().replace(/^page-|-line$|(?<=^background)-color$/, '');
    found[node.important ? 'important' : 'normal'][name] =
      name === 'content' ? node.value.trim() : node.value.trim().toLowerCase();
  }
  return found;
}

/** Whether nothing inside the element shows. */
export function isRemoved({ attribs }: Element, declared: Declared): boolean {
  const offScreen = ['left', 'top', 'text-indent'].some((side) => Number.parseFloat(declared[side] ?? '') <= -999);
  const display = declared.display ?? ('hidden' in attribs ? 'none' : '');
  const isFlat =
    (isZero(declared.height) || isZero(declared['max-height'])) &&
    /hidden|clip/.test(declared['overflow-y'] ?? declared.overflow ?? '');
  return display === 'none' || isFlat || declared['mso-hide'] === 'all' || isZero(declared.opacity) || offScreen;
}

export function breaksPage(value: string | undefined): boolean {
  return /^(?:always|page|left|right|recto|verso)$/.test(value ?? '');
}

export function lookOf(element: Element, declared: Declared, outer: Look, isInline: boolean): Look {
  const { visibility, color, background, 'font-size': size, 'white-space': spacing } = declared;
  const font = (declared['font-family'] ?? declared.font)?.split(',')[0]?.replace(/["']/g, '').trim();
  const clear = background === undefined || /^(?:none|transparent|inherit)$/.test(background);
  const backdrop = clear ? outer.background : colourOf(background);
  return {
    style: outer.style === 'struck' ? 'struck' : (styleOf(element, declared, isInline) ?? outer.style),
    visible: visibility ? !/hidden|collapse/.test(visibility) : outer.visible,
    tiny: size ? isZero(size) || /^(?:0?\.\d+|1)p[xt]$/.test(size) : outer.tiny,
    colour: color && color !== 'inherit' ? colourOf(color) : outer.colour,
    background: declared['background-image'] || declared.position === 'absolute' ? undefined : backdrop,
    keepsLines: spacing ? spacing.startsWith('pre') : element.name === 'pre' || outer.keepsLines,
    symbolFont: font === undefined ? outer.symbolFont : SYMBOL_FONT.test(font) ? font : undefined,
    columns: columnsOf(declared),
  };
}

function columnsOf({
  display = '',
  'flex-direction': direction = '',
  'grid-template-columns': tracks = '',
}: Declared): number | undefined {
  if (/flex$|^table-row$/.test(display)) return direction.startsWith('column') ? 1 : Number.POSITIVE_INFINITY;
  if (!display.endsWith('grid')) return undefined;
  return Number(/^repeat\( ?(\d+)/.exec(tracks)?.[1]) || tracks.replace(/\([^()]*\)/g, '').split(/\s+/).length;
}

export function isUnseen({ visible, tiny, colour, background }: Look): boolean {
  return !visible || tiny || colour === 'transparent' || (colour !== undefined && colour === background);
}

function styleOf(element: Element, declared: Declared, isInline: boolean): TextStyle | undefined {
  const { name } = element;
  if (/^(?:del|s|strike)$/.test(name) || declared['text-decoration']?.includes('line-through')) return 'struck';
  if (!isInline) return undefined;
  const align = declared['vertical-align'] ?? '';
  if (name === 'sup' || align === 'super') return 'raised';
  if (name === 'sub' || align === 'sub') return 'lowered';
  const shift = (value = ''): number => Number.parseFloat(value) || 0;
  const moved = declared.position === 'relative' ? shift(declared.bottom) - shift(declared.top) : 0;
  const rise = moved + shift(align) + Number(/top$/.test(align) && 'font-size' in declared);
  if (rise === 0 || DomUtils.textContent(element).trim().length > LONGEST_MARK) return undefined;
  return rise > 0 ? 'raised' : 'lowered';
}

function isZero(value: string | undefined): boolean {
  return Number.parseFloat(value ?? '') === 0;
}

/** Evens out the usual spellings, which is enough to tell text from a background of its own colour. */
function colourOf(value: string): string {
  const [red, green, blue, alpha] = /^rgba?\((.*)\)$/.exec(value)?.[1]?.split(/[\s,/]+/) ?? [];
  if (isZero(alpha)) return 'transparent';
  if (blue) return `#${[red, green, blue].map((part) => Number(part).toString(16).padStart(2, '0')).join('')}`;
  const named = { white: WHITE, black: '#000000' }[value.toLowerCase()];
  return named ?? value.toLowerCase().replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');
}
