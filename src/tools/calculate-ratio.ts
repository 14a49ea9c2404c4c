import type { Decimal } from 'decimal.js';
import { z } from 'zod';
import { PlainError } from '../domain/errors.js';
import { Exact, readDigits } from '../domain/numbers.js';
import { calculate } from './calculator/calculate.js';
import { defineTool } from './tool.js';

const amount = z.union([z.number(), z.string()]);

export const calculateRatioTool = defineTool({
  name: 'calculate_ratio',
  description: 'Divide one amount by another, as for a capital ratio or a margin. Give both in the same unit.',
  schema: z.object({
    numerator: amount,
    denominator: amount,
    as_percent: z.boolean().optional().describe('True unless a plain ratio is wanted'),
  }),
  run({ numerator, denominator, as_percent = true }) {
    const expression = `${operand('numerator', numerator)} / ${operand('denominator', denominator)}`;
    const value = calculate(expression);
    const ratio = new Exact(value);
    const text = as_percent ? `${toPlaces(ratio.times(100), 2)}%` : toPlaces(ratio, 4);
    return { text, calculation: { expression, value } };
  },
});

/** An amount may itself be a sum. It is tried alone first, so that it cannot reach outside its brackets. */
function operand(name: string, given: number | string): string {
  const text = typeof given === 'number' ? new Exact(given).toFixed() : given.trim();
  if (text === '' || !/^-?[\d.]+$/.test(calculate(text))) throw new PlainError(`The ${name} must be a number.`);
  return readDigits(text) ? text : `(${text})`;
}

/** A small ratio gets more places rather than reading as zero. */
function toPlaces(value: Decimal, places: number): string {
  const vanishes = !value.isZero() && value.toDecimalPlaces(places).isZero();
  return vanishes ? value.toSignificantDigits(2).toFixed() : value.toFixed(places);
}
