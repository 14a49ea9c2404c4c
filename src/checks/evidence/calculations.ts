import type { Decimal } from 'decimal.js';
import { DateTime } from 'luxon';
import { readDate, type WrittenDate } from '../../domain/number-dates.js';
import { Exact, timesTenTo } from '../../domain/numbers.js';
import type { Calculation, Step } from '../../domain/research.js';
import type { DateToken, NumberToken } from '../../tools/calculator/tokens.js';
import type { Draft } from '../draft/draft.js';
import { type Amount, isBare, yearsIn } from '../draft/figures.js';
import { conversion, isPeriod, isRate, type Unit, unitOf } from '../draft/units.js';
import { type Input, inputsOf, isConstant, isStructural } from './inputs.js';
import { coversDate, datesIn, readingsOf, takesTableUnits } from './match.js';
import type { Source, Sources } from './sources.js';
import { yearsSpanned } from './stated.js';

/** A calculation whose inputs have been traced. */
export interface Working extends Calculation {
  /** Null for a comparison or a date. */
  size: Decimal | null;
  date: WrittenDate | null;
  inputs: TracedInput[];
  /** Inputs with no source that the draft may use, its own or an earlier calculation's. */
  faults: TracedInput[];
  /** The sources that its inputs came from, through any earlier calculation. */
  roots: Source[];
  measure: Measure;
}

interface TracedInput {
  text: string;
  value: Decimal | null;
  role: Input['role'];
  /** Typed with no unit, though its source has that number only as a rate. */
  isBareRate: boolean;
  /** `uncited` is a page that a tool returned but the draft does not cite. */
  origin: 'source' | 'working' | 'constant' | 'uncited' | 'none';
  /** For an officer. */
  from: string;
  roots: Source[];
  faults: TracedInput[];
  measure: Measure;
}

/** What a result may be measured in, going by its inputs. */
interface Measure {
  /** Scales that were left off the inputs, so that the result is in them too. */
  powers: number[];
  units: Unit[];
  currencies: string[];
}

const NO_MEASURE: Measure = { powers: [], units: [], currencies: [] };
const SCALES = [3, 5, 6, 7, 9];

export function traceCalculations(steps: readonly Step[], draft: Draft, sources: Sources): Working[] {
  const workings: Working[] = [];
  for (const { calculation, isError, tool } of steps) {
    if (!calculation || isError) continue;
    // Both terms of a ratio are amounts, however round they are.
    const cues = tool === 'calculate_ratio' ? null : `${sources.asker.text}\n${draft.masked}`;
    const inputs = inputsOf(calculation.expression).map((input) => traceInput(input, { sources, workings, cues }));
    workings.push(workingOf(calculation, inputs));
  }
  return workings;
}

function workingOf(calculation: Calculation, traced: TracedInput[]): Working {
  const onlyConstants = traced.every(({ origin }) => origin === 'constant');
  const inputs = onlyConstants ? traced.map((input): TracedInput => ({ ...input, origin: 'none' })) : traced;
  const faults = inputs.flatMap((input) => (['none', 'uncited'].includes(input.origin) ? [input] : input.faults));
  const all = <T>(pick: (input: TracedInput) => T[]): T[] => [...new Set(inputs.flatMap(pick))];
  const { value } = calculation;
  return {
    ...calculation,
    size: /^-?[\d.]+$/.test(value) ? new Exact(value).abs() : null,
    date: /^\d{4}-/.test(value) ? (readDate(value)[0] ?? null) : null,
    inputs,
    faults: [...new Set(faults)],
    roots: all(({ roots }) => roots),
    measure: {
      powers: all(({ measure }) => measure.powers),
      units: all(({ measure }) => measure.units),
      currencies: all(({ measure }) => measure.currencies),
    },
  };
}

interface Setting {
  sources: Sources;
  workings: readonly Working[];
  /** Text that shows which unit constants are called for; null where none is. */
  cues: string | null;
}

function traceInput(input: Input, { sources, workings, cues }: Setting): TracedInput {
  const { token } = input;
  const value = token.type === 'number' ? token.value.abs() : null;
  const untraced: TracedInput = {
    text: token.text,
    value,
    role: input.role,
    isBareRate: false,
    origin: 'none',
    from: '',
    roots: [],
    faults: [],
    measure: NO_MEASURE,
  };
  const among = (candidates: readonly Source[], origin: 'source' | 'uncited'): TracedInput | null => {
    for (const source of candidates) {
      const measures = measuresIn(source, input, sources);
      const measure = measures.find((each) => Object.values(each).flat().length > 0) ?? measures[0];
      if (!measure) continue;
      const isBareRate = measures.every(({ units }) => units.some(isRate));
      return { ...untraced, origin, from: source.name || 'the question', roots: [source], measure, isBareRate };
    }
    return null;
  };
  const shown = [...sources.shown.values()];
  const tables = shown.filter(({ kind }) => kind === 'table');
  const documents = cues !== null && isStructural(input) ? [] : [...sources.cited, ...tables, ...sources.supplied];
  const direct = among([sources.asker, ...documents], 'source');
  if (direct) return direct;
  const earlier = workings.filter((working) => carriesOn(token, working));
  const working = earlier.find(({ faults }) => faults.length === 0) ?? earlier[0];
  if (working) {
    const { expression, roots, faults, measure } = working;
    return { ...untraced, origin: 'working', from: expression, roots, faults, measure };
  }
  const spans = yearsSpanned(sources.asker.figures());
  if (cues !== null && isConstant(input, cues, spans)) return { ...untraced, origin: 'constant', from: 'a constant' };
  return among(shown, 'uncited') ?? untraced;
}

