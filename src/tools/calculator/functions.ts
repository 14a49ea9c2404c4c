import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact, timesTenTo } from '../../domain/numbers.js';
import type { Calendar } from '../../domain/research.js';
import { countWorkingDays, toDay, toQuantity } from './dates.js';
import { amountOf, commonUnit, type Quantity, raise, settled } from './quantity.js';

type Formula = (quantities: Quantity[], calendar?: Calendar) => Quantity;

const MOST_PLACES = 20;

const FUNCTIONS: Record<string, Formula> = {
  sum: ofList((values) => Exact.sum(...values)),
  avg: ofList((values) => Exact.sum(...values).dividedBy(values.length)),
  min: ofListOrDates((values) => Exact.min(...values)),
  max: ofListOrDates((values) => Exact.max(...values)),
  abs: ofOne('abs', (value) => value.abs()),
  floor: ofOne('floor', (value) => settled(value).floor()),
  ceil: ofOne('ceil', (value) => settled(value).ceil()),
  sqrt: ofOne('sqrt', squareRoot),
  round,
  pow,
  days,
  working_days: (quantities, calendar) => countWorkingDays(...twoDates('working_days', quantities), calendar),
  month_end: endOf('month'),
  quarter_end: endOf('quarter'),
};

export const FUNCTION_NAMES = Object.keys(FUNCTIONS);

export function call(name: string, quantities: Quantity[], calendar?: Calendar): Quantity {
  const formula = FUNCTIONS[name];
  if (!formula) throw new PlainError(`There is no function called ${name}.`);
  return formula(quantities, calendar);
}

function ofList(combine: (values: Decimal[]) => Decimal): Formula {
  return (quantities) => ({ value: combine(quantities.map(amountOf)), unit: commonUnit(quantities) });
}

/** For "whichever is earlier". */
function ofListOrDates(pick: (values: Decimal[]) => Decimal): Formula {
  return (quantities) =>
    quantities.every(({ unit }) => unit === 'date')
      ? { value: pick(quantities.map(({ value }) => value)), unit: 'date' }
      : ofList(pick)(quantities);
}

function ofOne(name: string, change: (value: Decimal) => Decimal): Formula {
  return ([quantity, extra]) => {
    if (!quantity || extra) throw new PlainError(`${name} takes one value.`);
    return { value: change(amountOf(quantity)), unit: quantity.unit };
  };
}

function squareRoot(value: Decimal): Decimal {
  if (value.lessThan(0)) throw new PlainError('A negative number has no square root.');
  return value.sqrt();
}

/** Halves go away from zero, as in a spreadsheet. */
function round([quantity, precision, extra]: Quantity[]): Quantity {
  const places = precision ? amountOf(precision).toNumber() : 0;
  if (!quantity || extra || !Number.isInteger(places) || Math.abs(places) > MOST_PLACES) {
    throw new PlainError(
      `round takes a value and a whole number of places up to ${MOST_PLACES}, as in round(2.345, 2).`,
    );
  }
  const shifted = timesTenTo(settled(amountOf(quantity)), places);
  return { value: timesTenTo(shifted.round(), -places), unit: quantity.unit };
}

function pow([base, exponent, extra]: Quantity[]): Quantity {
  if (!base || !exponent || extra) throw new PlainError('pow takes two values, as in pow(1.05, 3).');
  return { value: raise(amountOf(base), amountOf(exponent)), unit: null };
}

/** Never negative, since spreadsheets and speech put the two dates in opposite orders. */
function days(quantities: Quantity[]): Quantity {
  const [first, second] = twoDates('days', quantities);
  return { value: second.value.minus(first.value).abs(), unit: 'day' };
}

function twoDates(name: string, [first, second, extra]: Quantity[]): [Quantity, Quantity] {
  if (first?.unit !== 'date' || second?.unit !== 'date' || extra) {
    throw new PlainError(`${name} takes two dates, as in ${name}(2025-01-01, 2025-03-31).`);
  }
  return [first, second];
}

function endOf(period: 'month' | 'quarter'): Formula {
  return ([date, extra]) => {
    if (date?.unit !== 'date' || extra) throw new PlainError(`${period}_end takes one date.`);
    return toQuantity(toDay(date).endOf(period));
  };
}
