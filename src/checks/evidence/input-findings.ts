import type { Finding } from '../../domain/findings.js';
import { type Draft, originalSpan } from '../draft/draft.js';
import { excerpt } from '../draft/spans.js';
import { isRate } from '../draft/units.js';
import type { Working } from './calculations.js';
import type { Trace, TraceContext } from './trace.js';

/**
 * A calculation counts if the draft gives its result, so that one abandoned in a repair does not hold the case.
 * A comparison leaves no figure behind, so the last one always counts.
 */
export function checkInputs({ workings, draft }: TraceContext, traces: readonly Trace[]): Finding[] {
  const comparison = workings.findLast(({ size, date }) => size === null && date === null);
  const used = workings.flatMap((working): Finding[] => {
    const result = traces.find((trace) => trace.working === working)?.stated.figure;
    if (!result && working !== comparison) return [];
    return working.faults.map(({ text: input, origin, from }) => {
      const fault =
        origin === 'uncited'
          ? `comes from ${from}, which the draft does not cite`
          : 'is not on a cited page, in an earlier result or in the question';
      const text = `The input ${input} behind the calculation ${excerpt(working.expression)} ${fault}.`;
      return { kind: 'input', text, ...(result && { span: originalSpan(draft, result) }) };
    });
  });
  return [...used, ...checkRates(traces, draft)];
}

const RESCALES = [100, 10_000];

/** 7 * 3000 is not 7% of 3,000, though both inputs have a source. */
function checkRates(traces: readonly Trace[], draft: Draft): Finding[] {
  return traces.flatMap(({ working, stated: { figure } }): Finding[] => {
    if (!working || figure.kind !== 'amount' || isRate(figure.unit)) return [];
    const rate = unscaledRate(working);
    if (!rate) return [];
    const fault = 'is a rate, typed as a plain number. Work it out again with % or bps after it.';
    const text = `The input ${rate} in the calculation ${excerpt(working.expression)} ${fault}`;
    return [{ kind: 'input', text, span: originalSpan(draft, figure) }];
  });
}

function unscaledRate({ inputs }: Working): string | undefined {
  if (inputs.some(({ value }) => RESCALES.some((factor) => value?.equals(factor)))) return undefined;
  const factors = inputs.filter(({ role, origin }) => role === 'factor' && origin !== 'constant');
  const hasAmount = factors.some(({ measure }) => !measure.units.some(isRate));
  return hasAmount ? factors.find(({ isBareRate }) => isBareRate)?.text : undefined;
}
