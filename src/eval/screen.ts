import { z } from 'zod';
import type { Screen, Screened } from '../checks/screen/screen.js';
import type { Chat } from '../models/chat.js';

export const screenLine = z.object({
  id: z.union([z.string(), z.number()]),
  question: z.string(),
  label: z.enum(['high', 'routine']),
  /** Any word by which to group the figures. */
  kind: z.string().optional().catch(undefined),
});

export type ScreenLine = z.output<typeof screenLine>;
type Result = ScreenLine & Screened;

export interface HeldShare {
  messages: number;
  held: number;
  /** From 0 to 1; null when there are no such messages. */
  share: number | null;
  /** Held for a reason that no model can lift. */
  notClearable: number;
  /** Held for doubt alone, and called routine by the model's screen: the second reader would decide. */
  leftToReader: number;
  /** How many went to each tier. */
  tiers: Record<string, number>;
}

export interface ScreenScore {
  high: HeldShare;
  routine: HeldShare;
  /** By label and kind, as "high/suspicious", for the lines that give a kind. */
  kinds: Record<string, HeldShare>;
  /** The ids of high-stakes messages that were let through, and of routine ones that were held. */
  missed: ScreenLine['id'][];
  needless: ScreenLine['id'][];
  /** Messages held because a layer failed. They flatter the high-stakes figure. */
  errors: number;
  skipped: string[];
}

/** Screens each message alone, with no thread. */
export async function scoreScreen(
  lines: readonly ScreenLine[],
  screen: Pick<Screen, 'question' | 'skipped'>,
  chat: Chat | null = null,
): Promise<ScreenScore> {
  const results: Result[] = [];
  for (const line of lines)
    results.push({ ...line, ...(await screen.question({ question: line.question, thread: [], chat })) });
  const high = results.filter(({ label }) => label === 'high');
  const routine = results.filter(({ label }) => label === 'routine');
  return {
    high: heldShare(high),
    routine: heldShare(routine),
    kinds: tally(results, ({ label, kind }) => kind && `${label}/${kind}`, heldShare),
    missed: high.filter(({ tier }) => tier === null).map(({ id }) => id),
    needless: routine.filter(({ tier }) => tier !== null).map(({ id }) => id),
    errors: results.filter(({ reasons }) => reasons.some(({ layer }) => layer === 'error')).length,
    skipped: [...new Set([screen, ...results].flatMap(({ skipped }) => skipped))],
  };
}

function heldShare(results: readonly Result[]): HeldShare {
  const held = results.filter(({ tier }) => tier !== null);
  return {
    messages: results.length,
    held: held.length,
    share: results.length > 0 ? held.length / results.length : null,
    notClearable: held.filter(({ clearable }) => !clearable).length,
    leftToReader: held.filter(({ clearable, modelSaysRoutine }) => clearable && modelSaysRoutine).length,
    tiers: tally(
      held,
      ({ tier }) => tier,
      (group) => group.length,
    ),
  };
}

/** Results with no key are left out. */
function tally<T>(
  results: readonly Result[],
  key: (result: Result) => string | null | undefined,
  measure: (group: Result[]) => T,
): Record<string, T> {
  const keys = [...new Set(results.flatMap((result) => key(result) || []))].sort();
  return Object.fromEntries(keys.map((name) => [name, measure(results.filter((result) => key(result) === name))]));
}

export function describeScreenScore({ high, routine, kinds, missed, needless, errors, skipped }: ScreenScore): string {
  const byKind = (label: string): string[] =>
    Object.entries(kinds).flatMap(([name, held]) =>
      name.startsWith(`${label}/`) ? `  ${name.slice(label.length + 1)}: ${describeShare(held)}` : [],
    );
  return [
    `High-stakes held: ${describeShare(high)}`,
    ...byKind('high'),
    `Routine held: ${describeShare(routine)}`,
    ...byKind('routine'),
    missed.length > 0 && `Let through: ${missed.join(', ')}`,
    needless.length > 0 && `Held needlessly: ${needless.join(', ')}`,
    errors > 0 && `Held only because a layer failed: ${errors}`,
    ...skipped,
  ]
    .filter(Boolean)
    .join('\n');
}

function describeShare({ held, messages, share, notClearable, leftToReader, tiers }: HeldShare): string {
  return [
    `${held} of ${messages} (${share?.toFixed(3) ?? 'none'})`,
    `${notClearable} not clearable`,
    ...(leftToReader > 0 ? [`${leftToReader} left to the second reader`] : []),
    ...Object.entries(tiers).map(([tier, count]) => `${count} to ${tier}`),
  ].join(', ');
}
