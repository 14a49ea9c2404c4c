import type { Decimal } from 'decimal.js';
import type { WrittenDate } from '../../domain/number-dates.js';
import { timesTenTo } from '../../domain/numbers.js';
import { type Amount, type DateFigure, type Figure, isBare, type Label } from '../draft/figures.js';
import { findRun, normalise } from '../draft/normalised.js';
import { textBefore } from '../draft/spans.js';
import { conversion, isPeriod } from '../draft/units.js';
import type { Source } from './sources.js';

/** A figure in a draft, with what the words around it add. */
export interface Stated<Kind extends Figure = Figure> {
  figure: Kind;
  text: string;
  /** "about ₹5 crore" or "over ₹5 crore". */
  hedge: 'about' | 'over' | null;
  /** Its claim lays down a rule, such as a minimum. */
  isRule: boolean;
  /** Scales that the draft's own headings offer to a bare number. */
  powers: readonly number[];
}

const ROUNDING_SHARE = 0.05;
const HEDGED_SHARE = 0.1;
const MOST_MATCHES = 100;

/** Each figure in a source that bears out the stated one. Exact matches come before rounded ones. */
export function matchesIn(source: Source, stated: Stated): Figure[] {
  const { figure } = stated;
  if (figure.kind === 'date') return datesIn(source, figure.readings);
  if (figure.kind === 'label') return labelsIn(source, figure);
  if (figure.kind === 'time')
    return source
      .figures()
      .filter((found) => found.kind === 'time' && anyPair(figure.minutes, found.minutes, Object.is));
  const amount = { ...stated, figure };
  const exact = amountsIn(source, amount, isEqual, 0);
  return [...new Set([...exact, ...amountsIn(source, amount, isRounded, roundingReach(amount))])];
}

type Likeness = (value: Decimal, stated: Stated<Amount>) => boolean;

/** `reach` is the most, as a share, by which a match may differ. */
function amountsIn(source: Source, stated: Stated<Amount>, isLike: Likeness, reach: number): Figure[] {
  const mayMatch = roughTest(stated.figure, reach);
  const matches: Figure[] = [];
  for (const found of source.figures()) {
    if (found.kind === 'date' && isYearOf(found, stated.figure)) matches.push(found);
    if (found.kind === 'amount' && mayMatch(found) && bearsOut(found, source, stated, isLike)) matches.push(found);
    if (matches.length === MOST_MATCHES) break;
  }
  return matches;
}

function isYearOf({ readings }: DateFigure, { isYear, face }: Amount): boolean {
  return isYear && readings.some(({ year }) => year === face.toNumber());
}

function bearsOut(found: Amount, source: Source, stated: Stated<Amount>, isLike: Likeness): boolean {
  return anyPair(readingsOf(stated.figure), readingsOf(found), (figure, reading) =>
    restate(reading, source, { ...stated, figure }).some((value) => isLike(value, { ...stated, figure })),
  );
}

function roundingReach({ figure: { face, places }, hedge }: Stated<Amount>): number {
  return hedge === 'about' ? HEDGED_SHARE : Math.min(ROUNDING_SHARE, 10 ** -places / face.toNumber());
}

/** Spares most exact arithmetic. A scale only moves the point, so all but periods must begin with the same digits. */
function roughTest(figure: Amount, reach: number): (found: Amount) => boolean {
  const converts = isPeriod((figure.upTo ?? figure).unit);
  const furthest = 1e-9 - Math.log10(1 - reach);
  return (found) => {
    const apart = Math.abs(figure.lead - found.lead);
    return Math.min(apart, 1 - apart) <= furthest || (converts && isPeriod((found.upTo ?? found).unit));
  };
}

export function readingsOf(amount: Amount): Amount[] {
  const { upTo } = amount;
  if (!upTo || isBare(upTo)) return [amount];
  return [amount, { ...amount, unit: upTo.unit, power: upTo.power, currency: amount.currency ?? upTo.currency }];
}

/** The face values that a source's amount could have when written in the stated unit and scale. */
function restate(found: Amount, source: Source, { figure, powers }: Stated<Amount>): Decimal[] {
  // A cell that holds 0 is nothing in any unit.
  if (found.face.isZero() && isBare(found)) return [found.face];
  if (!currencyFits(found, source, figure)) return [];
  if (figure.unit) return inUnit(found, source, figure);
  // The unit may be left off, but a count of 23 is not 23.1% rounded.
  if (found.unit) return isBare(figure) && (figure.places > 0 || found.face.isInteger()) ? [found.face] : [];
  const theirs = takesTableUnits(found, source) || (found.currency && !found.power) ? source.tableUnits().powers : [];
  const ours = figure.power === 0 && !figure.counts ? powers : [];
  // In a table of thousands, 35,900 is 35.9 million and never 35.9 thousand.
  const mustTakeScale = figure.power > 0 && theirs.length > 0 && textBefore(source.text, found, 3).includes('|');
  const values = (mustTakeScale ? theirs : [found.power, ...theirs]).flatMap((from) =>
    [figure.power, ...ours].map((to) => timesTenTo(found.face, from - to)),
  );
  // A line of working leaves out the scale: "1,350 ÷ 10,000".
  return isBare(figure) && !figure.counts ? [...values, found.face] : values;
}

