import type { Finding } from '../../domain/findings.js';
import { excerpt } from '../draft/spans.js';
import { isRate } from '../draft/units.js';
import type { Working } from './calculations.js';
import type { Trace } from './trace.js';

const RESCALES = [100, 10_000];

/** 7 * 3000 is not 7% of 3,000, though both inputs have a source. */
export function checkRates(traces: readonly Trace[]): Finding[] {
  return traces.flatMap(({ working, stated: { figure } }): Finding[] => {
    if (!working || figure.kind !== 'amount' || isRate(figure.unit)) return [];
    const rate = unscaledRate(working);
    if (!rate) return [];
    const fault = 'is a rate, typed as a plain number. Work it out again with % or bps after it.';
    return [{ kind: 'input', text: `The input ${rate} in the calculation ${excerpt(working.expression)} ${fault}` }];
  });
}

function unscaledRate({ inputs }: Working): string | undefined {
  if (inputs.some(({ value }) => RESCALES.some((factor) => value?.equals(factor)))) return undefined;
  const factors = inputs.filter(({ role, origin }) => role === 'factor' && origin !== 'constant');
  const hasAmount = factors.some(({ measure }) => !measure.units.some(isRate));
  return hasAmount ? factors.find(({ isBareRate }) => isBareRate)?.text : undefined;
}
