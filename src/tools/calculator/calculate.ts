import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';
import { call } from './functions.js';
import { type Comparator, type Operator, parse, type Term } from './parse.js';
import { amountOf, commonUnit, divide, type Quantity, raise, settled, withinRange } from './quantity.js';

const SHOWN_DIGITS = 20;
const DAY_MS = 86_400_000;

/** A plain decimal with no trailing zeros, or "true" or "false". Input that cannot be read throws a PlainError. */
export function calculate(expression: string): string {
  const tree = parse(expression);
  if (tree.type === 'comparison') return String(compare(tree.comparator, evaluate(tree.left), evaluate(tree.right)));
  const value = settled(amountOf(evaluate(tree)));
  const shown = value.abs().lessThan(1) ? value.toSignificantDigits(SHOWN_DIGITS) : value.toDecimalPlaces(SHOWN_DIGITS);
  return shown.toFixed();
}

function compare(comparator: Comparator, left: Quantity, right: Quantity): boolean {
  const order = settled(add('-', left, right).value).comparedTo(0);
  const outcomes = { '<': order < 0, '<=': order <= 0, '>': order > 0, '>=': order >= 0, '=': !order, '!=': !!order };
  return outcomes[comparator];
}

function evaluate(term: Term): Quantity {
  const { value, unit } = quantityOf(term);
  return { value: withinRange(value), unit };
}

function quantityOf(term: Term): Quantity {
  switch (term.type) {
    case 'number':
      return term;
    case 'date':
      return { value: new Exact(Date.UTC(term.date.year, term.date.month - 1, term.date.day) / DAY_MS), unit: 'date' };
    case 'bracket':
      return evaluate(term.inner);
    case 'percent':
      return { value: amountOf(evaluate(term.inner)).dividedBy(100), unit: '%' };
    case 'negative': {
      const inner = evaluate(term.inner);
      return { value: amountOf(inner).negated(), unit: inner.unit };
    }
    case 'call':
      return call(term.name, term.terms.map(evaluate));
    case 'operation': {
      const left = evaluate(term.left);
      refuseMarkUp(left, term.operator, term.right);
      return operate(term.operator, left, evaluate(term.right));
    }
  }
}

/** A desk calculator makes 200 + 10% 220 and a spreadsheet makes it 200.1. Beside a rate or a fraction it is plain. */
function refuseMarkUp(left: Quantity, operator: Operator, right: Term): void {
  if ((operator !== '+' && operator !== '-') || right.type !== 'number' || right.unit !== '%') return;
  if (left.unit === '%' || left.unit === 'date' || left.value.abs().lessThanOrEqualTo(1)) return;
  const amount = left.value.toSignificantDigits(SHOWN_DIGITS).toFixed();
  throw new PlainError(
    `"${amount} ${operator} ${right.text}" is ambiguous. Write ${amount} * (1 ${operator} ${right.text}) to change ` +
      `the amount by that share, or ${amount} ${operator} (${right.text}) for the bare fraction.`,
  );
}

function operate(operator: Operator, left: Quantity, right: Quantity): Quantity {
  if (operator === '+' || operator === '-') return add(operator, left, right);
  return { value: scale(operator, amountOf(left), amountOf(right)), unit: null };
}

function add(operator: '+' | '-', left: Quantity, right: Quantity): Quantity {
  if (operator === '-' && left.unit === 'date' && right.unit === 'date') {
    return { value: left.value.minus(right.value), unit: 'day' };
  }
  const value = operator === '+' ? amountOf(left).plus(amountOf(right)) : amountOf(left).minus(amountOf(right));
  return { value, unit: commonUnit([left, right]) };
}

function scale(operator: '*' | '/' | '^', left: Decimal, right: Decimal): Decimal {
  if (operator === '*') return left.times(right);
  return operator === '/' ? divide(left, right) : raise(left, right);
}
