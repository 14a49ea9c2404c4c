import { bracketed, fraction, words } from '../flow.js';
import { child, childrenNamed, setting, type XmlElement } from '../xml.js';

/** An Office equation, on one line. */
export function equationText(element: XmlElement | undefined): string {
  if (!element || element.name === 'del') return '';
  const part = (name: string): string => equationText(child(element, name));
  const script = (sign: string, name: string): string => (part(name).trim() ? sign + bracketed(part(name)) : '');
  const parts = (name: string): string[] => childrenNamed(element, name).map(equationText);
  switch (element.name) {
    case 't':
      // PowerPoint saves variables in Unicode's mathematical italics, which search would not find.
      return words(element.text.replace(/[\u{1d400}-\u{1d7ff}]/gu, (letter) => letter.normalize('NFKC')));
    case 'f':
      return fraction(part('num'), part('den'));
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
    case 'sPre':
      return `${bracketed(part('e'))}${script('_', 'sub')}${script('^', 'sup')} `;
    case 'limLow':
    case 'limUpp':
      return `${part('e')}${script(element.name === 'limLow' ? '_' : '^', 'lim')} `;
    case 'rad':
      return part('deg').trim() ? `${bracketed(part('e'))}^(1/${bracketed(part('deg'))})` : `√(${part('e')})`;
    case 'nary':
      return `${setting(element, 'naryPr', 'chr') ?? '∫'}${script('_', 'sub')}${script('^', 'sup')} (${part('e')})`;
    case 'func':
      return `${part('fName')} ${part('e')}`;
    case 'd': {
      const mark = (name: string, usual: string): string => setting(element, 'dPr', name) ?? usual;
      return mark('begChr', '(') + parts('e').join(mark('sepChr', ', ')) + mark('endChr', ')');
    }
    case 'eqArr':
      return parts('e').join('; ');
    case 'm':
      return `[${parts('mr').join('; ')}]`;
    case 'mr':
      return parts('e').join(', ');
    default:
      return element.children.map(equationText).join('');
  }
}
