import type { Decimal } from 'decimal.js';
import { PlainError } from '../../domain/errors.js';
import { Exact } from '../../domain/numbers.js';

/** A value in the middle of a calculation. A date is its count of days since 1970, with the unit "date". */
export interface Quantity {
  value: Decimal;
  unit: string | null;
}

const MOST_DIGITS = 100;
const SETTLED_PLACES = 50;

/** A fractional power takes logarithms, which are slow at full precision. */
const Brief = Exact.clone({ precision: 64 });

/** Drops the dust that division leaves in the last places, so that 1 / 3 * 3 equals 1. */
export function settled(value: Decimal): Decimal {
  return value.toDecimalPlaces(SETTLED_PLACES);
}

export function withinRange(value: Decimal): Decimal {
  if (!value.isFinite() || value.e > MOST_DIGITS) throw tooLarge();
  return value;
}

function tooLarge(): PlainError {
  return new PlainError(`The result is too large: the limit is 10^${MOST_DIGITS}.`);
}

export function amountOf({ value, unit }: Quantity): Decimal {
  if (unit === 'date')
    throw new PlainError('A date can only be moved by a period, or compared with or subtracted from another date.');
  return value;
}

/** The unit of things that are added or compared, which must not be of different kinds. */
export function commonUnit(quantities: readonly Quantity[]): string | null {
  const [unit = null, other] = new Set(quantities.flatMap((quantity) => quantity.unit ?? []));
  if (other) throw new PlainError(`Cannot add or compare ${unit} and ${other}: convert one of them first.`);
  return unit;
}

export function divide(dividend: Decimal, divisor: Decimal): Decimal {
  if (settled(divisor).isZero()) throw new PlainError('Division by zero.');
  return dividend.dividedBy(divisor);
}

export function raise(base: Decimal, rawExponent: Decimal): Decimal {
  const exponent = settled(rawExponent).isInteger() ? settled(rawExponent) : rawExponent;
  if (base.isZero() && exponent.isZero()) throw new PlainError('0^0 is ambiguous: it has no agreed value.');
  if (base.isZero()) return exponent.isNegative() ? divide(base, base) : base;
  if (base.isNegative() && !exponent.isInteger()) throw new PlainError('A negative number has no fractional power.');
  // Sized before it is worked out, so that 9^9^9 is refused at once.
  const digits = Math.log10(base.abs().toNumber()) * exponent.toNumber();
  if (digits > MOST_DIGITS + 1 || exponent.abs().greaterThan(1e12)) throw tooLarge();
  if (digits < -MOST_DIGITS) throw new PlainError(`The result is too small: the limit is 10^-${MOST_DIGITS}.`);
  return exponent.isInteger() ? base.pow(exponent) : new Exact(Brief.pow(base, exponent));
}
