// Faithful drafts. Each is a function of the parts that a fault may change: its figure, citation, quotation and input.
import { calculate } from '../../dist/tools/calculator/calculate.js';
import { factsOf, plain, restate, reword, rowsOf, sentencesOf, topicOf } from './facts.mjs';

export const cite = ({ doc, page }) => `[${doc} p.${page}]`;
const numeric = (text) => Number(text.replaceAll(',', ''));

function cited(sentence, citation, random) {
  return random.pick([
    () => `${sentence} ${citation}.`,
    () => `${sentence}. ${citation}`,
    () => `According to ${citation}, ${sentence}.`,
    () => `Here is what I found:\n\n- ${sentence} ${citation}`,
    () => `${sentence}.\n\nSource: ${citation}`,
  ])();
}

/** A style that says one fact from a page's prose. */
function prose(say, fits = () => true) {
  return (page, random) => {
    const fact = random.pick(factsOf(page).filter(fits));
    return fact && say(fact, random);
  };
}

function tabular(say) {
  return (page, random) => {
    const row = random.pick(rowsOf(page));
    return row && say(row, random);
  };
}

function retold(fact, figure) {
  return {
    figure,
    write: (parts, random) => cited(reword(fact.before) + parts.figure + reword(fact.after), parts.citation, random),
  };
}

function quoted(quotation, figure) {
  const write = (parts, random) => {
    const words = figure ? parts.quotation.replace(figure, () => parts.figure) : parts.quotation;
    return random.pick([
      `It says: "${words}" ${parts.citation}.`,
      `“${words}.” ${parts.citation}`,
      `> ${words}.\n\n${parts.citation}`,
    ]);
  };
  return { quotation, figure, write };
}

export const STYLES = {
  paraphrase: prose((fact) => retold(fact, fact.text)),
  'units and number words': prose((fact, random) => retold(fact, restate(fact, random))),
  'terse answer': prose((fact, random) => {
    const topic = topicOf(fact, random);
    return {
      figure: restate(fact, random),
      write: ({ figure, citation }) => `On ${topic}, the answer is **${figure}** ${citation}.`,
    };
  }),
  quotation: prose((fact) => quoted(fact.before + fact.text + fact.after, fact.text)),
  'quotation with an ellipsis': (page, random) => {
    const words = random.pick(sentencesOf(page).filter((sentence) => sentence.length > 150))?.split(' ');
    return words && quoted(`${words.slice(0, 8).join(' ')} … ${words.slice(-8).join(' ')}`);
  },
  'no figure': (page, random) => {
    const sentence = random.pick(sentencesOf(page).filter((each) => !/\d/.test(each)));
    return sentence && { write: (parts, choices) => cited(reword(sentence), parts.citation, choices) };
  },
  table: tabular(({ label, amounts, scale }, random) => ({
    figure: `$${random.pick(amounts)} ${scale}`,
    write: ({ figure, citation }, choices) =>
      choices.pick([
        `${label} came to ${figure} ${citation}.`,
        `| Item | Amount |\n|---|---|\n| ${label} | ${figure} |\n\n${citation}`,
      ]),
  })),
  rounding: tabular(({ label, amounts, scale }, random) => {
    const places = 1 + random.below(2);
    const rounded = (Math.round(numeric(amounts[0]) / 10 ** (3 - places)) / 10 ** places).toFixed(places);
    const hedge = random.pick(['', 'about ', 'roughly ']);
    const figure = `$${rounded} ${scale === 'million' ? 'billion' : 'million'}`;
    return { figure, write: (parts) => `${label} stood at ${hedge}${parts.figure} ${parts.citation}.` };
  }),
  calculation: tabular(({ label, amounts: [now, then], scale }, random) => {
    const [expression, say] = random.pick([
      [(input) => `${input} - ${then}`, (value) => `$${plain(Math.abs(value))} ${scale}`],
      [(input) => `(${input} - ${then}) / ${then}`, (value) => `${Number(Math.abs(value * 100).toPrecision(3))}%`],
      [(input) => `round((${input} / ${then} - 1) * 100, 2)`, (value) => `${Math.abs(value)}%`],
    ]);
    const result = (input) => say(Number(calculate(expression(input))));
    const write = ({ figure, citation }, choices) =>
      choices.pick([
        `${label} moved by ${figure} ${citation}.`,
        `${label} went from $${then} ${scale} to $${now} ${scale} ${citation}. That is a change of ${figure}.`,
      ]);
    return { figure: result(now), input: now, expression, result, write };
  }),
  "calculation on the asker's figure": prose(
    (fact, random) => {
      const amount = 137 + random.below(9000);
      const expression = (input) => `${amount} * ${input}%`;
      const result = (input) => `₹${plain(Number(calculate(expression(input))))} crore`;
      const rule = reword(fact.before + fact.text + fact.after);
      const write = ({ figure, citation }) =>
        `${rule} ${citation}. On your ₹${plain(amount)} crore, that comes to ${figure}.`;
      const input = String(fact.value);
      return {
        question: `What would that be on ₹${amount} crore?`,
        figure: result(input),
        input,
        expression,
        result,
        write,
      };
    },
    ({ kind, value }) => kind === 'percent' && value > 0,
  ),
  'several sources': (page, random, others) => {
    const first = STYLES['units and number words'](page, random);
    const other = others.find((each) => factsOf(each).length > 0);
    if (!first || !other) return undefined;
    const fact = random.pick(factsOf(other));
    const second = `${reword(fact.before)}${restate(fact, random)}${reword(fact.after)} ${cite(other)}.`;
    return { ...first, write: (parts, choices) => `${second}\n\n${first.write(parts, choices)}` };
  },
};