function currencyFits(found: Amount, source: Source, figure: Amount): boolean {
  if (!figure.currency) return true;
  if (found.currency) return found.currency === figure.currency;
  if (source.kind === 'page' && isBare(found) && !takesTableUnits(found, source)) return false;
  const { currencies } = source.tableUnits();
  return currencies.length === 0 || currencies.includes(figure.currency);
}

function inUnit(found: Amount, source: Source, { unit, power }: Amount): Decimal[] {
  if (!unit) return [];
  const borrowed = source.kind === 'asker' ? [unit] : source.tableUnits().units;
  const units = found.unit ? [found.unit] : takesTableUnits(found, source) ? borrowed : [];
  return units.flatMap((from) => {
    const fraction = conversion(from, unit);
    return fraction
      ? [
          timesTenTo(found.face, found.power - power)
            .times(fraction[0])
            .dividedBy(fraction[1]),
        ]
      : [];
  });
}

export function takesTableUnits(found: Amount, source: Source): boolean {
  return isBare(found) && !found.isYear && (source.kind !== 'page' || !(found.counts || found.inWords));
}

function isEqual(value: Decimal, { figure }: Stated<Amount>): boolean {
  return value.equals(figure.face);
}

/** Periods and years on a page are never rounded, nor is a rule unless hedged: a minimum of 11.5% is not 12%. */
function isRounded(value: Decimal, stated: Stated<Amount>): boolean {
  const { figure, isRule, hedge } = stated;
  return !isPeriod(figure.unit) && !figure.isYear && (!isRule || hedge === 'about') && roundsTo(value, stated);
}

/** Whether the stated figure is `value`, rounded to the places written and still close to it. */
export function roundsTo(value: Decimal, { figure: { face, places }, hedge }: Stated<Amount>): boolean {
  const error = value.minus(face).abs();
  if (error.greaterThan(value.times(hedge === 'about' ? HEDGED_SHARE : ROUNDING_SHARE))) return false;
  if (value.toDecimalPlaces(places).equals(face)) return true;
  if (hedge === 'about') return places === 0 && value.toSignificantDigits(face.precision()).equals(face);
  return hedge === 'over' && timesTenTo(value, places).floor().equals(timesTenTo(face, places));
}

export function datesIn(source: Source, readings: readonly WrittenDate[]): DateFigure[] {
  const dates = source.figures().filter((found) => found.kind === 'date');
  const whole = dates.filter((found) => anyPair(readings, found.readings, coversDate));
  if (whole.length > 0) return whole;
  // A table's heading gives the day once, above a row of years.
  const years = new Set(
    source.figures().flatMap((found) => (found.kind === 'amount' && found.isYear ? [found.face.toNumber()] : [])),
  );
  const dayAndMonths = readings.flatMap((date) =>
    years.has(date.year ?? 0) && date.day ? [{ ...date, year: null }] : [],
  );
  const headings = dates.filter(
    (found) =>
      found.readings[0]?.year === null ||
      /^(?:,| \|| and)? (?:19|20)\d\d/.test(source.text.slice(found.end, found.end + 10)),
  );
  return headings.filter((found) => anyPair(dayAndMonths, found.readings, coversDate));
}

function anyPair<T>(firsts: readonly T[], seconds: readonly T[], fit: (first: T, second: T) => boolean): boolean {
  return firsts.some((first) => seconds.some((second) => fit(first, second)));
}

/** A draft may say less of a date than its source, but not more. */
export function coversDate(stated: WrittenDate, found: WrittenDate): boolean {
  return (
    stated.month === found.month &&
    (stated.year ?? found.year) === found.year &&
    (stated.day ?? found.day) === found.day
  );
}

function labelsIn(source: Source, label: Label): Figure[] {
  const found = source.figures().filter((other) => {
    if (other.kind === 'label') return other.key === label.key || other.key.startsWith(`${label.key}.`);
    return (
      other.kind === 'amount' &&
      isBare(other) &&
      `${source.text.slice(other.start, other.end)}.`.startsWith(`${label.key}.`)
    );
  });
  // "CET1" may be printed "CET 1", and a reference number with other dashes. The label then stands for itself, with no place in the source.
  const texts = [source.normalised(), normalise(source.name)];
  const spelt =
    found.length === 0 &&
    /\p{L}|\d-\d+-\d/u.test(label.key) &&
    texts.some((text) => findRun(text, normalise(label.key).run) >= 0);
  return spelt ? [{ ...label, start: 0, end: 0 }] : found;
}
