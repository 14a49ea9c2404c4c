import type { TextStyle } from '../flow.js';
import { child, childrenNamed, isOn, setting, type XmlElement } from '../xml.js';

const DEEPEST_INHERITANCE = 20;
/** In half points. */
const SMALLEST_SEEN = 2;

/** The elements that may hold a setting, the one that prevails first. */
export type Layers = (XmlElement | undefined)[];

export function prevailing(layers: Layers, ...path: string[]): XmlElement | undefined {
  for (const layer of layers) {
    const found = child(layer, ...path);
    if (found) return found;
  }
  return undefined;
}

export class WordStyles {
  private readonly byId: Map<string | undefined, XmlElement>;

  constructor(styles: XmlElement | undefined) {
    this.byId = new Map(childrenNamed(styles, 'style').map((style) => [style.attributes.styleId, style]));
  }

  /** A style, then the one that it is based on, and so on. */
  layers(id: string | undefined): XmlElement[] {
    const layers: XmlElement[] = [];
    for (let style = id && this.byId.get(id); style && layers.length < DEEPEST_INHERITANCE; ) {
      layers.push(style);
      style = this.byId.get(setting(style, 'basedOn') ?? '');
    }
    return layers;
  }

  isHeading(id: string | undefined): boolean {
    const names = [id, ...this.layers(id).map((style) => setting(style, 'name'))];
    return names.some((name) => /^(?:title|heading ?[1-6])$/i.test(name ?? ''));
  }
}

/** How a run of text looks. `backdrop` is the colour behind it, if that is known. */
export function lookOfRun(
  layers: Layers,
  backdrop: string | undefined,
  length: number,
): TextStyle | 'hidden' | undefined {
  const property = (name: string): XmlElement | undefined => prevailing(layers, 'rPr', name);
  const value = (name: string): string | undefined => property(name)?.attributes.val;
  const behind = isOn(property('highlight')) ? value('highlight') : fillOf(property('shd'), backdrop);
  const blendsIn = behind !== undefined && value('color')?.toUpperCase() === behind;
  if (isOn(property('vanish')) || blendsIn || Number(value('sz')) <= SMALLEST_SEEN) return 'hidden';
  if (isOn(property('strike')) || isOn(property('dstrike'))) return 'struck';
  // Converters from PDF nudge whole lines up and down, so only a short run counts as raised by its position.
  const rise = length <= 4 ? Number.parseFloat(value('position') ?? '0') : 0;
  if (value('vertAlign') === 'superscript' || rise >= 4) return 'raised';
  return value('vertAlign') === 'subscript' || rise <= -4 ? 'lowered' : undefined;
}

/** The colour of some shading, or `behind` where it is clear. Undefined for a pattern. */
export function fillOf(shading: XmlElement | undefined, behind: string | undefined): string | undefined {
  const { fill = 'auto', val = 'clear' } = shading?.attributes ?? {};
  if (val !== 'clear' && val !== 'nil') return undefined;
  return fill === 'auto' ? behind : fill.toUpperCase();
}
