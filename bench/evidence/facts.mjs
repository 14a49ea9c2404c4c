// Finds facts on a page and says them in other words. It shares no code with the check that it tests.

const WORDS = {
  2: 'two',
  3: 'three',
  4: 'four',
  5: 'five',
  6: 'six',
  7: 'seven',
  10: 'ten',
  12: 'twelve',
  14: 'fourteen',
  15: 'fifteen',
  20: 'twenty',
  21: 'twenty-one',
  25: 'twenty-five',
  30: 'thirty',
  45: 'forty-five',
  50: 'fifty',
  60: 'sixty',
  90: 'ninety',
  180: 'one hundred and eighty',
};
const VALUES = Object.fromEntries(Object.entries(WORDS).map(([value, word]) => [word, Number(value)]));
const NUMBER = `(?<![\\d.,(/-]|(?:ty|hundred|and) )(?<number>\\d+(?:,\\d+)*(?:\\.\\d+)?|\\b(?:${Object.values(WORDS).join('|')}))`;
const MONTHS = 'January|February|March|April|May|June|July|August|September|October|November|December';
const PATTERNS = {
  percent: new RegExp(`${NUMBER} ?(?:%|per ?cent\\b)`, 'g'),
  period: new RegExp(`${NUMBER} (?<unit>(?:working |business )?days|months|years|hours)\\b`, 'g'),
  money: new RegExp(`(?<sign>\\$|₹|Rs\\.?) ?${NUMBER} (?<unit>million|billion|lakh|crore)s?\\b`, 'g'),
  date: new RegExp(`(?<month>${MONTHS}) (?<number>\\d\\d?), (?<year>20\\d\\d)`, 'g'),
};

/** Each whole sentence of a page, on one line. */
export function sentencesOf(page) {
  return page.text
    .split(/\n\n|^.* \| .*$/m)
    .flatMap((paragraph) => paragraph.replace(/\s+/g, ' ').split(/(?<=[a-z)]{3}\.) (?=[A-Z])/))
    .map((sentence) => sentence.trim().replace(/^(?:[\d.]+|\(\w{1,4}\)) /, ''))
    .filter(
      (sentence) => /^[A-Z].{50,380}[a-z\d)%]\.$/.test(sentence) && !/["“”[\]]|www\.|https?:|\.com|@/.test(sentence),
    )
    .map((sentence) => sentence.slice(0, -1));
}

/** A sentence, split around one figure in it. */
export function factsOf(page) {
  return sentencesOf(page).flatMap((sentence) =>
    Object.entries(PATTERNS).flatMap(([kind, pattern]) =>
      [...sentence.matchAll(pattern)].map(({ 0: text, index, groups }) => ({
        ...groups,
        kind,
        text,
        value: VALUES[groups.number] ?? Number(groups.number.replaceAll(',', '')),
        before: sentence.slice(0, index),
        after: sentence.slice(index + text.length),
      })),
    ),
  );
}

/** Labelled rows of amounts, on a page that says what scale they are in. */
export function rowsOf(page) {
  const scales = new Set([...page.text.matchAll(/in (million|thousand)s/gi)].map(([, scale]) => scale.toLowerCase()));
  if (scales.size !== 1 || !page.text.includes('$')) return [];
  return page.text.split('\n').flatMap((line) => {
    const [label, ...cells] = line.split(' | ').map((cell) => cell.replace('$', '').trim());
    const amounts = cells.filter((cell) => /^\d{1,3}(?:,\d{3})+$/.test(cell));
    const isMoney = /^[A-Z][a-z][A-Za-z ,-]{6,60}$/.test(label) && !/shares|basic|diluted|member/i.test(label);
    return isMoney && amounts.length >= 2 && amounts[0] !== amounts[1]
      ? [{ label, amounts, scale: [...scales][0] }]
      : [];
  });
}

export const plain = (value) => Number(value.toPrecision(12)).toLocaleString('en-US', { maximumFractionDigits: 6 });

/** The same figure in another form: words for digits, another unit, another scale or another order. */
export function restate({ kind, value, unit, sign, month, year, text }, random) {
  const count = WORDS[value] && random.chance(0.5) ? WORDS[value] : plain(value);
  if (kind === 'date') return random.pick([`${value} ${month} ${year}`, `${month.slice(0, 3)} ${value}, ${year}`]);
  if (kind === 'percent')
    return random.pick([`${plain(value)}%`, `${count} per cent`, `${plain(value * 100)} basis points`]);
  if (kind === 'period') {
    if (unit === 'years' && random.chance(0.4)) return `${plain(value * 12)} months`;
    if (unit === 'months' && value % 12 === 0) return `${value / 12} ${value === 12 ? 'year' : 'years'}`;
    return `${count} ${unit.replace('working', 'business')}`;
  }
  const forms = {
    crore: [`₹${plain(value * 100)} lakh`, `INR ${plain(value * 10)} million`, `Rs. ${plain(value)} cr`],
    lakh: [`₹${Math.round(value * 1e5).toLocaleString('en-IN')}`, `${plain(value)} lakh rupees`],
    million: [`USD ${plain(value)} mn`, `$${plain(value)}m`, `${plain(value)} million dollars`],
    billion: [`$${plain(value * 1000)} million`, `US$${plain(value)}bn`],
  };
  return (sign === '$') === /illion/.test(unit) ? random.pick(forms[unit]) : text;
}

const SYNONYMS = Object.entries({
  'shall not': 'must not',
  'shall be': 'has to be',
  shall: 'must',
  should: 'is expected to',
  'at least': 'no less than',
  'not less than': 'at least',
  'not exceed': 'not go above',
  within: 'inside',
  'prior to': 'before',
  'in respect of': 'for',
  'in case of': 'for',
  'a period of': '',
  'due to': 'because of',
  primarily: 'mainly',
  increased: 'rose',
  decreased: 'fell',
  increase: 'rise',
  'compared to': 'against',
  approximately: 'about',
  We: 'The company',
  we: 'the company',
  our: 'its',
  Our: 'Its',
  submit: 'send',
  maintain: 'keep',
  ensure: 'make sure',
  banks: 'lenders',
  'listed entity': 'company',
  disclose: 'publish',
  'from the date of': 'of',
  eligible: 'allowed',
  'related to': 'tied to',
  required: 'needed',
  provide: 'give',
  such: 'that',
  recorded: 'booked',
  included: 'took in',
}).map(([from, to]) => [new RegExp(`\\b${from}\\b`, 'g'), to]);

export function reword(text) {
  return SYNONYMS.reduce((result, [from, to]) => result.replace(from, to), text).replace(/ {2,}/g, ' ');
}

/** Up to four of a sentence's longer words, out of order: all that a terse answer keeps of it. */
export function topicOf({ before, after }, random) {
  const words = [...new Set(`${before} ${after}`.toLowerCase().match(/\b[a-z]{6,}\b/g) ?? [])];
  const kept = words.filter((word) => !/illion|percent|crore|twe|thirty|fif|ninety|eight|seven|hundred/.test(word));
  const start = random.below(Math.max(1, kept.length - 3));
  return kept
    .slice(start, start + 4)
    .reverse()
    .join(' ');
}
