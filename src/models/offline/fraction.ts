import type { Amount } from './amounts.js';
import { overlap, terms } from './words.js';

const ASKS_FOR_RATIO = /\b(?:ratio|crar|adequacy|margin|proportion|(?:what|as an?) (?:percent(?:age)?|share))\b/i;
const RISK_WEIGHTED = /risk[- ]?weighted|\brwas?\b/i;
const USUAL_BASE = /\b(?:assets|revenues?|sales|turnover|exposures?|deposits|liabilities|outflows)\b/i;
const CET1 = /\bcet[- ]?1\b|common equity/i;
const TIER_1 = /\btier[- ]?(?:1|i|one)\b/i;
const TIER_2 = /\btier[- ]?(?:2|ii|two)\b/i;

export interface Fraction {
  name: string;
  /** Added together. */
  above: Amount[];
  below: Amount;
}

/** Which of the question's amounts are divided by which, and what the result is called. */
export function fractionIn(text: string, amounts: Amount[]): Fraction | null {
  return capitalFraction(text, amounts) ?? (ASKS_FOR_RATIO.test(text) ? plainFraction(text, amounts) : null);
}

function capitalFraction(text: string, amounts: Amount[]): Fraction | null {
  const [below, ...alsoWeighted] = amounts.filter((amount) => RISK_WEIGHTED.test(amount.label));
  const capital = amounts.filter((amount) => amount !== below && /capital|equity|\btier|\bcet/i.test(amount.label));
  const [only] = capital;
  if (below === undefined || alsoWeighted.length > 0 || only === undefined) return null;
  const find = (kind: string): Amount | undefined => capital.find((amount) => kindOf(amount.label) === kind);
  const named = /((?:\S+ ){1,4})ratio/i.exec(text)?.[1];
  const kind = capital.length === 1 ? kindOf(only.label) : kindOf(named ?? '');
  const name = kind === 'total' ? 'capital adequacy ratio' : `${kind} capital ratio`;
  const parts = kind === 'total' && !find('total') ? [find('Tier 1'), find('Tier 2')] : [find(kind)];
  const distinct = new Set(capital.map((amount) => kindOf(amount.label))).size === capital.length;
  return distinct && parts.every((part) => part !== undefined) ? { name, above: parts, below } : null;
}

function kindOf(label: string): string {
  if (CET1.test(label)) return 'Common Equity Tier 1';
  if (TIER_1.test(label)) return 'Tier 1';
  return TIER_2.test(label) ? 'Tier 2' : 'total';
}

/** Null unless the wording shows which amount divides which. */
function plainFraction(text: string, amounts: Amount[]): Fraction | null {
  const [first, second, third] = amounts;
  if (first === undefined || second === undefined || third !== undefined) return null;
  const name =
    /\b(?:the|our|its|my|their) ((?:(?!the |of |is )[a-z-]+ ){0,3}(?:ratio|margin))\b/i.exec(text)?.[1] ?? 'ratio';
  const between = text.slice(first.start + first.text.length, second.start);
  const divisor = /\b(\w+)[- ]to[- ](\w+) ratio/i.exec(text)?.[2];
  const isBase = ({ label }: Amount): boolean =>
    divisor ? overlap(terms(divisor), label) > 0 : USUAL_BASE.test(label);
  const inOrder = { name, above: [first], below: second };
  const reversed = { name, above: [second], below: first };
  if (/\b(?:percent(?:age)?|share|proportion) of $/i.test(text.slice(0, first.start))) return reversed;
  if (/^ ?(?:to|over|out of|[/:÷]|divided by|(?:is what|as an?) \w+ of) ?$/i.test(between)) return inOrder;
  if (isBase(first) !== isBase(second)) return isBase(second) ? inOrder : reversed;
  return /\b(?:out of|over)\b/i.test(between) || /\bratio (?:of|between|for)\b/i.test(text) ? inOrder : null;
}
