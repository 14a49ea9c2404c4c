import { readDigits } from '../../domain/numbers.js';
import { couldNot, paragraphs, type Script, type Use, wordsBeyond } from './script.js';
import { quoteBest } from './search.js';
import { NUMBER } from './sums.js';

export interface Ratio {
  name: string;
  /** Each amount as the asker wrote it, by the pattern of its label. */
  amounts: Record<string, string>;
  /** The labels whose amounts are added, and the one that they are divided by. */
  above: string[];
  below: string;
  threshold: string | undefined;
  asksForVerdict: boolean;
}

const CET1 = '(?:cet[- ]?1|common equity tier[- ]?1)(?: capital)?';
const TIER_1 = 'tier[- ]?(?:1|i)(?: capital)?';
const TIER_2 = 'tier[- ]?(?:2|ii)(?: capital)?';
const CAPITAL = '(?:total )?capital';
const RWA = '(?:total )?(?:risk[- ]?weighted assets|rwas?)';
/** The narrowest first, since "Tier 1 capital" holds "capital". */
const CAPITAL_LABELS = [CET1, TIER_1, TIER_2, CAPITAL, RWA];
const TOTAL_RATIO = /\b(?:capital adequacy|total capital ratio|crar|car)\b/i;

const ASKS_FOR_THE_RULE = /\bwhat(?:['’]s| is) (?:the|our) (?:required|minimum)\b/i;
const VERDICT = 'meet meets met minimum min required requirement threshold compliant comply enough above below ok okay';
const KNOWN = `${VERDICT} ratio calculate compute work out and with against of for on if given suppose we us my i it its that
  this their bank has have had hold holds does do whether would be at least check regulatory percentage as then`;

const PLAIN_RATIOS = [
  '(?:the )?ratio (?:of|between) (?<above>#) (?:to|and) (?<below>#)',
  'percent(?:age)? of (?<below>#) is (?<above>#)',
  '(?<above>#) (?:is what|as an?) percent(?:age)? of (?<below>#)',
  '(?<above>#) out of (?<below>#) as an? percent(?:age)?',
].map((words) => new RegExp(words.replaceAll('#', NUMBER), 'iu'));

/** Null unless each word and amount has a part in one ratio. A follow-up may only give new values for the earlier one's. */
export function readRatio(question: string, earlier: Ratio | null): Ratio | null {
  if (ASKS_FOR_THE_RULE.test(question)) return null;
  const [named = '', top, bottom] = /\b([a-z]+?)s?[- ]to[- ]([a-z]+?)s? ratio/i.exec(question) ?? [];
  const labels = top ? [`${top}s?`, `${bottom}s?`] : CAPITAL_LABELS;
  const read = readAmounts(question.replace(named, ' '), labels);
  const parts = read && (top ? { name: named, above: [`${top}s?`], below: `${bottom}s?` } : capitalParts(read));
  if (read && parts && [...parts.above, parts.below].every((label) => label in read.amounts)) {
    const rest = read.rest.replace(
      new RegExp(`${TOTAL_RATIO.source}|(?:${CAPITAL_LABELS.join('|')}) ratio|enough capital`, 'gi'),
      ' ',
    );
    return wordsBeyond(KNOWN, rest).length === 0 ? { ...read, ...parts } : null;
  }
  return readPlainRatio(question) ?? (earlier && changeRatio(earlier, question));
}

function readPlainRatio(question: string): Ratio | null {
  const match = PLAIN_RATIOS.map((form) => form.exec(question)).find(Boolean);
  if (!match?.groups || wordsBeyond('calculate compute', question.replace(match[0], ' ')).length > 0) return null;
  const amounts = { ...match.groups };
  return { name: 'ratio', amounts, above: ['above'], below: 'below', threshold: undefined, asksForVerdict: false };
}

function changeRatio(earlier: Ratio, question: string): Ratio | null {
  const read = readAmounts(question, [...new Set([...CAPITAL_LABELS, ...Object.keys(earlier.amounts)])]);
  if (read === null || wordsBeyond(`${KNOWN} instead`, read.rest).length > 0) return null;
  const changed = Object.keys(read.amounts);
  if (changed.some((label) => ![...earlier.above, earlier.below].includes(label))) return null;
  if (changed.length === 0 && read.threshold === undefined && !read.asksForVerdict) return null;
  return {
    ...earlier,
    amounts: { ...earlier.amounts, ...read.amounts },
    asksForVerdict: read.asksForVerdict,
    threshold: read.threshold ?? earlier.threshold,
  };
}

type Amounts = Pick<Ratio, 'amounts' | 'threshold' | 'asksForVerdict'> & { rest: string };

/** Takes out "capital of 900", "900 in capital" and one percentage. Null if a label has two amounts. */
function readAmounts(question: string, labels: readonly string[]): Amounts | null {
  const percent = /(?<![\d.,-])\d+(?:\.\d+)? ?(?:%|per ?cent\b)/i;
  let rest = question.replace(percent, ';');
  const amounts: Record<string, string> = {};
  const link = '(?: (?:of|is|are|was|were|at|stands? at)| ?[=:])? ?';
  for (const form of [String.raw`\b@${link}(?<![\d.])(#)`, String.raw`(?<![\w.,-])(#) (?:of |in )?@\b`]) {
    for (const label of labels) {
      const match = new RegExp(
        form.replace('@', label).replace('#', () => NUMBER),
        'iu',
      ).exec(rest);
      if (match?.[1] === undefined) continue;
      if (label in amounts) return null;
      amounts[label] = match[1];
      rest = rest.replace(match[0], ';');
    }
  }
  const asksForVerdict = wordsBeyond(VERDICT, rest).length < wordsBeyond('', rest).length;
  return { amounts, threshold: percent.exec(question)?.[0], asksForVerdict, rest };
}

/** The ratio that is asked for, or else the only one that the amounts allow. */
function capitalParts({ amounts, rest }: Amounts): Pick<Ratio, 'name' | 'above' | 'below'> | null {
  const total = { name: 'capital adequacy ratio', above: CAPITAL in amounts ? [CAPITAL] : [TIER_1, TIER_2] };
  const narrow = [
    { name: 'Common Equity Tier 1 ratio', above: [CET1] },
    { name: 'Tier 1 capital ratio', above: [TIER_1] },
    { name: 'Tier 2 capital ratio', above: [TIER_2] },
  ];
  const asked = narrow.filter(({ above }) => new RegExp(`\\b${above[0]}\\b`, 'i').test(rest));
  const [only, ...others] = [...asked, ...(TOTAL_RATIO.test(rest) ? [total] : [])];
  const possible = [total, ...narrow].filter(({ above }) => above.every((label) => label in amounts));
  const chosen = only ?? (possible[0] === total || possible.length === 1 ? possible[0] : undefined);
  return chosen && others.length === 0 ? { ...chosen, below: RWA } : null;
}

/** Divides the asker's amounts, and sets any threshold of theirs beside what the documents give. */
export function* answerRatio({ name, amounts, above, below, threshold, asksForVerdict }: Ratio): Script {
  const [denominator = '', ...parts] = [below, ...above].map((label) => amounts[label] ?? '');
  if (new Set([denominator, ...parts].map((amount) => /\d ?\p{L}/u.test(amount))).size > 1) {
    return 'I cannot divide those amounts, since only some have a unit. Please give each its unit.';
  }
  const currencies = [denominator, ...parts].flatMap(
    (amount) => /^[^\d.]+/.exec(amount)?.[0].trim().toLowerCase() ?? [],
  );
  if (new Set(currencies).size > 1)
    return 'I cannot divide those amounts. Please give them in one currency, written one way.';
  const numerator = parts.join(' + ');
  const working = `${parts.length > 1 ? `(${numerator})` : numerator} ÷ ${denominator}`;
  const query = `minimum ${name}`;
  const plain = (amount: string) => (/^[\d,.]{1,15}$/.test(amount) && readDigits(amount)?.toNumber()) || amount;
  const calls: Use[] = [
    { tool: 'calculate_ratio', args: { numerator: plain(numerator), denominator: plain(denominator) } },
  ];
  if (threshold || asksForVerdict) calls.push({ tool: 'search_documents', args: { query } });
  if (threshold) calls.push({ tool: 'calculate', args: { expression: `${working} >= ${threshold}` } });
  const [value, search, comparison] = yield calls;
  if (value.isError) return couldNot('work out that ratio', value);

  const side = comparison?.text === 'true' ? 'at or above' : 'below';
  const isRoundedUp = side === 'below' && Number.parseFloat(value.text) >= Number.parseFloat(threshold ?? '');
  const compared =
    comparison?.isError === false
      ? ` ${isRoundedUp ? 'Before rounding, that' : 'That'} is ${side} the ${threshold} that you gave.`
      : '';
  const rule = search && quoteBest(query, search.text, 1, /\d ?(?:%|per ?cent)/);
  return paragraphs(
    `The ${name} is **${value.text}** (${working}).${compared}`,
    search?.isError && couldNot('look up the threshold', search),
    search?.isError === false && !rule && 'I could not find a threshold for it in the documents.',
    rule && `I searched the documents for the threshold. Please check it against the top result:\n\n${rule}`,
  );
}
