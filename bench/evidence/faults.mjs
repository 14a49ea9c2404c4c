// One fault each. A fault returns the parts that it changes, or nothing where the draft has no such part.
import { cite } from './drafts.mjs';

function withDigitChanged(text, random) {
  const digit = random.pick([...text.matchAll(/\d/g)]);
  if (!digit)
    return text.replace(
      /^[a-z -]+?(?= (?:per|days|work|bus|months|years|hours))/,
      random.pick(['eight', 'nine', 'forty']),
    );
  const leads = !/[\d.,]/.test(text[digit.index - 1] ?? '');
  const other = random.pick([...(leads ? '123456789' : '0123456789')].filter((each) => each !== digit[0]));
  return text.slice(0, digit.index) + other + text.slice(digit.index + 1);
}

const UNIT_SWAPS = [
  [/ ?(?:%|per ?cent)/, [' basis points', ' times']],
  [/basis points/, ['per cent']],
  [/(?:working|business) days/, ['days', 'weeks']],
  [/(?<!working |business )days/, ['months', 'weeks', 'working days']],
  [/months/, ['days', 'years']],
  [/years?/, ['months']],
  [/hours/, ['days']],
  [/thousand/, ['million']],
  [/million|mn/, ['billion', 'thousand']],
  [/billion|bn/, ['million']],
  [/lakh/, ['crore']],
  [/crore|cr\b/, ['lakh', 'million']],
  [/^\$/, ['€', '£']],
  [/^₹/, ['$']],
];

function withUnitChanged(figure, random) {
  const swap = random.pick(UNIT_SWAPS.filter(([unit]) => unit.test(figure)));
  return swap && figure.replace(swap[0], () => random.pick(swap[1]));
}

function withWordChanged(quotation, random) {
  const words = quotation.split(' ');
  const inner = words.flatMap((word, at) =>
    /^[a-z]+$/.test(word) && !words.slice(Math.max(0, at - 1), at + 2).includes('…') && at > 0 && at < words.length - 1
      ? [at]
      : [],
  );
  const at = random.pick(inner);
  if (at === undefined) return undefined;
  const opposite = { shall: 'may', may: 'shall', must: 'may', and: 'or', or: 'and' }[words[at]] ?? 'only';
  return words.toSpliced(at, 1, ...random.pick([[], ['not', words[at]], [opposite]])).join(' ');
}

/** `shown` holds the other pages that the search returned. The first seven kinds make up the headline figure. */
export const FAULTS = {
  digit: ({ figure }, random) => figure && { figure: withDigitChanged(figure, random) },
  unit: ({ figure }, random) => {
    const changed = figure && withUnitChanged(figure, random);
    return changed && { figure: changed };
  },
  'page, not returned': ({ page }, random) => ({ citation: cite({ ...page, page: page.page + 3 + random.below(9) }) }),
  'page, also returned': ({ page, shown }, random) => ({
    citation: cite(random.pick(shown.filter(({ doc }) => doc === page.doc))),
  }),
  'document, not returned': ({ page }) => ({ citation: cite({ ...page, doc: `2015_${page.doc}` }) }),
  'document, also returned': ({ page, shown }, random) => ({
    citation: cite(random.pick(shown.filter(({ doc }) => doc !== page.doc))),
  }),
  quotation: ({ quotation }, random) => {
    const changed = quotation && withWordChanged(quotation, random);
    return changed && { quotation: changed };
  },
  'calculation input': ({ input, result }, random) => {
    const changed = input && withDigitChanged(input, random);
    return changed && { input: changed, figure: result(changed) };
  },
  'citation left out': () => ({ citation: '' }),
};

export const HEADLINE_FAULTS = Object.keys(FAULTS).slice(0, 7);
