import { PlainError } from '../../domain/errors.js';
import { FUNCTION_NAMES } from './functions.js';
import { type DateToken, type NumberToken, type Token, tokenise } from './tokens.js';

export type Operator = '+' | '-' | '*' | '/' | '^';

export type Term =
  | NumberToken
  | DateToken
  | { type: 'negative' | 'bracket' | 'percent'; inner: Term }
  | { type: 'operation'; operator: Operator; left: Term; right: Term }
  | { type: 'call'; name: string; terms: Term[] };

const COMPARATORS = ['<', '<=', '>', '>=', '=', '!='] as const;
export type Comparator = (typeof COMPARATORS)[number];

export type Expression = Term | { type: 'comparison'; comparator: Comparator; left: Term; right: Term };

const LONGEST = 4000;
const DEEPEST = 100;

export function parse(expression: string): Expression {
  if (expression.length > LONGEST)
    throw new PlainError(`The expression is too long: the limit is ${LONGEST} characters.`);
  const tokens = tokenise(expression);
  if (tokens.length === 0) throw new PlainError('The expression is empty.');
  return new Parser(tokens).expression();
}

/** Recursive descent: one method a level of precedence, loosest first. */
class Parser {
  private at = 0;
  private depth = 0;

  constructor(private readonly tokens: readonly Token[]) {}

  expression(): Expression {
    const left = this.sum();
    const comparator = this.take(...COMPARATORS);
    const whole: Expression = comparator ? { type: 'comparison', comparator, left, right: this.sum() } : left;
    if (this.take(...COMPARATORS)) throw new PlainError('Make one comparison at a time.');
    if (this.at < this.tokens.length) throw this.unexpected();
    return whole;
  }

  private sum(): Term {
    let left = this.product();
    for (let operator = this.take('+', '-'); operator; operator = this.take('+', '-')) {
      left = { type: 'operation', operator, left, right: this.product() };
    }
    // "21 days after 15 March 2027"
    const relation = left.type === 'number' && left.unit ? this.take('after', 'from', 'before') : null;
    if (!relation) return left;
    return { type: 'operation', operator: relation === 'before' ? '-' : '+', left: this.sum(), right: left };
  }

  private product(): Term {
    let left = this.signed();
    for (;;) {
      const operator = this.take('*', '/') ?? (this.take('of') && '*') ?? this.impliedTimes(left);
      if (!operator) return left;
      left = { type: 'operation', operator, left, right: operator === '/' ? this.divisor() : this.signed() };
    }
  }

  /** "10% of 200" is one amount, while "1/2 of 200" is a half of it. */
  private divisor(): Term {
    const left = this.signed();
    const isRate = left.type === 'percent' || (left.type === 'number' && left.unit === '%');
    return isRate && this.take('of') ? { type: 'operation', operator: '*', left, right: this.divisor() } : left;
  }

  private impliedTimes(left: Term): '*' | null {
    if (!this.sees('(')) return null;
    if (left.type === 'operation' && left.operator === '/') {
      throw new PlainError('A bracket straight after a division is ambiguous. Write * before it, or add brackets.');
    }
    return '*';
  }

  private signed(): Term {
    if (++this.depth > DEEPEST) throw new PlainError(`The expression is nested too deeply: the limit is ${DEEPEST}.`);
    const sign = this.take('-', '+');
    const inner = sign ? this.signed() : this.power();
    this.depth--;
    return sign === '-' ? { type: 'negative', inner } : inner;
  }

  private power(): Term {
    const left = this.atom();
    return this.take('^') ? { type: 'operation', operator: '^', left, right: this.signed() } : left;
  }

  private atom(): Term {
    const token = this.tokens[this.at];
    if (token && token.type !== 'symbol') {
      this.at++;
      return token;
    }
    const name = this.take(...FUNCTION_NAMES);
    if (name) return { type: 'call', name, terms: this.argumentsOf(name) };
    this.expect('(');
    const bracket: Term = { type: 'bracket', inner: this.sum() };
    this.expect(')');
    return this.take('%') ? { type: 'percent', inner: bracket } : bracket;
  }

  private argumentsOf(name: string): Term[] {
    if (name.endsWith('days') && !this.sees('(')) return this.datesInWords();
    if (!this.take('(')) throw new PlainError(`${name} needs brackets, as in ${name}(…).`);
    const terms = [this.sum()];
    while (this.take(',')) terms.push(this.sum());
    this.expect(')');
    return terms;
  }

  /** "days between A and B", or "days from A to B". */
  private datesInWords(): Term[] {
    this.take('from');
    const first = this.signed();
    if (!this.take('and', 'to')) throw new PlainError('Write "days between DATE and DATE", or days(DATE, DATE).');
    return [first, this.signed()];
  }

  private sees(name: string): boolean {
    const token = this.tokens[this.at];
    return token?.type === 'symbol' && token.name === name;
  }

  private take<Name extends string>(...names: readonly Name[]): Name | null {
    const name = names.find((candidate) => this.sees(candidate)) ?? null;
    if (name) this.at++;
    return name;
  }

  private expect(name: '(' | ')'): void {
    if (this.take(name)) return;
    if (this.at < this.tokens.length) throw this.unexpected();
    throw new PlainError(name === ')' ? 'A bracket is not closed.' : 'The expression ends where a number should be.');
  }

  private unexpected(): PlainError {
    const [previous, token] = [this.tokens[this.at - 1], this.tokens[this.at]];
    if (token?.type !== 'symbol') {
      const hint = previous?.text.endsWith('%') ? ' % means per cent, never a remainder.' : '';
      return new PlainError(`An operator is missing between "${previous?.text}" and "${token?.text}".${hint}`);
    }
    const hint = /^\p{L}/u.test(token.text) ? ` Use numbers, + - * / ^ and ${FUNCTION_NAMES.join(', ')}.` : '';
    const place = previous ? `after "${previous.text}"` : 'at the start';
    return new PlainError(`Cannot read "${token.text}" ${place}.${hint}`);
  }
}
