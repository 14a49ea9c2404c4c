import type { Decimal } from 'decimal.js';
import { timesTenTo } from '../../domain/numbers.js';
import type { Amount } from '../draft/figures.js';
import type { Working } from './calculations.js';
import { coversDate, roundsTo, type Stated } from './match.js';

/** Whether a draft's figure is this calculation's result: its date, or its amount in a unit that the inputs allow. */
export function isResultOf(working: Working, stated: Stated): boolean {
  const { figure } = stated;
  const { date } = working;
  if (date && figure.kind === 'date') return figure.readings.some((reading) => coversDate(reading, date));
  if (figure.kind !== 'amount') return false;
  if (date) return figure.isYear && figure.face.toNumber() === date.year;
  const { currency } = figure;
  const { currencies } = working.measure;
  if (currency && currencies.length > 0 && !currencies.includes(currency)) return false;
  const amount = { ...stated, figure };
  return !repeatsAsker(working) && facesOf(working, amount).some((face) => roundsTo(face, amount));
}

/** What the result would read as in the stated figure's unit and scale. */
function facesOf(working: Working, { figure: { unit, power }, powers }: Stated<Amount>): Decimal[] {
  const { size, inputs, measure } = working;
  if (!size) return [];
  const factors = inputs.flatMap(({ origin, value }) => (origin === 'constant' && value ? [value.toNumber()] : []));
  if (unit === 'percent') return percentagesOf(size, working);
  if (unit === 'basis point') {
    const isInPoints =
      factors.includes(10_000) ||
      measure.units.includes(unit) ||
      (factors.includes(100) && measure.units.includes('percent'));
    return isInPoints ? [size] : percentagesOf(size, working).map((percent) => percent.times(100));
  }
  if (unit === 'times') return factors.includes(100) ? [] : [size];
  if (unit) {
    const isUnmeasured = measure.units.length + measure.currencies.length === 0;
    return isUnmeasured || measure.units.includes(unit) || factors.some((factor) => factor > 1) ? [size] : [];
  }
  const scales = power === 0 ? [0, ...powers] : [power];
  const faces = [0, ...measure.powers].flatMap((from) => scales.map((to) => timesTenTo(size, from - to)));
  // Dividing by 1,000 or the like has already changed the scale.
  return factors.some((factor) => factor >= 100) ? [...faces, size] : faces;
}

/** 0.135 is 13.5%, and so is 13.5 where the working multiplied by 100 or began from percentages. */
function percentagesOf(size: Decimal, { expression, measure }: Working): Decimal[] {
  const isByHundred = /[*x×] ?100(?!\d|,\d{3}|\.\d)|(?<![\d,.])100 ?[*x×]/.test(expression);
  if (isByHundred && !measure.units.includes('percent')) return [size];
  return isByHundred || measure.units.includes('percent') ? [size, size.times(100)] : [size.times(100)];
}

/** "9 * 1" leaves the asker's 9 as unverified as it was. */
function repeatsAsker({ inputs, size, roots }: Working): boolean {
  const own = inputs.filter(({ origin }) => origin !== 'constant');
  const forms = size ? [size, size.times(100), size.dividedBy(100)] : [];
  const isFromAsker = roots.length === 1 && roots[0]?.kind === 'asker';
  return (
    isFromAsker && own.length === 1 && own[0]?.origin === 'source' && forms.some((form) => own[0]?.value?.equals(form))
  );
}
