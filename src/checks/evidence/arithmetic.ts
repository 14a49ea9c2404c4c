import type { Decimal } from 'decimal.js';
import { DateTime } from 'luxon';
import { Exact, timesTenTo } from '../../domain/numbers.js';
import { type Amount, type DateFigure, type Figure, isBare, type TimeFigure } from '../draft/figures.js';
import { textAfter, textBefore } from '../draft/spans.js';
import { conversion, isPeriod, isRate, type Unit } from '../draft/units.js';
import { coversDate, roundsTo } from './match.js';
import type { ClaimedFigure } from './stated.js';

// A draft may take one step of arithmetic without the calculator, since code can take it too. Each further operand
// makes it likelier that a wrong figure is some sum by chance, so only the nearest few are tried.

/** A figure with a source. */
export interface Operand {
  figure: Figure;
  text: string;
  /** It is from a document or a calculation. A step needs one such operand: the asker's alone go to the calculator. */
  isCited: boolean;
}

const NEAREST = 3;
const MOST_PERIODS = 6;
const SHOWS_WORKING = /[+=]|\b(?:so|total|together|combined|plus|sum|makes?|making|leaves?|leaving|remain\w*|rest)\b/i;
const CHANGE_BEFORE =
  /(?:\b(?:by|up|down|or|rose|fell|grew|\w+(?:creased?|clined?)(?: of)?|about|roughly) |\()[*_]{0,2}$/i;
const CHANGE_AFTER = /^[*_]{0,2} (?:more|less|higher|lower|above|below|increase|decrease|of|left|apart|points?)\b/i;

/** The step that gives the stated figure, such as "100% − 90%"; null if none does. `operands` come nearest first. */
export function findStep(stated: ClaimedFigure, operands: readonly Operand[], text: string): string | null {
  const { figure, claim, isRule } = stated;
  if (figure.kind === 'date' || figure.kind === 'time') return findShift(figure, operands);
  if (figure.kind !== 'amount' || figure.isYear) return null;
  if (claim.own.length > 0 && !isPutAsWorkedOut(stated, figure, text)) return null;
  const isPoints = isBare(figure) && /^[*_]{0,2}[ -]points?\b/.test(textAfter(text, figure, 10));
  const target: Amount = isPoints ? { ...figure, unit: 'percent' } : figure;
  const amounts = operands.filter(
    (each): each is AmountOperand => each.figure.kind === 'amount' && !each.figure.isYear,
  );
  const results = resultsOf(target, amounts);
  const mayRound = !isRule && (target.face.greaterThanOrEqualTo(10) || target.places > 0);
  const rounds = ({ face }: Result): boolean => mayRound && roundsTo(face, { ...stated, figure: target });
  return (results.find(({ face }) => face.equals(target.face)) ?? results.find(rounds))?.step ?? null;
}

/** A figure beside a citation reads as the page's own, unless it is put as a total or, if it is no limit, a change. */
function isPutAsWorkedOut({ claim, isRule }: ClaimedFigure, figure: Amount, text: string): boolean {
  if (SHOWS_WORKING.test(claim.text)) return true;
  if (isRule || isPeriod(figure.unit)) return false;
  return CHANGE_BEFORE.test(textBefore(text, figure, 20)) || CHANGE_AFTER.test(textAfter(text, figure, 16));
}

interface AmountOperand extends Operand {
  figure: Amount;
}

interface Result {
  /** In the target's unit and scale. */
  face: Decimal;
  step: string;
}

function resultsOf(target: Amount, amounts: readonly AmountOperand[]): Result[] {
  const rates = amounts.filter(({ figure }) => isRate(figure.unit)).slice(0, NEAREST);
  const others = amounts.filter(({ figure }) => !isRate(figure.unit)).slice(0, NEAREST);
  const results: Result[] = [];
  const add = (value: Decimal, step: string): void => {
    results.push({ face: value.dividedBy(fullValue({ ...target, face: new Exact(1) })), step });
  };
  for (const { figure, text, isCited } of rates)
    if (isCited && isRate(target.unit)) add(new Exact(1).minus(fullValue(figure)), `100% − ${text}`);
  for (const [first, second] of pairsOf([...rates, ...others])) {
    const [a, b] = [fullValue(first.figure), fullValue(second.figure)];
    const step = (operator: string): string => `${first.text} ${operator} ${second.text}`;
    if (a.isZero() || b.isZero()) continue;
    if (!areAlike(first.figure, second.figure)) {
      if (areAlike(first.figure, target) && multiplies(second.figure, first.figure))
        add(a.times(isRate(second.figure.unit) ? b : second.figure.face), step('×'));
    } else if (areAlike(first.figure, target)) {
      add(a.plus(b), step('+'));
      add(a.minus(b), step('−'));
    } else if (target.unit === 'percent') {
      add(a.dividedBy(b), step('÷'));
      add(a.minus(b).abs().dividedBy(b), `(${step('−')}) ÷ ${second.text}`);
    } else if (target.unit === 'times' || (isBare(target) && target.places > 0)) add(a.dividedBy(b), step('÷'));
  }
  return results;
}

function pairsOf<T extends Operand>(operands: readonly T[]): [T, T][] {
  return operands.flatMap((first) =>
    operands.flatMap((second): [T, T][] =>
      first !== second && (first.isCited || second.isCited) ? [[first, second]] : [],
    ),
  );
}

/** A rate as a fraction of one, a period in its family's smallest unit, and any other amount in full. */
function fullValue({ face, power, unit }: Amount): Decimal {
  const size = unit ? (conversion(unit, unit)?.[0] ?? 1) : 1;
  return timesTenTo(face, isRate(unit) ? -4 : power).times(size);
}

function areAlike(first: Amount, second: Amount): boolean {
  if (first.unit && second.unit) return conversion(first.unit, second.unit) !== null;
  return first.unit === second.unit && first.currency === second.currency;
}

/** A rate of anything, or so many days or items at a price. */
function multiplies(factor: Amount, amount: Amount): boolean {
  return isRate(factor.unit) || (amount.currency !== null && factor.currency === null && factor.power === 0);
}

const MINUTES_IN_A_DAY = 1440;

/** A date or a time, moved by a period. Working days need the firm's calendar, so they go to the calculator. */
function findShift(target: DateFigure | TimeFigure, operands: readonly Operand[]): string | null {
  const starts = operands.filter(({ figure }) => figure.kind === target.kind).slice(0, MOST_PERIODS);
  const periods = operands.filter(({ figure }) => figure.kind === 'amount' && isPeriod(figure.unit));
  for (const start of starts)
    for (const { figure: period, text, isCited } of periods.slice(0, MOST_PERIODS)) {
      if (period.kind !== 'amount' || !period.unit || !(isCited || start.isCited)) continue;
      for (const sign of [1, -1])
        if (reaches(start.figure, sign * period.face.toNumber(), period.unit, target))
          return `${start.text} ${sign > 0 ? '+' : '−'} ${text}`;
    }
  return null;
}

function reaches(start: Figure, count: number, unit: Unit, target: DateFigure | TimeFigure): boolean {
  if (start.kind === 'time' && target.kind === 'time' && (unit === 'hour' || unit === 'minute')) {
    const shift = count * (unit === 'hour' ? 60 : 1);
    return start.minutes.some((from) => target.minutes.some((to) => (to - from - shift) % MINUTES_IN_A_DAY === 0));
  }
  const isCalendar = unit === 'day' || unit === 'week' || unit === 'month' || unit === 'year';
  if (start.kind !== 'date' || target.kind !== 'date' || !isCalendar || !Number.isInteger(count)) return false;
  const [from, ...others] = start.readings;
  if (!from?.year || !from.day || others.length > 0) return false;
  const { year, month, day } = DateTime.utc(from.year, from.month, from.day).plus({ [unit]: count });
  return target.readings.some((reading) => coversDate(reading, { year, month, day }));
}
