import type { Decimal } from 'decimal.js';
import { DateTime } from 'luxon';
import { PlainError } from '../../domain/errors.js';
import type { Calendar } from '../../domain/research.js';
import { moveDate, toDay, toQuantity } from './dates.js';
import { call } from './functions.js';
import { type Comparator, type Operator, parse, type Term } from './parse.js';
import { amountOf, commonUnit, divide, type Quantity, raise, settled, withinRange } from './quantity.js';

const SHOWN_DIGITS = 20;

/**
 * A plain decimal with no trailing zeros, a date as YYYY-MM-DD, or "true" or "false". Input that cannot be read throws
 * a PlainError, as do working days with no calendar.
 */
export function calculate(expression: string, calendar?: Calendar): string {
  const tree = parse(expression);
  if (tree.type === 'comparison') {
    return String(compare(tree.comparator, evaluate(tree.left, calendar), evaluate(tree.right, calendar)));
  }
  const result = evaluate(tree, calendar);
  if (result.unit === 'date') return toDay(result).toFormat('yyyy-MM-dd');
  const value = settled(result.value);
  const shown = value.abs().lessThan(1) ? value.toSignificantDigits(SHOWN_DIGITS) : value.toDecimalPlaces(SHOWN_DIGITS);
  return shown.toFixed();
}

export function countsWorkingDays(expression: string): boolean {
  return /(?:working|business)[\s_]+day/i.test(expression);
}

function compare(comparator: Comparator, left: Quantity, right: Quantity): boolean {
  const order = settled(add('-', left, right).value).comparedTo(0);
  const outcomes = { '<': order < 0, '<=': order <= 0, '>': order > 0, '>=': order >= 0, '=': !order, '!=': !!order };
  return outcomes[comparator];
}

function evaluate(term: Term, calendar?: Calendar): Quantity {
  const { value, unit } = quantityOf(term, calendar);
  return { value: withinRange(value), unit };
}

function quantityOf(term: Term, calendar?: Calendar): Quantity {
  switch (term.type) {
    case 'number':
      return term;
    case 'date':
      return toQuantity(DateTime.utc(term.date.year, term.date.month, term.date.day));
    case 'bracket':
      return evaluate(term.inner, calendar);
    case 'percent':
      return { value: amountOf(evaluate(term.inner, calendar)).dividedBy(100), unit: '%' };
    case 'negative': {
      const inner = evaluate(term.inner, calendar);
      return { value: amountOf(inner).negated(), unit: inner.unit };
    }
    case 'call':
      return call(
        term.name,
        term.terms.map((inner) => evaluate(inner, calendar)),
        calendar,
      );
    case 'operation': {
      const left = evaluate(term.left, calendar);
      refuseMarkUp(left, term.operator, term.right);
      return operate(term.operator, left, evaluate(term.right, calendar), calendar);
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

function operate(operator: Operator, left: Quantity, right: Quantity, calendar?: Calendar): Quantity {
  if (operator !== '+' && operator !== '-') {
    return { value: scale(operator, amountOf(left), amountOf(right)), unit: null };
  }
  if (left.unit === 'date' && right.unit !== 'date') return moveDate(left, operator === '+' ? 1 : -1, right, calendar);
  if (right.unit === 'date' && operator === '+') return moveDate(right, 1, left, calendar);
  return add(operator, left, right);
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