/** One for each place where the source holds the input. */
function measuresIn(source: Source, { token }: Input, sources: Sources): Measure[] {
  if (token.type === 'date') return holdsDate(source, token, sources) ? [{ ...NO_MEASURE, units: ['day'] }] : [];
  const amounts = source.figures().flatMap((figure) => (figure.kind === 'amount' ? readingsOf(figure) : []));
  return amounts.flatMap((amount) => measureAs(token, amount, source) ?? []);
}

/** The calculator needs a whole date, so "15 March" may be given a year near one in the case, and a month either end. */
function holdsDate(source: Source, { date }: DateToken, { asker, supplied }: Sources): boolean {
  if (datesIn(source, [date]).length > 0) return true;
  const years = [source, asker, ...supplied].flatMap((each) => yearsIn(each.figures()));
  const isNearYear = years.some((year) => Math.abs(year - date.year) <= 1);
  const isMonthEnd = date.day === 1 || date.day === DateTime.utc(date.year, date.month).daysInMonth;
  return source
    .figures()
    .flatMap((figure) => (figure.kind === 'date' ? figure.readings : []))
    .some(
      (found) => coversDate(found, date) && (found.year !== null || isNearYear) && (found.day !== null || isMonthEnd),
    );
}

/** A period must keep its unit: 7 working days are not 7 days, though 2 weeks are 14. */
function measurePeriod(token: NumberToken, typed: Unit, amount: Amount, source: Source): Measure | null {
  const isUnlabelled = source.kind === 'asker' ? isBare(amount) : takesTableUnits(amount, source);
  const unit = amount.unit ?? (isUnlabelled ? typed : null);
  const fraction = unit && conversion(unit, typed);
  const isSame = fraction && amount.face.times(fraction[0]).equals(token.value.abs().times(fraction[1]));
  return isSame ? { ...NO_MEASURE, units: [typed] } : null;
}

/** An input may be an amount in full, at its face value, in another scale, or a rate as 0.05 or 1.05. */
function measureAs(token: NumberToken, amount: Amount, source: Source): Measure | null {
  const period = unitOf(token.unit ?? undefined);
  if (period && isPeriod(period)) return measurePeriod(token, period, amount, source);
  const value = token.value.abs();
  const { face, power, unit, currency } = amount;
  const rateUnit = isRate(unit) ? unit : null;
  if (rateUnit || token.unit === '%') {
    const rate = timesTenTo(face, unit === 'basis point' ? -4 : -2);
    if (
      !rateUnit &&
      !(takesTableUnits(amount, source) && (source.kind === 'asker' || source.tableUnits().units.includes('percent')))
    )
      return null;
    if (value.equals(rate) || (token.unit !== '%' && value.minus(1).abs().equals(rate))) return NO_MEASURE;
    if (unit === 'basis point' && token.unit === null && value.equals(rate.times(100)))
      return { ...NO_MEASURE, units: ['percent'] };
    return rateUnit && token.unit !== '%' && value.equals(face) ? { ...NO_MEASURE, units: [rateUnit] } : null;
  }
  if (value.precision() !== face.precision()) return null;
  const table = source.tableUnits();
  const fulls = power > 0 || unit ? [power] : [0, ...table.powers];
  const powers = fulls.flatMap((full) =>
    [0, full, ...(full > 0 ? SCALES : [])].filter((left) => timesTenTo(face, full - left).equals(value)),
  );
  if (powers.length === 0) return null;
  const currencies = currency ? [currency] : unit || amount.counts ? [] : table.currencies;
  return { powers: powers.filter(Boolean), units: unit ? [unit] : [], currencies };
}

/** An earlier result may be typed in again rounded, or as a percentage. */
function carriesOn(token: Input['token'], { size, date }: Working): boolean {
  if (token.type === 'date') return date !== null && coversDate(token.date, date);
  const value = token.value.abs();
  if (!size) return false;
  return [size, size.times(100), size.dividedBy(100)].some((form, index) => {
    if (index > 0 && (index === 1 ? size.greaterThan(10) : token.unit !== '%')) return false;
    return form.equals(value) || (value.precision() > 1 && form.toDecimalPlaces(value.decimalPlaces()).equals(value));
  });
}

/** Each input beside its source, for the card. */
export function describeInputs({ inputs }: Working): string {
  const traced = inputs.filter(({ origin }) => origin !== 'constant');
  return [...new Set(traced.map(({ text, from }) => `${text} from ${from || 'no source'}`))].join('; ');
}
