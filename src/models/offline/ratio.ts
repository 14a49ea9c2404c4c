import { readDigits } from '../../domain/numbers.js';
import { readPassages } from '../markup.js';
import { type Amount, amountsIn } from './amounts.js';
import { chooseExcerpts } from './choose.js';
import { fractionIn } from './fraction.js';
import { quoteAll } from './quote.js';
import { couldNot, paragraphs, type Query, type Result, type Script, type Use } from './script.js';
import { overlap, terms } from './words.js';

const ASKS_FOR_VERDICT =
  /\b(?:meets?|minimum|maximum|limit|threshold|require\w*|compl(?:y|ian\w+)|enough|breach\w*|ok|okay)\b/i;
const A_CHANGE = /\b(?:by|grow\w*|rises?|falls?|drops?|increas\w+|decreas\w+|loses?)\s*$/i;
const MIXED_UNITS =
  'Only some of those amounts have a unit, so I cannot divide them safely. Please give each its unit.';

/** Divides amounts that the asker gave, and looks up any threshold rather than trusting it. */
export function* ratio({ text }: Query): Script<string | null> {
  const amounts = amountsIn(text);
  const fraction = fractionIn(
    text,
    amounts.filter((amount) => !amount.percent),
  );
  if (fraction === null) return null;
  const { name, above, below } = fraction;
  if (above.some((amount) => amount.scaled !== below.scaled)) return MIXED_UNITS;
  const threshold = amounts.findLast(({ percent, start }) => percent && !A_CHANGE.test(text.slice(0, start)));
  const unused = amounts.filter((amount) => ![...above, below, threshold].includes(amount));
  const numerator = above.map((amount) => amount.text).join(' + ');
  const working = `${above.length > 1 ? `(${numerator})` : numerator} ÷ ${below.text}`;
  const query = `${/\b(?:max|cap\b|ceiling)/i.test(text) ? 'maximum' : 'minimum'} ${name}`;

  const plain = /\b(?:decimal|plain|multiple|current ratio|quick ratio)\b/i.test(text);
  const args = {
    numerator: asArgument(numerator),
    denominator: asArgument(below.text),
    ...(plain && { as_percent: false }),
  };
  const calls: Use[] = [{ tool: 'calculate_ratio', args }];
  if (threshold || ASKS_FOR_VERDICT.test(text)) calls.push({ tool: 'search_documents', args: { query } });
  if (threshold) calls.push({ tool: 'calculate', args: { expression: `${working} >= ${threshold.text}` } });
  const [value, search, comparison] = yield calls;
  if (value.isError) return couldNot('work out that ratio', value);

  const side = comparison?.text === 'true' ? 'at or above' : 'below';
  const verdict = comparison?.isError === false ? ` That is ${side} the ${threshold?.text} that you gave.` : '';
  return paragraphs(
    `The ${name} is **${value.text}** (${working}).${verdict}`,
    unused.length > 0 &&
      `I have not allowed for the ${unused.map((amount) => amount.text).join(' or the ')} in your question.`,
    search && ownThreshold(query, search, threshold),
  );
}

/** What the documents themselves set. */
function ownThreshold(query: string, search: Result, given: Amount | undefined): string {
  if (search.isError) return couldNot('look up the threshold', search);
  const { excerpts } = chooseExcerpts(query, readPassages(search.text));
  const rule = excerpts.find((excerpt) => /\d ?(?:%|per ?cent)/.test(excerpt.text));
  if (rule === undefined) return 'I found no such threshold in the documents.';
  const agrees = given === undefined || overlap(terms(given.text).slice(0, 1), rule.text) > 0;
  const lead = agrees
    ? 'On the threshold, the closest passage is:'
    : 'Check your threshold, since this passage gives another:';
  return paragraphs(lead, quoteAll([rule]));
}

/** A plain number goes as a number, as a language model would send it. */
function asArgument(amount: string): number | string {
  const value = /^[\d,.]{1,15}$/.test(amount) ? readDigits(amount) : null;
  return value?.toNumber() ?? amount;
}
