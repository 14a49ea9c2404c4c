const SYMBOLS = new Map(
  Object.entries({
    times: '×',
    cdot: '×',
    div: '÷',
    approx: '≈',
    ge: '≥',
    geq: '≥',
    le: '≤',
    leq: '≤',
    pm: '±',
    quad: ' ',
    left: '',
    right: '',
  }),
);

const FORMULAS = [
  /\\\[((?:[^\\]|\\[^[\]]){1,2000})\\\]/,
  /\\\(((?:[^\\]|\\[^()]){1,2000})\\\)/,
  /\$\$((?:\\.|[^$\\]){1,2000})\$\$/,
  // A closing $ follows no space and precedes no digit, unlike money.
  /\$(?!\s)((?:\\.|[^$\n\\]){1,2000})(?<!\s)\$(?!\d)/,
];
/** Code comes first, so that it is passed over. */
const CODE_OR_FORMULA = new RegExp(`\`[^\`]+\`|(?<!\\\\)(?:${FORMULAS.map(({ source }) => source).join('|')})`, 'gs');
const STYLED = /\\(?:text|textbf|mathrm|mathbf|boxed)\{([^{}]*)\}/g;
const FRACTION = /\\[dt]?frac\{([^{}]*)\}\s*\{([^{}]*)\}/g;
const POWER = /\^\{([^{}]*)\}/g;
const MAX_NESTING = 8;

/** Slack does not render LaTeX, and the evidence check would misread 1{,}350. Anything beyond arithmetic is left. */
export function withoutLatex(text: string): string {
  return text.replace(CODE_OR_FORMULA, (whole: string, ...groups: (string | undefined)[]) => {
    const formula = groups.slice(0, FORMULAS.length).find((group) => group !== undefined);
    // Markdown escapes brackets in the same way.
    return formula && /\\[a-z%]|\{,\}|=/.test(formula) ? (plainFormula(formula) ?? whole) : whole;
  });
}

function plainFormula(formula: string): string | null {
  let text = formula
    .replaceAll('{,}', ',')
    .replace(/\\([a-z]+)/g, (command, name: string) => SYMBOLS.get(name) ?? command)
    .replace(/\\([%$&_])/g, '$1')
    .replace(/\\[,;: ]/g, ' ');
  for (let depth = 0; depth < MAX_NESTING && text.includes('{'); depth++) {
    text = text
      .replace(STYLED, '$1')
      .replace(POWER, (_, power: string) => `^${operand(power)}`)
      .replace(FRACTION, (_, above: string, below: string) => `(${operand(above)} ÷ ${operand(below)})`);
  }
  return /[\\{}]/.test(text) ? null : text.replace(/\s+/g, ' ').trim();
}

function operand(text: string): string {
  return /[-+×÷*/]/.test(text) ? `(${text.trim()})` : text.trim();
}
