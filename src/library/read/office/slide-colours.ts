// Enough of a slide's colours to tell text that is the colour of what it lies on.
import { child, descendants, type XmlElement } from '../xml.js';
import type { Part } from './drawing.js';

export interface Colours {
  /** The theme's, by the names that shapes use. */
  named: Map<string, string | undefined>;
  /** The one flat colour behind the text, where that is certain. */
  backdrop: string | undefined;
}

/** The slide's layout, then its master. */
export function templatesOf({ file, path }: Part): string[] {
  const layouts = file.linked(path, 'slideLayout');
  return [...layouts, ...layouts.flatMap((layout) => file.linked(layout, 'slideMaster'))];
}

export function coloursOf(slide: Part): Colours {
  const { file } = slide;
  const paths = [slide.path, ...templatesOf(slide)];
  const roots = paths.map((path) => file.xml(path));
  const scheme = child(file.xml(file.linked(paths.at(-1) ?? '', 'theme')[0]), 'themeElements', 'clrScheme');
  const [override] = roots.flatMap((root) => child(root, 'clrMapOvr', 'overrideClrMapping') ?? []);
  const named = new Map(
    Object.entries((override ?? child(roots.at(-1), 'clrMap'))?.attributes ?? {}).map(([name, inTheme = '']) => {
      const { lastClr, val } = child(scheme, inTheme)?.children[0]?.attributes ?? {};
      return [name, lastClr ?? val];
    }),
  );
  const layers = roots.map((root) => child(root, 'cSld'));
  const [background] = layers.flatMap((layer) => child(layer, 'bg') ?? []);
  const fill = child(background, 'bgPr', 'solidFill') ?? child(background, 'bgRef');
  return onFill({ named, backdrop: undefined }, layers.some(isPainted) ? undefined : fill);
}

export function onFill({ named }: Colours, fill: XmlElement | undefined): Colours {
  const [colour] = fill?.children ?? [];
  // A colour with settings of its own is shaded or see-through.
  const value = colour?.children.length === 0 ? colour.attributes.val : undefined;
  return { named, backdrop: value && (named.get(value) ?? value).toUpperCase() };
}

export function blendsIn(colours: Colours | undefined, ink: XmlElement | undefined): boolean {
  return colours?.backdrop !== undefined && onFill(colours, ink).backdrop === colours.backdrop;
}

/** It draws something that text might lie on. */
function isPainted(layer: XmlElement | undefined): boolean {
  return (
    ['pic', 'graphicFrame', 'fillRef'].some((name) => descendants(layer, name).length > 0) ||
    descendants(layer, 'spPr').some(({ children }) => children.some(({ name }) => /^(?!no).*Fill$/.test(name)))
  );
}
