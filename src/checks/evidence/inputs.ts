import { type Expression, type Operator, parse, type Term } from '../../tools/calculator/parse.js';
import type { DateToken, NumberToken } from '../../tools/calculator/tokens.js';

/** A number or date typed into a calculation, and the part that it plays there. */
export interface Input {
  token: NumberToken | DateToken;
  /** A `count` divides a sum of that many terms, as in an average; a `percentage` is the 100 in a / b * 100. */
  role: 'factor' | 'term' | 'count' | 'percentage';
}

export function inputsOf(expression: string): Input[] {
  return inputsIn(parse(expression), 'term');
}

function inputsIn(term: Expression, role: Input['role']): Input[] {
  switch (term.type) {
    case 'number':
    case 'date':
      return [{ token: term, role }];
    case 'bracket':
    case 'negative':
    case 'percent':
      return inputsIn(term.inner, role);
    case 'call':
      // The places to round to are not an amount.
      return term.terms.slice(0, term.name === 'round' ? 1 : undefined).flatMap((inner) => inputsIn(inner, 'term'));
    case 'comparison':
      return [...inputsIn(term.left, 'term'), ...inputsIn(term.right, 'term')];
    case 'operation': {
      const part = term.operator === '+' || term.operator === '-' ? 'term' : 'factor';
      return [
        ...inputsIn(term.left, part),
        ...inputsIn(term.right, fixedRole(term.left, term.operator, term.right) ?? part),
      ];
    }
  }
}

function fixedRole(left: Term, operator: Operator, right: Term): Input['role'] | null {
  if (right.type !== 'number' || right.unit !== null) return null;
  if (operator === '/' && right.value.equals(termsIn(left))) return 'count';
  return operator === '*' && right.value.equals(100) && left.type !== 'number' ? 'percentage' : null;
}

function termsIn(term: Term): number {
  if (term.type === 'bracket') return termsIn(term.inner);
  if (term.type === 'call' && term.name === 'sum') return term.terms.length;
  return term.type === 'operation' && term.operator === '+' ? termsIn(term.left) + termsIn(term.right) : 1;
}

const SCALE_CUE = /thousand|lakh|lac\b|million|crore|billion|trillion|\d ?(?:k|mn?|cr|bn)\b/i;

/** A factor that converts a unit needs no source, so long as the question or draft speaks of that unit. */
const CONVERSIONS: [factors: number[], cue: RegExp][] = [
  [[10, 1e3, 1e5, 1e6, 1e7, 1e9], SCALE_CUE],
  [[1e4], /basis point|bps?\b/i],
  [[12], /month|year|annu/i],
  [[360, 365, 366], /\bda(?:ys?|ily)\b|year|annu/i],
  [[30], /\bda(?:ys?|ily)\b.{0,200}month|month.{0,200}\bda(?:ys?|ily)\b/is],
  [[7, 52], /week/i],
  [[24, 60], /hour|minute/i],
  [[3, 4], /quarter|third|fourth|cube|triple/i],
  [[2, 0.5], /half|semi|twice|double|third|average|round trip|each way|square/i],
];

/** Part of the formula itself, so it is not put down to a page that happens to hold the same number. */
export function isStructural({ token, role }: Input): boolean {
  if (token.type === 'date' || token.unit !== null) return false;
  return role === 'count' || role === 'percentage' || token.value.isZero() || token.value.equals(1);
}

/** `spans` are the counts of years that the question covers, as in the root of a growth rate. */
export function isConstant(input: Input, cues: string, spans: readonly number[]): boolean {
  const { token, role } = input;
  if (token.type === 'date') return false;
  const value = token.value.toNumber();
  if (isStructural(input)) return true;
  // 100%, or one day to count both ends of a period or to find yesterday.
  if (token.unit !== null) return value === 1 && (token.unit === '%' || token.unit === 'day');
  if (role === 'factor' && spans.includes(value)) return true;
  if (value === 100) return role === 'factor' || /%|per ?cent/i.test(cues);
  return role === 'factor' && CONVERSIONS.some(([factors, cue]) => factors.includes(value) && cue.test(cues));
}
