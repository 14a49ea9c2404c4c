import { readDigits } from '../../domain/numbers.js';
import { readPassages } from '../markup.js';
import { type Amount, amountsIn } from './amounts.js';
import { chooseExcerpts } from './choose.js';
import { quoteAll } from './quote.js';
import { couldNot, paragraphs, type Query, type Result, type Script, type Use } from './script.js';
import { overlap, terms } from './words.js';

const ASKS_FOR_RATIO = /\b(?:ratio|crar|adequacy|margin|proportion|(?:what|as an?) (?:percent(?:age)?|share))\b/i;
const ASKS_FOR_VERDICT =
  /\b(?:meets?|minimum|maximum|limit|threshold|require\w*|compl(?:y|ian\w+)|enough|breach\w*|ok|okay)\b/i;
const RISK_WEIGHTED = /risk[- ]?weighted|\brwas?\b/i;
const USUAL_BASE = /\b(?:assets|revenues?|sales|turnover|exposures?|deposits|liabilities|outflows)\b/i;
const CET1 = /\bcet[- ]?1\b|common equity/i;
const TIER_1 = /\btier[- ]?(?:1|i|one)\b/i;
const TIER_2 = /\btier[- ]?(?:2|ii|two)\b/i;

interface Fraction {
  name: string;
  /** Added together. */
  above: Amount[];
  below: Amount;
}

/** Divides amounts that the asker gave, and looks up any threshold rather than trusting it. */
export function* ratio({ text }: Query): Script<string | null> {
  const amounts = amountsIn(text);
  const sums = amounts.filter((amount) => !amount.percent);
  const fraction = capitalFraction(text, sums) ?? (ASKS_FOR_RATIO.test(text) ? plainFraction(text, sums) : null);
  if (fraction === null) return null;
  const { name, above, below } = fraction;
  if (above.some((amount) => amount.scaled !== below.scaled)) {
    return 'Only some of those amounts have a unit, so I cannot divide them safely. Please give each its unit.';
  }
  const numerator = above.map((amount) => amount.text).join(' + ');
  const working = `${above.length > 1 ? `(${numerator})` : numerator} ÷ ${below.text}`;
  const threshold = amounts.findLast((amount) => amount.percent)?.text;
  const args = { numerator: asArgument(numerator), denominator: asArgument(below.text) };
  const plain = /\b(?:decimal|plain|multiple|current ratio|quick ratio)\b/i.test(text);
  const query = `${/\b(?:max|cap\b|ceiling)/i.test(text) ? 'maximum' : 'minimum'} ${name}`;

  const calls: Use[] = [{ tool: 'calculate_ratio', args: plain ? { ...args, as_percent: false } : args }];
  if (threshold || ASKS_FOR_VERDICT.test(text)) calls.push({ tool: 'search_documents', args: { query } });
  if (threshold) calls.push({ tool: 'calculate', args: { expression: `${working} >= ${threshold}` } });
  const [value, search, comparison] = yield calls;
  if (value === undefined || value.isError)
    return couldNot('work out that ratio', value ?? { text: '', isError: true });

  const side = comparison?.text === 'true' ? 'at or above' : 'below';
  const verdict = comparison?.isError === false ? ` That is ${side} the ${threshold} that you gave.` : '';
  return paragraphs(
    `The ${name} is **${value.text}** (${working}).${verdict}`,
    search && rule(query, search, threshold),
  );
}

/** What the documents themselves set. */
function rule(query: string, search: Result, threshold: string | undefined): string {
  if (search.isError) return couldNot('look up the threshold', search);
  const excerpts = chooseExcerpts(`what percentage is the ${query}`, readPassages(search.text)).filter((excerpt) =>
    /\d ?(?:%|per ?cent)/.test(excerpt.text),
  );
  const first = excerpts.slice(0, 1);
  if (first.length === 0) return 'I found no such threshold in the documents.';
  const agrees = threshold === undefined || overlap(terms(threshold).slice(0, 1), first[0]?.text ?? '') > 0;
  const lead = agrees
    ? 'On the threshold, the closest passage is:'
    : 'Check your threshold, since this passage gives another:';
  return paragraphs(lead, quoteAll(first));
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

/** A plain number goes as a number, as a language model would send it. */
function asArgument(amount: string): number | string {
  const value = /^[\d,.]{1,15}$/.test(amount) ? readDigits(amount) : null;
  return value?.toNumber() ?? amount;
}
